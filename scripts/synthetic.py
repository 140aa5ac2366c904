"""Synthetic speech and recordings, for the scripts that make corpora. Needs espeak-ng."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from PIL import Image

from mmddp.config.schema import AudioConfig
from mmddp.media.audio import SAMPLE_RATE, AudioReader

_CODECS = {  # video, its options, audio, and its bits a second
    ".webm": ("libvpx-vp9", {"crf": "40"}, "libopus", 16_000),
    ".mp4": ("libx264", {"crf": "26", "preset": "veryfast"}, "aac", 48_000),
}


def speak(text: str, voice: str, *options: str) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        subprocess.run(["espeak-ng", "-v", voice, *options, "-w", path, "--", text], check=True)
        return AudioReader(path, AudioConfig()).read(None)[0]


def write_recording(
    path: Path, sound: np.ndarray, pictures: Iterable[Image.Image], size: tuple[int, int], fps: int
) -> None:
    video_codec, options, audio_codec, bit_rate = _CODECS[path.suffix]
    with av.open(path, "w") as file:
        video = file.add_stream(video_codec, fps, options, width=size[0], height=size[1])
        audio = file.add_stream(audio_codec, SAMPLE_RATE, layout="mono", bit_rate=bit_rate)
        for picture in pictures:
            file.mux(video.encode(av.VideoFrame.from_image(picture)))
        frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        file.mux([*audio.encode(frame), *audio.encode(None), *video.encode(None)])
