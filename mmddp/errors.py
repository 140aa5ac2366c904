"""The one exception that means "fix your input", and help with wording it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """A file, setting or argument is wrong. The message gives the place, value and fix."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def shown(value: object) -> str:
    """A value as it appears in a message: quoted, escaped and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(kind: str, value: str, choices: Collection[str]) -> InputError:
    """The error for a name that is not among `choices`."""
    close = get_close_matches(value, choices, n=1)
    listed = ", ".join(islice(choices, 16)) + (" and more" if len(choices) > 16 else "")
    fix = f"Did you mean {close[0]}?" if close else f"Choose from {listed}."
    return InputError(f"unknown {kind} {shown(value)}. {fix}")
