"""The links in a table's `parent`, `relation` and `score` columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mmddp.dialogue import Link
from mmddp.errors import InputError, located
from mmddp.formats import values
from mmddp.formats.tables.rows import Entry

SEVERAL = "|"
"""Separates the parents, relations and scores of an utterance that has more than one link."""

_NO_PARENT = {"0", "-1", "-", "none", "null", "root", "<root>", "na", "n/a", "nan"}


class _Written(NamedTuple):
    entry: Entry
    child: int
    parent: str
    label: str
    score: str


def read_links(dialogues: Sequence[Sequence[Entry]]) -> list[list[Link]]:
    """Parents refer to `index`, or else to `id`, so that rows can be added and removed."""
    written = [
        [link for child, entry in enumerate(entries) for link in _written(entry, child)]
        for entries in dialogues
    ]
    if not any(written):
        return [[] for _ in dialogues]
    fields = dialogues[0][0].fields
    key = next((name for name in ("index", "id") if name in fields), None)
    first = 0 if key else _first_number([link for links in written for link in links])
    result = []
    for entries, links in zip(dialogues, written, strict=True):
        numbered = {str(first + position): position for position in range(len(entries))}
        positions = _positions(entries, key) if key else numbered
        wanted = f"the {key or 'number'} of a row in the same dialogue, or empty"
        found = (_link(link, positions, wanted) for link in links)
        result.append([link for link in found if link])
    return result


def _written(entry: Entry, child: int) -> list[_Written]:
    cell, labels = entry.fields.get("parent", ""), entry.fields.get("relation", "")
    # A comma may be a decimal mark, unless the relations are listed with commas too.
    separator = "[|,]" if "," in labels else "[|;]"
    parents = re.split(separator, cell) if cell else []
    if not parents and labels.lower() in _NO_PARENT:
        return []

    def per_parent(name: str) -> list[str]:
        if not (cell := entry.fields.get(name, "")):
            return [""] * len(parents)
        parts = re.split(separator, cell) if len(parents) > 1 else [cell]
        if len(parts) != len(parents):
            with located(f"line {entry.line}"):
                raise values.wrong(name, cell, f"one value for each of the {len(parents)} parents")
        return parts

    scores = per_parent("score") if "parent" in entry.fields else []
    return [
        _Written(entry, child, values.cell_name(parent), label, score)
        for parent, label, score in zip(parents, per_parent("relation"), scores, strict=True)
    ]


def _positions(entries: Sequence[Entry], key: str) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, entry in enumerate(entries):
        if (name := entry.fields[key]) and positions.setdefault(name, position) != position:
            with located(f"line {entry.line}"):
                raise values.wrong(key, name, "used once in a dialogue")
    return positions


def _first_number(links: Sequence[_Written]) -> int:
    """Rows without numbers count from 0 or from 1, if only one of the two makes sense."""
    real = [link for link in links if link.child and link.parent.isdecimal()]
    from_0 = not any(link.parent == str(link.child) for link in real)
    from_1 = not any(
        link.parent == str(link.child + 1)
        or (link.parent == "0" and link.label.lower() not in {"", *_NO_PARENT})
        for link in real
    )
    if from_0 == from_1:
        raise InputError(
            f"line {links[0].entry.line}: has a parent, but no `index` column for it to refer to, "
            "and rows might count from 0 or from 1. Add that column."
        )
    return int(from_1)


def _link(link: _Written, positions: dict[str, int], wanted: str) -> Link | None:
    with located(f"line {link.entry.line}"):
        if link.parent not in positions:
            # A labelled link to row 0, which has been deleted, is no root.
            if link.parent.lower() in _NO_PARENT and link.label.lower() in {"", *_NO_PARENT}:
                return None
            raise values.wrong("parent", link.parent, wanted)
        relation, score = (
            values.relation("relation", link.label),
            values.number("score", link.score),
        )
        extra = link.entry.exact.get("links", {}).get(link.parent, {})
        return Link(positions[link.parent], link.child, relation, score, extra)
