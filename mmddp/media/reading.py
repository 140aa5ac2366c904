"""Decoding many clips at once."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, groupby, repeat
from typing import Any

from numpy.typing import NDArray

from mmddp.config.schema import AudioConfig, VideoConfig
from mmddp.media.audio import AudioReader
from mmddp.media.clips import BadClip, Clip, NoStream
from mmddp.media.video import VideoReader

Decoded = tuple[NDArray[Any], bool]
"""A waveform or frames, and whether the clip was shortened to get them."""

_WAVE = 48
_THREADS = min(os.cpu_count() or 1, 8)


def read_clips(
    clips: Iterable[Clip], config: AudioConfig | VideoConfig
) -> Iterator[tuple[Clip, Decoded | BadClip]]:
    """Decode clips in order of file and time, a wave of them at once.

    No wave is decoded while the caller works on the one before. That bounds memory, and torch's
    threads slow down badly when they share their cores.
    """
    ordered = sorted(set(clips), key=Clip.place)
    with ThreadPoolExecutor(_THREADS) as pool:
        for first in range(0, len(ordered), _WAVE):
            wave = enumerate(ordered[first : first + _WAVE])
            runs = groupby(wave, lambda item: (item[1].path, item[0] * _THREADS // _WAVE))
            jobs = [[clip for _, clip in run] for _, run in runs]
            yield from chain(*pool.map(_read_spans, jobs, repeat(config)))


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
            left = clips[len(results) :]
            fault = type(error)(f"{clips[0].path} {error}")
            results += [
                (clip, fault) for clip in (left if isinstance(error, NoStream) else left[:1])
            ]
    return results
