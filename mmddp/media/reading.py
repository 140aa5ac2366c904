"""Decoding many clips at once."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import groupby
from typing import Any

from numpy.typing import NDArray

from mmddp.config.schema import AudioConfig, VideoConfig
from mmddp.media.audio import AudioReader
from mmddp.media.clips import BadClip, Clip
from mmddp.media.video import VideoReader

Decoded = tuple[NDArray[Any], bool]
"""A waveform or frames, and whether the clip was shortened to get them."""

_SPANS_PER_JOB = 24
_THREADS = min(os.cpu_count() or 1, 8)


def read_clips(
    clips: Iterable[Clip], config: AudioConfig | VideoConfig
) -> Iterator[tuple[Clip, Decoded | BadClip]]:
    """Decode clips in order of file and time, holding only a few in memory."""
    ordered = sorted(set(clips), key=lambda clip: (clip.path, clip.span or ()))
    pending: deque[Future[list[tuple[Clip, Decoded | BadClip]]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for _, group in groupby(ordered, lambda clip: clip.path):
            of_file = list(group)
            for first in range(0, len(of_file), _SPANS_PER_JOB):
                job = of_file[first : first + _SPANS_PER_JOB]
                pending.append(pool.submit(_read_spans, job, config))
                if len(pending) > 2 * _THREADS:
                    yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _read_spans(
    clips: Sequence[Clip], config: AudioConfig | VideoConfig
) -> list[tuple[Clip, Decoded | BadClip]]:
    reader_type: Any = AudioReader if isinstance(config, AudioConfig) else VideoReader
    results: list[tuple[Clip, Decoded | BadClip]] = []
    while len(results) < len(clips):
        try:  # a failure may leave the decoder in any state, so the file is opened anew
            with closing(reader_type(clips[0].path, config)) as reader:
                for clip in clips[len(results) :]:
                    results.append((clip, reader.read(clip.span)))
        except BadClip as error:
            results.append((clips[len(results)], BadClip(f"{clips[0].path} {error}")))
    return results
