"""Cutting a dialogue into overlapping windows, so that cost is linear in its length."""

from collections.abc import Iterator
from typing import NamedTuple

from mmddp.config.schema import WindowConfig


class Window(NamedTuple):
    """The `units` of a dialogue that are read together, to find the parents of `children`."""

    dialogue: int
    units: range
    children: range


def cut_windows(dialogue: int, length: int, config: WindowConfig) -> Iterator[Window]:
    """Each utterance is a child in one window, which also holds all of its candidate parents."""
    first = 0
    while first < length:
        start = max(first - config.reach, 0)
        end = min(start + config.size, length)
        last = end if end == length else end - config.ahead
        yield Window(dialogue, range(start, end), range(first, last))
        first = last
