"""A window's sound and frames, as the parts of a chat message."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import wavfile

from mmddp.features.examples import Examples
from mmddp.media.audio import SAMPLE_RATE

_LARGEST_FRAME = 448, 448

Part = dict[str, Any]


def attachments(examples: Examples, number: int) -> list[Part]:
    batch, parts = examples.batch([number]), []
    for modality, media in batch.media.items():
        units = np.array(examples.windows[number].units)[media.present.numpy()]
        for unit, clip in zip(units, media.items, strict=True):
            parts.append({"type": "text", "text": f"The {modality} of utterance {unit + 1}:"})
            content = clip.numpy()
            parts += [_sound(content)] if modality == "audio" else map(_picture, content)
    return parts


def _sound(wave: NDArray[np.float32]) -> Part:
    wavfile.write(file := io.BytesIO(), SAMPLE_RATE, (wave.clip(-1, 1) * 32767).astype(np.int16))
    return {"type": "input_audio", "input_audio": {"data": _base64(file), "format": "wav"}}


def _picture(frame: NDArray[np.uint8]) -> Part:
    image = Image.fromarray(frame)
    image.thumbnail(_LARGEST_FRAME)
    image.save(file := io.BytesIO(), "JPEG")
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{_base64(file)}"}}


def _base64(file: io.BytesIO) -> str:
    return b64encode(file.getvalue()).decode()
