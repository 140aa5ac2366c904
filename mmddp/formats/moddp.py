"""MODDP's files: eight columns, with no header and, as published, no quoting."""

import csv
import re
from collections.abc import Sequence
from itertools import groupby

from mmddp.dialogue import Dialogue, Link, Utterance
from mmddp.errors import InputError, located
from mmddp.formats import values
from mmddp.formats.rows import Row, split_rows

_COLUMNS = "dialogue, number, dialogue, speaker, text, index, `parent,child`, label"
_PAIR = re.compile(r"\s*(\d{1,9})\s*[,.]\s*(\d{1,9})\s*")


def is_row(cells: Sequence[str]) -> bool:
    return len(cells) >= 8 and cells[0] == cells[2] and bool(_PAIR.fullmatch(cells[6]))


def loads(text: str, delimiter: str, first_line: int) -> list[Dialogue]:
    # A quotation mark is text in the published files, and quotes a cell once a spreadsheet has
    # saved them. So each line is tried as quoted, and stands as it is if that fails.
    rows = split_rows(text, delimiter, quoting=csv.QUOTE_NONE)
    rows = (_unquoted(row, delimiter) for row in rows if row.line >= first_line)
    by_dialogue = groupby(rows, lambda row: row.cells[0].strip())
    return [_dialogue(name, list(group)) for name, group in by_dialogue]


def _unquoted(row: Row, delimiter: str) -> Row:
    try:
        cells = next(csv.reader([delimiter.join(row.cells)], delimiter=delimiter, strict=True))
    except csv.Error:
        return row
    return (
        row if delimiter == "\t" and is_row(row.cells) and not _saved(row) else Row(row.line, cells)
    )


def _saved(row: Row) -> bool:
    """Whether the text is quoted as a spreadsheet quotes it: for a comma or a quotation mark."""
    return bool(re.fullmatch(r'".*[",].*"', row.cells[4]))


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
