"""An open media file and its time line."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from mmddp import limits
from mmddp.dialogue import Seconds
from mmddp.media.clips import BadClip, NoStream, Span

SLACK: Seconds = 0.5
"""How far a span may run past the end of its media, as subtitles and codecs both round."""

_LAST_WORDS: Seconds = 30  # what is taken of a last utterance whose end is not known


@contextmanager
def decoding() -> Iterator[None]:
    """Turn FFmpeg's complaints into BadClip."""
    try:
        yield
    except (av.FFmpegError, OSError) as error:
        raise BadClip(f"cannot be decoded ({error.strerror})") from None


class Recording:
    """One stream of a file. Times count from the start of the file, as a player shows them."""

    def __init__(self, path: Path, kind: str) -> None:
        self._path, self._kind = path, kind
        self._moved = False
        self._open()
        self.origin = (self.container.start_time or 0) / av.time_base
        self.duration = self._duration()

    def close(self) -> None:
        self.container.close()

    def rewind(self) -> None:
        """Go to the very start, which a seek does not reach in every format."""
        if self._moved:
            self.close()
            self._open()
        self._moved = True

    def seek(self, time: Seconds) -> None:
        """Go to a keyframe at or before `time`."""
        self._moved = True
        self.container.seek(int((self.origin + time) / self.stream.time_base), stream=self.stream)

    def checked(self, span: Span | None) -> Span:
        """The span cut to the file, or the whole stream for None."""
        start, end = span or (0, self._stream_end())
        if end == math.inf:
            end = max(start, min(start + _LAST_WORDS, self.duration))
        if end > self.duration + SLACK:
            raise BadClip(f"ends at {self.duration:.2f} s, before the span {start:g}-{end:g} s")
        if end - start > limits.CLIP_SECONDS:
            raise BadClip(f"lasts {end - start:.0f} s, over the limit of {limits.CLIP_SECONDS} s")
        return min(start, self.duration), min(end, self.duration)

    def _open(self) -> None:
        with decoding():
            # Only local files, even if this one is a playlist that names a server.
            self.container: InputContainer = av.open(
                self._path, options={"protocol_whitelist": "file"}
            )
        streams = [
            stream
            for stream in self.container.streams
            if stream.type == self._kind and not stream.disposition & Disposition.attached_pic
        ]
        if not streams or streams[0].codec_context is None:
            self.close()
            raise NoStream(f"has no {self._kind} stream")
        self.stream: Stream = streams[0]

    def _stream_end(self) -> Seconds:
        """A clip's sound may stop before its picture does, or after."""
        stream = self.stream
        if not (stream.duration and stream.time_base):
            return self.duration
        end = float(((stream.start_time or 0) + stream.duration) * stream.time_base) - self.origin
        return min(end, self.duration)

    def _duration(self) -> Seconds:
        if self.container.duration is not None:
            # Matroska states where the file ends, and the others how long it lasts.
            offset = self.origin if "matroska" in self.container.format.name else 0
            return self.container.duration / av.time_base - offset
        with decoding():  # a browser's WebM recording states neither
            self.rewind()
            ends = [
                float((packet.pts + (packet.duration or 0)) * packet.time_base)
                for packet in self.container.demux(self.stream)
                if packet.pts is not None
            ]
        return max(ends, default=self.origin) - self.origin
