"""Notes and progress bars. Both go to standard error, leaving standard output to results."""

import logging
from collections.abc import Iterable, Iterator

from rich.console import Console
lazy from rich.progress import track as with_bar

log = logging.getLogger("mmddp")
stderr = Console(stderr=True)


def track[T](items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the items, under a progress bar if somebody is watching."""
    if total and (stderr.is_terminal or stderr.is_jupyter):
        items = with_bar(items, description, total, console=stderr, transient=True)
    return iter(items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
