"""Excel workbooks. Each sheet that has a header is a table."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from mmddp import limits
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError, located, shown
from mmddp.files import check_size, read_bytes
from mmddp.formats.source import Source
from mmddp.formats.tables.reading import HEADER_WITHIN, header_among, no_header, read_rows
from mmddp.formats.tables.rows import Row


def read(source: Source) -> list[Dialogue]:
    sheets = _sheets(read_bytes(source.path))
    dialogues: list[Dialogue] = []
    headed = False
    for name, rows in sheets.items():
        if header := header_among(rows[:HEADER_WITHIN], source.columns):
            headed, width = True, len(header.cells)
            table = (Row(n, cells + [""] * (width - len(cells))) for n, cells in rows)
            with located(f"sheet {shown(name)}"):
                dialogues += read_rows((row for row in table if row.line >= header.line), source)
    if not headed:
        first = next((rows[0].cells for rows in sheets.values() if rows), [])
        raise no_header(source.columns, ",".join(first))
    return dialogues


def _sheets(content: bytes) -> dict[str, list[Row]]:
    try:
        check_size(sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and other things unread
            results, formulas = (
                load_workbook(io.BytesIO(content), read_only=True, data_only=computed).worksheets
                for computed in (True, False)
            )
            return {a.title: list(_rows(a, b)) for a, b in zip(results, formulas, strict=True)}
    except InputError:
        raise
    except Exception:  # the zip, XML and workbook readers raise many unrelated types
        raise InputError(
            "is not a whole .xlsx workbook. Save it again as .xlsx or CSV, without a password."
        ) from None


def _rows(results: Any, formulas: Any) -> Iterator[Row]:
    results.reset_dimensions()  # which some programs state wrongly
    formulas.reset_dimensions()
    for number, row in enumerate(zip(results.rows, formulas.rows, strict=True), start=1):
        cells = [
            _text(*cell) for cell in zip(*(side[: limits.COLUMNS] for side in row), strict=True)
        ]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(number, cells)


def _text(result: Any, formula: Any) -> str:
    """What the cell shows or, if it was taken for a formula and has no result, what was typed."""
    value = formula.value if result.value is None or result.data_type == "e" else result.value
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        # A typed 1:23 is stored as hours and minutes, but is shown and meant as it was typed.
        return f"{clock}:{seconds:06.3f}" if re.search("s", result.number_format, re.I) else clock
    return "" if value is None else str(value)
