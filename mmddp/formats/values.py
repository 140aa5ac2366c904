"""Single fields as people type them. Each reader takes a field's name and its raw value."""

import json
import math
import os
import re
from pathlib import Path

from mmddp.dialogue import Seconds, standard_relation
from mmddp.errors import InputError, shown

_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d+)?)")


def wrong(name: str, value: object, wanted: str) -> InputError:
    found = "missing" if value is None else shown(value)
    return InputError(f"{name} is {found}. It must be {wanted}.")


def words(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) in (int, float):
        return str(value)
    raise wrong(name, value, "text")


def index(name: str, value: object) -> int:
    if type(value) is int:
        return value
    if match := re.fullmatch(r"\s*(-?\d{1,15})(?:[.,]0+)?\s*", str(value)):
        return int(match[1])
    raise wrong(name, value, "a whole number")


def number(name: str, value: object, wanted: str = "a number") -> float | None:
    if value is None or value == "":
        return None
    try:
        result = float(str(value).replace(",", "."))
    except ValueError:
        raise wrong(name, value, wanted) from None
    if not math.isfinite(result):
        raise wrong(name, value, wanted)
    return result


def seconds(name: str, value: object) -> Seconds | None:
    wanted = "seconds from 0, such as 83.5, or a time such as 0:01:23.5"
    if isinstance(value, str) and (clock := _CLOCK.fullmatch(value.strip())):
        hours, minutes, rest = (float(part.replace(",", ".")) for part in clock.groups("0"))
        return round(3600 * hours + 60 * minutes + rest, 6)
    result = number(name, value, wanted)
    if result is not None and result < 0:
        raise wrong(name, value, wanted)
    return result


def relation(name: str, value: object) -> str | None:
    return None if value is None else standard_relation(words(name, value)) or None


def media_path(name: str, value: object, folder: Path) -> Path | None:
    if value is None or value == "":
        return None
    if not isinstance(value, str) or "\0" in value:
        raise wrong(name, value, "a file's path")
    return Path(os.path.normpath(folder / value.replace("\\", "/")))


def relative_path(path: Path | None, folder: Path) -> str | None:
    """The inverse of `media_path`."""
    return None if path is None else Path(os.path.relpath(path, folder)).as_posix()


def as_text(value: object) -> str:
    """Any value for a format that has only text: a string as it is, and the rest as JSON."""
    return str(value) if type(value) in (str, int) else json.dumps(value, ensure_ascii=False)
