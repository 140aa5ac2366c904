"""Scores and statistics as terminal tables."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from mmddp.report.text import one_line

_MEASURES = ("precision", "recall", "f1")
_NAMES = {"link": "Link", "link_rel": "Link&Rel"}


def brief(scores: Mapping[str, Any]) -> str:
    """Link and Link&Rel in a few words, as far as they were measured."""
    parts = []
    for key, name in _NAMES.items():
        if scores[key]["f1"] is not None:
            parts.append(f"{name} {scores[key]['f1']:.2f}")
        elif scores[key]["recall"] is not None:
            parts.append(f"{name} recall {scores[key]['recall']:.2f}")
    return ", ".join(parts)


def score_table(result: Mapping[str, Any], subject: str) -> Table:
    """The result of `evaluate`, beside attach-to-previous."""
    partial = ", partial annotation" if result["partial"] else ""
    heading = f"{subject} (protocol {result['protocol']}{partial})"
    last = "recall" if result["partial"] else "f1"
    table = _table(heading, "Precision", "Recall", "F1", "Attach-to-previous")
    for key, name in _NAMES.items():
        values = [*(result[key][m] for m in _MEASURES), result["attach_to_previous"][key][last]]
        table.add_row(name, *map(_percent, values))
    return table


def relation_table(result: Mapping[str, Any]) -> Table:
    table = _table("Relation", "Precision", "Recall", "F1", "Gold links")
    for name, score in result["relations"].items():
        values = (_percent(score[measure]) for measure in _MEASURES)
        table.add_row(Text(one_line(name)), *values, f"{score['gold']:,}")
    return table


def stats_table(files: Mapping[str, Mapping[str, Any]]) -> Table:
    """The results of `stats`, with a column for each file."""
    table = _table("", *files)
    results = list(files.values())
    for section in (results, [result["problems"] for result in results]):
        for key, value in section[0].items():
            if isinstance(value, int):
                table.add_row(key.replace("_", " ").capitalize(), *(f"{r[key]:,}" for r in section))
        table.add_section()
    for label in dict.fromkeys(label for result in results for label in result["relations"]):
        own = any(label in result["problems"]["other_labels"] for result in results)
        counts = (f"{result['relations'].get(label, 0):,}" for result in results)
        table.add_row(Text(one_line(label) + " (not SDRT's)" * own), *counts)
    return table


def _table(first: str, *numeric: str) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    table.add_column(Text(first), overflow="fold")
    for heading in numeric:
        table.add_column(Text(heading), justify="right", overflow="fold")
    return table


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
