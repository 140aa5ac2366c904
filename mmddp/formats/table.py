"""Reading tables with one utterance a row: MELD's, our own export, and MODDP's."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mmddp.console import log
from mmddp.dialogue import Dialogue, Link, Utterance
from mmddp.errors import InputError, located, shown
from mmddp.formats import moddp, values
from mmddp.formats.rows import Row, split_rows
from mmddp.report.text import unguard

# Each field's column names, without case or punctuation. The first that a table has is used.
COLUMNS = {
    "dialogue": ["dialogue", "dialogueid"],
    "index": ["index"],
    "id": ["id", "utteranceid"],
    "speaker": ["speaker"],
    "text": ["text", "utterance"],
    "start": ["start", "starttime"],
    "end": ["end", "endtime"],
    "parent": ["parent"],
    "relation": ["relation"],
    "score": ["score"],
    "audio": ["audio"],
    "video": ["video"],
    "media": ["media"],
    "partial": ["partial"],
}
SEVERAL = "|"
"""Separates the parents, relations and scores of an utterance that has more than one link."""

_HEADER_WITHIN = 20


class _Entry(NamedTuple):
    line: int
    fields: dict[str, str]
    extra: dict[str, str]


def loads(text: str, folder: Path) -> list[Dialogue]:
    """The separator is the one under which an early line is a header or a MODDP row."""
    lines = re.split(r"\r\n|\r|\n", text[:65_536])
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(",;\t| "))
    for number, line in islice(filled, _HEADER_WITHIN):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if moddp.is_row(cells) or moddp.is_row(line.split(delimiter)):
                return moddp.loads(text, delimiter, number)
            if "text" in find_fields(cells) and (len(cells) > 1 or delimiter == ","):
                rows = split_rows(text, delimiter, skipinitialspace=True, strict=True)
                return _dialogues(_entries(row for row in rows if row.line >= number), folder)
    raise InputError(
        f"no header with a `text` or `utterance` column in the first {_HEADER_WITHIN} rows, and "
        f"no row in MODDP's layout. The file starts {shown(lines[0])}. Add a header."
    )


def find_fields(header: Sequence[str]) -> dict[str, int]:
    """The column of each field that the header has."""
    names = [re.sub(r"[\W_]+", "", name).casefold() for name in header]
    return {
        field: names.index(name)
        for field, spellings in COLUMNS.items()
        for name in reversed(spellings)
        if name in names
    }


def _entries(rows: Iterator[Row]) -> Iterator[_Entry]:
    header_line, header = next(rows)
    header = [unguard(name.strip()) for name in header]
    for name in header:
        if name and header.count(name) > 1:
            raise InputError(
                f"line {header_line}: two columns are called {shown(name)}. Rename one."
            )
    columns = find_fields(header)
    others = {name: i for i, name in enumerate(header) if name and i not in columns.values()}
    for line, cells in rows:
        cells = [unguard(cell.strip()) for cell in cells]
        if cells == header:
            continue
        if any(cells[len(header) :]) or len(cells) <= columns["text"]:
            raise InputError(
                f"line {line}: has {len(cells)} cells under a header of {len(header)}. "
                "Give it one cell a column, and quote any cell that holds the separator."
            )
        cells += [""] * (len(header) - len(cells))
        fields = {field: cells[column] for field, column in columns.items()}
        if not any(fields.get(field) for field in ("text", "speaker", "index")):
            log.warning("Line %d has no text and no speaker, so it is not an utterance.", line)
            continue
        for field in fields.keys() & {"dialogue", "index", "id"}:  # spreadsheets turn 7 into 7.0
            fields[field] = re.sub(r"^(\d+)[.,]0$", r"\1", fields[field])
        yield _Entry(line, fields, {name: cells[i] for name, i in others.items() if cells[i]})


def _dialogues(entries: Iterator[_Entry], folder: Path) -> list[Dialogue]:
    """Rows with one name form a dialogue. As names can repeat, index 0 starts a new one."""
    groups: list[list[_Entry]] = []
    latest: dict[str, list[_Entry]] = {}
    name = ""
    for entry in entries:
        starts = entry.fields.get("index") == "0"
        name = entry.fields.get("dialogue") or ("" if starts else name)
        if starts or name not in latest:
            latest[name] = []
            groups.append(latest[name])
        latest[name].append(entry)
    return [_dialogue(group, folder) for group in groups]


def _dialogue(entries: list[_Entry], folder: Path) -> Dialogue:
    positions = _positions(entries)
    utterances: list[Utterance] = []
    links: list[Link] = []
    for child, (line, fields, extra) in enumerate(entries):
        with located(f"line {line}"):
            utterances.append(_utterance(fields, extra, folder))
            links += _links(fields, child, positions)
    line, first, _ = entries[0]
    with located(f"line {line}"):
        flags = {"": None, "true": True, "false": False}
        if (partial := first.get("partial", "").lower()) not in flags:
            raise values.wrong("partial", partial, "true or false")
        media = values.media_path("media", first.get("media"), folder)
    return Dialogue(utterances, links, first.get("dialogue") or None, media, flags[partial])


def _positions(entries: list[_Entry]) -> dict[int, int]:
    """Parents refer to the index column, so that rows can be added and removed."""
    positions: dict[int, int] = {}
    for position, (line, fields, _) in enumerate(entries):
        with located(f"line {line}"):
            if fields.get("parent") and "index" not in fields:
                raise InputError("has a parent, but no `index` column for it to refer to. Add one.")
            if fields.get("index"):
                index = values.index("index", fields["index"])
                if positions.setdefault(index, position) != position:
                    raise values.wrong("index", index, "used once in a dialogue")
    return positions


def _utterance(fields: dict[str, str], extra: dict[str, str], folder: Path) -> Utterance:
    return Utterance(
        fields["text"],
        fields.get("speaker") or None,
        values.seconds("start", fields.get("start")),
        values.seconds("end", fields.get("end")),
        values.media_path("audio", fields.get("audio"), folder),
        values.media_path("video", fields.get("video"), folder),
        fields.get("id") or None,
        extra,
    )


def _links(fields: dict[str, str], child: int, positions: dict[int, int]) -> Iterator[Link]:
    parents = fields["parent"].split(SEVERAL) if fields.get("parent") else []

    def per_parent(name: str) -> list[str]:
        if not (cell := fields.get(name, "")):
            return [""] * len(parents)
        parts = cell.split(SEVERAL) if len(parents) > 1 else [cell]
        if len(parts) != len(parents):
            raise values.wrong(name, cell, f"one value for each of the {len(parents)} parents")
        return parts

    scores = per_parent("score") if "parent" in fields else []
    for parent, label, score in zip(parents, per_parent("relation"), scores, strict=True):
        if (index := values.index("parent", parent)) not in positions:
            raise values.wrong(
                "parent", parent, "the index of a row in the same dialogue, or empty"
            )
        relation = values.relation("relation", label)
        yield Link(positions[index], child, relation, values.number("score", score))
