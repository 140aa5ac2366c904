"""Notes and progress bars. Both go to standard error, leaving standard output to results."""

import logging
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console

T = TypeVar("T")

log = logging.getLogger("mmddp")
stderr = Console(stderr=True)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the items, under a progress bar if somebody is watching."""
    if total and (stderr.is_terminal or stderr.is_jupyter):
        from rich.progress import track

        items = track(items, description, total, console=stderr, transient=True)
    return iter(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
