"""Random drawn interiors for the control corpus, and camera views of them."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

SIZE = 288, 216

_WIDTH, _HEIGHT = 1200, 540
Colour = tuple[int, ...]


def palette(random: np.random.Generator) -> list[Colour]:
    """Two colours for the wall, two for the floor and three for furniture."""
    tones = np.array([190, 120, 140, 80, 60, 130, 200])[:, None]
    return [tuple(colour) for colour in (tones + random.integers(-50, 50, (7, 3))).tolist()]


class Scene:
    """A panorama with its own wallpaper, floor and kinds of furniture."""

    def __init__(self, colours: list[Colour], random: np.random.Generator) -> None:
        self.image = _pattern(colours[:2], (_WIDTH, _HEIGHT), random)
        horizon = int(random.integers(340, 400))
        floor = _pattern(colours[2:4], (_WIDTH, 2 * (_HEIGHT - horizon)), random)
        self.image.paste(floor.resize((_WIDTH, _HEIGHT - horizon)), (0, horizon))
        kinds = [_furniture(colours[4:], random) for _ in range(3)]
        for x in range(0, _WIDTH, 130):
            kind = int(random.integers(3))
            piece = kinds[kind].resize(np.int64(kinds[kind].size * random.uniform(0.8, 1.2, 2)))
            bottom = random.integers(170, 260) if kind == 0 else horizon + random.integers(10, 70)
            self.image.paste(piece, (x + random.integers(40), bottom - piece.height), piece)

    def shot(self, frames: int, random: np.random.Generator) -> Iterator[Image.Image]:
        """A slow pan past a stranger. Place, zoom, tilt, light and clothes are drawn anew."""
        height = random.uniform(280, 460)
        half = np.array([height * SIZE[0] / SIZE[1], height]) / 2
        centre = random.uniform(half + 40, [_WIDTH, _HEIGHT] - half - 40)
        corners = half * [[-1, -1], [-1, 1], [1, 1], [1, -1]] + random.uniform(-25, 25, (4, 2))
        pan = random.uniform(-15, 15, 2)
        light = np.diag(random.uniform(0.7, 1.2) * random.uniform(0.85, 1.15, 3))
        tint = tuple(np.c_[light, np.zeros(3)].flat)
        x, y, r = random.uniform([50, 85, 14], [SIZE[0] - 50, 135, 26])
        shirt = tuple(random.integers(256, size=3).tolist())
        skin = tuple(np.int64(np.array([240, 195, 160]) * random.uniform(0.4, 1)).tolist())
        for frame in range(frames):
            quad = (centre + corners + pan * frame / frames).flatten().tolist()
            view = self.image.transform(SIZE, Image.Transform.QUAD, quad, Image.Resampling.BILINEAR)
            pen = ImageDraw.Draw(view)
            pen.rounded_rectangle((x - 1.4 * r, y + r, x + 1.4 * r, 2 * SIZE[1]), r, shirt)
            pen.circle((x, y), r, skin, "black")
            for eye in (x - r / 3, x + r / 3):
                pen.circle((eye, y - r / 4), r / 9, "black")
            pen.ellipse((x - r / 3, y + r / 3, x + r / 3, y + r / (2.2 - frame % 2 * 0.7)), "brown")
            yield view.convert("RGB", tint)


def _pattern(colours: list[Colour], size: tuple[int, int], random: np.random.Generator):
    """A random tile, repeated. Each of the two colours covers half, whatever the tile."""
    period = random.integers(24, 90, 2)
    x, y = np.meshgrid(*(2 * np.pi * np.arange(n) / p for n, p in zip(size, period, strict=True)))
    field = sum(
        random.uniform(0.3, 1) * np.cos(a * x + b * y + random.uniform(0, 7))
        for a, b in random.integers([0, -2], 3, (random.integers(1, 5), 2))
        if a or b
    ) + 0.1 * np.cos(y)
    return Image.fromarray(np.uint8(colours)[np.int64(field > np.median(field))])


def _furniture(colours: list[Colour], random: np.random.Generator) -> Image.Image:
    """A symmetrical heap of boxes, discs and triangles."""
    size = random.integers([70, 70], [130, 190])
    image = Image.new("RGBA", tuple(size.tolist()))
    pen = ImageDraw.Draw(image)
    for part in range(random.integers(3, 8)):
        (left, top), (right, bottom) = np.sort(random.uniform(0, size, (2, 2)), axis=0).tolist()
        shape, colour = random.integers(3), colours[part % len(colours)]
        for a, b in ((left, right), (size[0] - right, size[0] - left)):
            if shape == 0:
                pen.polygon([(a, bottom), (b, bottom), ((a + b) / 2, top)], colour, "black", 2)
            else:
                draw = pen.rectangle if shape == 1 else pen.ellipse
                draw((a, top, b, bottom), colour, "black", 2)
    return image
