"""Decoding spans of a file to a few RGB frames."""

import math
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream
from numpy.typing import NDArray

from mmddp.config.schema import VideoConfig
from mmddp.dialogue import Seconds
from mmddp.media.clips import BadClip, Span
from mmddp.media.recording import SLACK, Recording, decoding

_SIDE = 384  # the largest input of the common ViTs
_SEEK_BEYOND: Seconds = 5  # decoding through a shorter gap beats going back to a keyframe


class VideoReader(Recording):
    """Reads spans of a video, in one pass if they come in order. A still image fits any span."""

    stream: VideoStream

    def __init__(self, path: Path, config: VideoConfig) -> None:
        super().__init__(path, "video")
        self.fps, self.max_frames = config.fps, config.max_frames
        rate, base = self.stream.average_rate, self.stream.base_rate
        self._steady = bool(rate and base and rate >= 10 and math.isclose(rate, base, rel_tol=0.01))
        self._still = self.container.format.name.endswith(("image2", "_pipe"))
        self._wanted: Seconds = 0
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._shown: av.VideoFrame | None = None
        self._next: av.VideoFrame | None = None

    def read(self, span: Span | None) -> tuple[NDArray[np.uint8], bool]:
        """Evenly spaced frames [frame, height, width, 3], and whether `max_frames` thinned them."""
        start, end = (0, 0) if self._still else self.checked(span)
        due = max(round((end - start) * self.fps), 1)
        count = min(due, self.max_frames)
        times = [start + (end - start) * (i + 0.5) / count for i in range(count)]
        with decoding():
            pictures = [self._picture(self._frame_at(time)) for time in times]
        if len({picture.shape for picture in pictures}) > 1:
            raise BadClip("changes its shape within the span")
        return np.stack(pictures), due > count

    def _frame_at(self, time: Seconds) -> av.VideoFrame:
        """The frame that a player shows at `time`."""
        jump = time - self._wanted
        self._wanted = time
        if self._shown is None or not 0 <= jump <= _SEEK_BEYOND:
            self._restart(time)
        while self._next is not None and self._time(self._next) <= time:
            self._shown, self._next = self._next, next(self._frames, None)
        if self._shown is None:
            raise BadClip(f"has no picture at {time:.2f} s")
        if self._next is None and self._steady and self._time(self._shown) < time - 2 * SLACK:
            raise BadClip(f"has no picture after {self._time(self._shown):.2f} s")
        return self._shown

    def _restart(self, time: Seconds) -> None:
        """Seek, going further back where a file without an index lands after `time`."""
        for back in (0, 2, 16, math.inf):
            if from_start := time - back <= _SEEK_BEYOND:
                self.rewind()
            else:
                self.seek(time - back)
            self._frames = self._decode()
            self._shown, self._next = next(self._frames, None), next(self._frames, None)
            if from_start or (self._shown is not None and self._time(self._shown) <= time):
                return

    def _decode(self) -> Iterator[av.VideoFrame]:
        codec = self.stream.codec_context
        for packet in self.container.demux(self.stream):
            # Well before the wanted time, only frames that others are predicted from matter.
            early = (
                self._steady
                and packet.pts is not None
                and packet.pts * packet.time_base - self.origin < self._wanted - 0.2
            )
            codec.skip_frame = "NONREF" if early else "DEFAULT"
            yield from codec.decode(packet)

    def _time(self, frame: av.VideoFrame) -> Seconds:
        if frame.pts is None or not self.stream.time_base:
            return 0
        return float(frame.pts * self.stream.time_base) - self.origin

    def _picture(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        """The frame upright, with its shorter side scaled down to _SIDE."""
        scale = min(_SIDE / min(frame.width, frame.height), 1)
        width, height = round(frame.width * scale), round(frame.height * scale)
        pixels = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
        return np.rot90(pixels, round(frame.rotation / 90)).astype(np.uint8)
