"""Single fields as people type them. Each reader takes a field's name and its raw value."""

import json
import math
import os
import re
from collections.abc import Callable
from pathlib import Path

from mmddp import limits
from mmddp.dialogue import Seconds, standard_relation
from mmddp.errors import InputError, shown

TOO_DEEP = f"values are nested more than {limits.NESTING} deep. Flatten them."

_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):([0-5]?\d(?:[.,]\d+)?)(?: ?([ap])m)?", re.I)


def wrong(name: str, value: object, wanted: str) -> InputError:
    found = "missing" if value is None else shown(value)
    return InputError(f"{name} is {found}. It must be {wanted}.")


def words(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) in (int, float):
        return str(value)
    raise wrong(name, value, "text")


def identifier(value: object) -> str | int | None:
    return value if value is None or type(value) is int else words("id", value)


def cell_name(cell: str) -> str:
    """A cell that names a row or a dialogue. Spreadsheets turn 7 into 7.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip())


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
        hours, minutes, rest = (float(part.replace(",", ".")) for part in clock.groups("0")[:3])
        if clock[4]:  # a time of day, as in a chat log, or as a spreadsheet shows 0:01:23
            if clock[1] is None:
                hours, minutes, rest = minutes, rest, 0
            hours = hours % 12 + 12 * (clock[4].lower() == "p")
        return round(3600 * hours + 60 * minutes + rest, 6)
    if isinstance(value, str) and (with_unit := re.fullmatch(r"([\d.,]+) ?s", value)):
        value = with_unit[1]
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


def each[T](name: str, items: object, build: Callable[[object], T]) -> list[T]:
    if not isinstance(items, list):
        raise wrong(name, items, "a list of objects")
    built: list[T] = []
    try:
        for item in items:
            built.append(build(item))
    except InputError as error:
        raise InputError(f"{name}[{len(built)}]: {error}") from None
    return built


def check_nesting(value: object, depth: int = 1) -> None:
    if isinstance(value, list | dict):
        if depth > limits.NESTING:
            raise InputError(TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            check_nesting(item, depth + 1)


def as_text(value: object) -> str:
    """Any value for a format that has only text: a string as it is, and the rest as JSON."""
    return str(value) if type(value) in (str, int) else json.dumps(value, ensure_ascii=False)
