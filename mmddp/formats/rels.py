"""DISRPT's .rels: a relation between two spans on each row, read as a dialogue of the two."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path

from mmddp.console import log
from mmddp.dialogue import Dialogue, Link, Utterance
from mmddp.errors import InputError, located
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.tables.reading import HEADER_WITHIN
from mmddp.formats.tables.rows import Row, split_rows

_TEXTS = ("unit1_txt", "unit2_txt")
_NEEDED = (*_TEXTS, "dir")
_COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", *_TEXTS, "u1_raw", "u2_raw"),
    *("s1_toks", "s2_toks", "unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
_NOT_IN_EVERY_RELEASE = ("u1_raw", "u2_raw", "rel_type")
_ENDS = {"1<2": (0, 1), "1>2": (1, 0)}  # the arrow points to the parent
_EMPTY = "_"


def read(source: Source) -> list[Dialogue]:
    header, *rows = _rows(source.text())
    names = _names(header)
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"line {header.line}: has two columns called {twice[0]}. Rename one.")
    dialogues = []
    for row in rows:
        if row.cells != header.cells:  # files that were joined repeat their header
            with located(f"line {row.line}"):
                dialogues.append(_dialogue(names, row.cells))
    if any(re.fullmatch(r"_[_ ]*_", u.text) for d in dialogues for u in d.utterances):
        log.warning("%s: has underscores for text. Restore it with DISRPT's script.", source.path)
    return dialogues


def _names(row: Row) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in row.cells]


def _rows(text: str) -> list[Row]:
    """From the header on. A quotation mark is a word as published, and so has a space after it.

    In a file that has none of those at the start of a cell, the marks are a spreadsheet's.
    """
    published = re.search(r'(^|\t)"\s', text, re.M)
    for delimiter in "\t,;":
        rows = list(split_rows(text, delimiter, quoting=csv.QUOTE_NONE))
        if not published:
            with suppress(InputError):
                rows = list(split_rows(text, delimiter, strict=True))
        for place, row in enumerate(islice(rows, HEADER_WITHIN)):
            if set(_NEEDED) <= set(_names(row)):
                return rows[place:]
    raise InputError(
        f"has no header with {', '.join(_NEEDED)}. Give a DISRPT file with its header."
    )


def _dialogue(names: list[str], cells: list[str]) -> Dialogue:
    if any(names[len(cells) :]) or any(cell.strip() for cell in cells[len(names) :]):
        raise InputError(f"has {len(cells)} columns, and the header {len(names)}. Check its tabs.")
    fields = {name: cell.strip() for name, cell in zip(names, cells, strict=False) if name}
    utterances = [Utterance(fields.pop(name)) for name in _TEXTS]
    if (direction := fields.pop("dir")).replace(" ", "") not in _ENDS:
        raise values.wrong("dir", direction, " or ".join(_ENDS))
    label, original = (fields.pop(name, "") for name in ("label", "orig_label"))
    link = Link(
        *_ENDS[direction.replace(" ", "")],
        None if label == _EMPTY else values.relation("label", label),
        extra={} if original in ("", _EMPTY, label) else {"orig_label": original},
    )
    return Dialogue(utterances, [link], extra=fields)


def dumps(dialogues: Sequence[Dialogue], folder: Path) -> str:
    """A row for each link. Tokens are counted at spaces, unless the dialogue was a row itself."""
    rows = [row for place, dialogue in enumerate(dialogues) for row in _written(dialogue, place)]
    names = [n for n in _COLUMNS if n not in _NOT_IN_EVERY_RELEASE or any(n in row for row in rows)]
    cells = ([" ".join(row.get(name, "").split()) or _EMPTY for name in names] for row in rows)
    return "".join("\t".join(line) + "\n" for line in (names, *cells))


def _written(dialogue: Dialogue, position: int) -> list[dict[str, str]]:
    texts = [utterance.text for utterance in dialogue.utterances]
    before = [0, *accumulate(len(text.split()) or 1 for text in texts)]
    own = {key: values.as_text(value) for key, value in dialogue.extra.items() if key in _COLUMNS}
    rows = []
    for link in dialogue.links:
        row = {"doc": dialogue.name(position)}
        for side, unit in enumerate(sorted((link.parent, link.child)), start=1):
            span = "-".join(map(str, sorted({before[unit] + 1, before[unit + 1]})))
            row |= {f"unit{side}_toks": span, f"s{side}_toks": span}
            row |= {f"unit{side}_txt": texts[unit], f"unit{side}_sent": texts[unit]}
        label = link.relation or ""
        original = values.as_text(link.extra.get("orig_label", label))
        direction = "1>2" if link.parent > link.child else "1<2"
        rows.append(row | own | {"dir": direction, "orig_label": original, "label": label})
    return rows
