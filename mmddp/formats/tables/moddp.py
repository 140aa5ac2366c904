"""MODDP's files: eight columns, with no header and, as published, no quoting."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from mmddp.dialogue import Dialogue, Link, Utterance
from mmddp.errors import InputError, located
from mmddp.formats import values
from mmddp.formats.tables.rows import Row, split_rows

_COLUMNS = "dialogue, number, dialogue, speaker, text, index, `parent,child`, label"
_PAIR = re.compile(r"\s*(\d{1,9})\s*[,.]\s*(\d{1,9})\s*")


def is_row(cells: Sequence[str]) -> bool:
    return (
        len(cells) >= 8 and cells[0].strip() == cells[2].strip() and bool(_PAIR.fullmatch(cells[6]))
    )


def loads(text: str, delimiter: str, first_line: int) -> list[Dialogue]:
    rows = [row for row in _rows(text, delimiter) if row.line >= first_line]
    by_dialogue = groupby(rows, lambda row: row.cells[0].strip())
    return [_dialogue(name, list(group)) for name, group in by_dialogue]


def _rows(text: str, delimiter: str) -> list[Row]:
    """A quotation mark is text as published, and quotes a cell once a spreadsheet has saved it.

    The reading that gives more whole rows is the right one.
    """
    readings = []
    with suppress(InputError):
        readings.append(list(split_rows(text, delimiter, skipinitialspace=True, strict=True)))
    readings.append(list(split_rows(text, delimiter, quoting=csv.QUOTE_NONE)))
    return max(readings, key=lambda rows: sum(is_row(row.cells) for row in rows))


def _dialogue(name: str, rows: list[Row]) -> Dialogue:
    utterances, links = [], []
    for position, (line, cells) in enumerate(rows, start=1):
        with located(f"line {line}"):
            if len(cells) < 8 or any(cell.strip() for cell in cells[8:]):
                raise InputError(f"has {len(cells)} columns, where MODDP has 8: {_COLUMNS}.")
            speaker, text, index, pair, label = (cell.strip() for cell in cells[3:8])
            if values.index("the index", index) != position:
                raise values.wrong("the index", index, f"{position}, counting from 1")
            match = _PAIR.fullmatch(pair)
            if not match or int(match[2]) != position or int(match[1]) > len(rows):
                wanted = f"`parent,{position}`, with a parent from 0 (none) to {len(rows)}"
                raise values.wrong("the link", pair, wanted)
            utterances.append(Utterance(text, speaker, id=position))
            if parent := int(match[1]):
                links.append(Link(parent - 1, position - 1, values.relation("the label", label)))
    return Dialogue(utterances, links, name)
