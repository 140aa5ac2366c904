"""A small picture for each utterance."""

import io
from base64 import b64encode
from collections.abc import Collection

from PIL import Image

from mmddp.config.schema import VideoConfig
from mmddp.console import counted, log, track
from mmddp.media.clips import BadClip, Clip, NoStream
from mmddp.media.reading import read_clips

_SIZE = 128, 80  # twice what the page shows, for sharp screens


def thumbnails(clips: Collection[Clip]) -> dict[Clip, str]:
    """The middle frame of each clip that has one, as a base64 WebP image."""
    pictures, faults = {}, []
    frames = read_clips(clips, VideoConfig(max_frames=1))
    for clip, decoded in track(frames, "Making thumbnails", len(clips)):
        if isinstance(decoded, NoStream):  # sound alone is no fault
            continue
        if isinstance(decoded, BadClip):
            faults.append(decoded)
            continue
        image = Image.fromarray(decoded[0][0])
        image.thumbnail(_SIZE)
        image.save(file := io.BytesIO(), "WEBP", quality=60, method=1)
        pictures[clip] = b64encode(file.getvalue()).decode()
    if faults:
        log.warning("No thumbnail for %s, such as: %s.", counted(len(faults), "clip"), faults[0])
    return pictures
