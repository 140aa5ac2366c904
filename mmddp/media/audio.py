"""Decoding spans of a file to 16 kHz mono waveforms."""

from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mmddp.config.schema import AudioConfig
from mmddp.dialogue import Seconds
from mmddp.media.clips import BadClip, Span
from mmddp.media.recording import SLACK, Recording, decoding

SAMPLE_RATE = 16_000
SHORTEST: Seconds = 0.1

_RUN_UP: Seconds = 0.3  # lossy codecs need a few frames to settle after a seek


class AudioReader(Recording):
    def __init__(self, path: Path, config: AudioConfig) -> None:
        super().__init__(path, "audio")
        self.max_seconds = config.max_seconds

    def read(self, span: Span | None) -> tuple[NDArray[np.float32], bool]:
        """The waveform [samples], and whether it was cut to its first `max_seconds`.

        A span shorter than SHORTEST, as AMI has, is lengthened.
        """
        start, end = self.checked(span)
        length = min(max(end - start, SHORTEST), self.max_seconds)
        with decoding():
            first, samples = self._decode(start, start + length)
        reached = first + len(samples) / SAMPLE_RATE
        if not len(samples) or reached < start + length - SLACK:
            raise BadClip(f"has no sound after {reached:.2f} s, though {end:.2f} s are needed")
        if not np.isfinite(samples).all():
            raise BadClip("has samples that are not numbers")
        offset, size = round((start - first) * SAMPLE_RATE), round(length * SAMPLE_RATE)
        wave = np.zeros(size, np.float32)  # silence wherever the stream starts late or ends early
        lead = min(max(-offset, 0), size)
        heard = samples[max(offset, 0) :][: size - lead]
        wave[lead : lead + len(heard)] = heard
        return wave, end - start > self.max_seconds

    def _decode(self, start: Seconds, end: Seconds) -> tuple[Seconds, NDArray[np.float32]]:
        """Samples that cover the span, and the time of the first."""
        if start > _RUN_UP:
            self.seek(start - _RUN_UP)
        else:
            self.rewind()
        resampler = av.AudioResampler("fltp", "mono", SAMPLE_RATE)
        first, parts = None, []
        for number, frame in enumerate(self.container.decode(self.stream)):
            assert isinstance(frame, av.AudioFrame)
            time = (frame.time or 0) - self.origin
            # A decoder may trim its first frame without moving that frame's time.
            if time + frame.samples / frame.sample_rate < start - _RUN_UP * bool(number):
                continue
            first = time if first is None else first
            parts += resampler.resample(frame)
            if time > end:
                break
        if first is None:
            return 0, np.zeros(0, np.float32)
        parts += resampler.resample(None)
        return first, np.concatenate([[], *(part.to_ndarray()[0] for part in parts)], dtype="f4")
