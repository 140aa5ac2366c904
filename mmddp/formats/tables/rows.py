"""Delimited text as numbered rows."""

import csv
import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from mmddp.errors import InputError


class Row(NamedTuple):
    line: int
    cells: list[str]


class Entry(NamedTuple):
    """A row under a header: its cells by field, those of other columns, and its `exact` record."""

    line: int
    fields: dict[str, str]
    extra: dict[str, Any]
    exact: dict[str, Any]


def split_rows(text: str, delimiter: str, **dialect: Any) -> Iterator[Row]:
    """The rows that are not blank, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **dialect)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line}: cannot be split into cells ({error}). Check its quotation marks."
        ) from None
