"""CSV and TSV files, whatever their separator."""

import csv
import re
from itertools import islice

from mmddp.dialogue import Dialogue
from mmddp.formats.source import Source
from mmddp.formats.tables import moddp
from mmddp.formats.tables.columns import find_fields
from mmddp.formats.tables.reading import HEADER_WITHIN, header_among, no_header, read_rows
from mmddp.formats.tables.rows import Row, split_rows


def read(source: Source) -> list[Dialogue]:
    """The separator is the one under which an early line is a header or a MODDP row."""
    text = source.text()
    lines = re.split(r"\r\n|\r|\n", text[:65_536])
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(",;\t| "))
    readings: list[tuple[Row, str]] = []
    headed = False
    for number, line in islice(filled, HEADER_WITHIN):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if not headed and (moddp.is_row(cells) or moddp.is_row(line.split(delimiter))):
                return moddp.loads(text, delimiter, number)
            if "text" in (fields := find_fields(cells, source.columns)):
                headed |= len(fields) > 1
                readings.append((Row(number, cells), delimiter))
    if not (header := header_among([row for row, _ in readings], source.columns)):
        raise no_header(source.columns, lines[0])
    delimiter = next(delimiter for row, delimiter in readings if row == header)
    rows = split_rows(text, delimiter, skipinitialspace=True, strict=True)
    return read_rows((row for row in rows if row.line >= header.line), source)
