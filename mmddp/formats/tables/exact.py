"""What lets an exported table pass through a spreadsheet and read back with nothing lost.

Text that a spreadsheet would change gets an apostrophe before it. What no cell can hold goes as
JSON into a last column, under these keys:

- `json`: the columns whose cell is a JSON value, and not text
- `spaced`: the cells that are empty text, or have spaces around them
- `utterance`, `links`, `dialogue`: extra keys that have no column, those of links by parent
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from mmddp.formats import values
from mmddp.report.text import guard, unguard

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_NUMBER = r"[($€£]?[.,]?\d[\d.,:/ e+-]{0,40}"
_CONVERTED = re.compile(
    rf"'*(?!(0|[1-9]\d{{0,10}})$)({_NUMBER}([%)€]|[ap]m?)?|true|false"
    rf"|{_NUMBER}{_MONTH}[\d ,./-]{{0,9}}|{_MONTH}[ ./-]?{_NUMBER})",
    re.IGNORECASE,
)
_SHAPES = {"json": list, "spaced": dict, "utterance": dict, "links": dict, "dialogue": dict}


def protected(text: str) -> str:
    """Besides formulas, a spreadsheet rewrites whatever looks like a number, date or truth."""
    return f"'{text}" if _CONVERTED.fullmatch(text) else guard(text)


def unprotected(cell: str) -> str:
    if not cell.startswith("'"):
        return cell
    return cell[1:] if _CONVERTED.fullmatch(cell) else unguard(cell)


def encode(cells: Mapping[str, object], **extras: Mapping[str, Any]) -> dict[str, str]:
    """The text of each of these free-form cells, and of the last column."""
    record = {
        "json": [name for name, value in cells.items() if not isinstance(value, str)],
        "spaced": {
            n: v for n, v in cells.items() if isinstance(v, str) and (v != v.strip() or not v)
        },
        **extras,
    }
    row = {
        name: protected(value.strip()) if isinstance(value, str) else guard(values.as_text(value))
        for name, value in cells.items()
    }
    if record := {key: value for key, value in record.items() if value}:
        row["mmddp"] = json.dumps(record, ensure_ascii=False)
    return row


def decode(cell: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        record = json.loads(cell)
        if isinstance(record, dict) and all(type(v) is _SHAPES.get(k) for k, v in record.items()):
            values.check_nesting(record)
            if all(isinstance(extra, dict) for extra in record.get("links", {}).values()):
                return record
    raise values.wrong("mmddp", cell, "as it was exported, or empty")


def restored(column: str, cell: str, record: Mapping[str, Any]) -> Any:
    """The value that a cell was exported from, or its text if it has been edited, or None."""
    spaced = record.get("spaced", {}).get(column)
    if isinstance(spaced, str) and spaced.strip() == cell:
        return spaced
    if column in record.get("json", ()):
        for spelling in (cell, cell.lower().replace(",", ".")):  # such as TRUE and 0,5
            with suppress(ValueError, RecursionError):
                values.check_nesting(value := json.loads(spelling))
                return value
    return cell or None
