"""Render scripts/demo_corpus.txt into mmddp/demo/corpus: synthetic speech over drawn scenes.

Needs the espeak-ng program. Usage: python scripts/make_demo_corpus.py
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from synthetic import speak, write_recording

import mmddp
from mmddp import Dialogue, Link, Utterance
from mmddp.dialogue import standard_relation
from mmddp.media.audio import SAMPLE_RATE

SCRIPT = Path(__file__).with_name("demo_corpus.txt")
CORPUS = Path(__file__).parent.parent / "mmddp" / "demo" / "corpus"
VOICES = ["en-us+f3", "en-gb+m3", "en-gb-scotland+m1"]
SHIRTS = ["#c0392b", "#2471a3", "#d4ac0d"]
SCENES = {  # wall, floor, and the colours of props by their boxes
    "kitchen": ("#f6e7c8", "#a98467", {(10, 70, 90, 130): "#909497", (200, 20, 270, 60): "azure"}),
    "office": ("#dfe6ee", "#5d6d7e", {(20, 20, 110, 70): "white", (220, 50, 270, 130): "#7e5109"}),
    "garden": ("#aedff7", "#52a447", {(30, 60, 44, 130): "#6e4b2a", (5, 15, 70, 70): "#2d7a35"}),
    "station": ("#c9c5bd", "#707070", {(0, 45, 190, 120): "#1e6f5c", (230, 15, 262, 47): "white"}),
}
WIDTH, HEIGHT, FPS, PAUSE = 288, 192, 4, 0.3


def read_script() -> Iterator[tuple[str, str, Dialogue]]:
    """Each dialogue with its split and scene."""
    for block in SCRIPT.read_text(encoding="utf-8").split("\n= ")[1:]:
        heading, *lines = block.strip().splitlines()
        split, name, scene = heading.split()
        utterances, links = [], []
        for child, line in enumerate(lines):
            speaker, link, text = (part.strip() for part in line.split("|"))
            utterances.append(Utterance(text, speaker))
            if link:
                parent, relation = link.split()
                links.append(Link(int(parent), child, standard_relation(relation)))
        yield split, scene, Dialogue(utterances, links, name, CORPUS / f"{name}.webm")


def draw(scene: str, speaker: int | None, facing: int | None, mouth_open: bool) -> Image.Image:
    """Three figures. The speaker stands taller, and looks at whoever is being answered."""
    wall, floor, props = SCENES[scene]
    image = Image.new("RGB", (WIDTH, HEIGHT), wall)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 130, WIDTH, HEIGHT), floor)
    for box, colour in props.items():
        pen.rounded_rectangle(box, 6, colour, "#333333")
    for figure, shirt in enumerate(SHIRTS):
        talking = figure == speaker
        x, y = 60 + 84 * figure, 75 if talking else 95
        gaze = 6 * np.sign(facing - figure) if talking and facing is not None else 0
        pen.rounded_rectangle((x - 22, y + 20, x + 22, 185), 12, shirt)
        pen.ellipse((x - 20, y - 20, x + 20, y + 20), "#e8b98f", "#333333")
        for eye in (x - 7 + gaze, x + 7 + gaze):
            pen.ellipse((eye - 2, y - 7, eye + 2, y - 3), "#222222")
        pen.ellipse((x - 6, y + 7, x + 6, y + (15 if talking and mouth_open else 9)), "#7b241c")
    return image


def render(dialogue: Dialogue, scene: str) -> Dialogue:
    """Write the dialogue's recording, and return the dialogue with its times."""
    cast = sorted(dialogue.speakers())
    figures = [cast.index(utterance.speaker) for utterance in dialogue.utterances]
    facing = {link.child: figures[link.parent] for link in dialogue.links}
    pause = np.zeros(int(PAUSE * SAMPLE_RATE), np.float32)
    sound, timed = pause, []
    for utterance, figure in zip(dialogue.utterances, figures, strict=True):
        speech = speak(utterance.text, VOICES[figure])
        start, end = (round(n / SAMPLE_RATE, 2) for n in (len(sound), len(sound) + len(speech)))
        timed.append(replace(utterance, start=start, end=end))
        sound = np.concatenate([sound, speech, pause])

    pictures = []
    for tick in range(round(len(sound) / SAMPLE_RATE * FPS)):
        now = next((i for i, u in enumerate(timed) if u.start <= tick / FPS < u.end), None)
        speaker = None if now is None else figures[now]
        pictures.append(draw(scene, speaker, facing.get(now), tick % 2 == 0))
    write_recording(dialogue.media, sound, pictures, (WIDTH, HEIGHT), FPS)
    return replace(dialogue, utterances=timed)


def main() -> None:
    CORPUS.mkdir(exist_ok=True)
    splits = defaultdict(list)
    for split, scene, dialogue in read_script():
        splits[split].append(render(dialogue, scene))
    for split, dialogues in splits.items():
        mmddp.write(dialogues, CORPUS / f"{split}.jsonl")


if __name__ == "__main__":
    main()
