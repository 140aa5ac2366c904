"""From a table's rows to dialogues."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

from mmddp.console import log
from mmddp.dialogue import Dialogue, Link, Utterance
from mmddp.errors import InputError, located, shown, unknown
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.tables import exact
from mmddp.formats.tables.columns import find_fields, folded
from mmddp.formats.tables.links import read_links
from mmddp.formats.tables.rows import Entry, Row

HEADER_WITHIN = 20
RENAMED = " (extra)"
"""Ends the name of an exported column that would otherwise pass for a field."""


def header_among(rows: Sequence[Row], columns: Mapping[str, str]) -> Row | None:
    """The first row that names the most fields, since a title may be the word "Transcript"."""
    named = [(row, find_fields(row.cells, columns)) for row in rows]
    sizes = [(row, len(fields)) for row, fields in named if "text" in fields]
    return max(sizes, key=lambda pair: pair[1])[0] if sizes else None


def no_header(columns: Mapping[str, str], start: str) -> InputError:
    return InputError(
        f"no header with a `{columns.get('text', 'text')}` column in the first {HEADER_WITHIN} "
        f"rows. The file starts {shown(start)}. Add a header, or say which column has the text: "
        "--column text=NAME, or data.columns.text=NAME."
    )


def read_rows(rows: Iterator[Row], source: Source) -> list[Dialogue]:
    """The first row is the header."""
    line, header = next(rows)
    header = [exact.unprotected(name.strip()) for name in header]
    with located(f"line {line}"):
        columns = _columns(header, source.columns)
    entries = list(_entries(rows, header, columns))
    units = {end: _unit(header, columns, end, entries) for end in ("start", "end")}
    groups, folder = _in_order(_grouped(entries)), source.folder
    return [
        _dialogue(group, links, units, folder)
        for group, links in zip(groups, read_links(groups), strict=True)
    ]


def _columns(header: list[str], own: Mapping[str, str]) -> dict[str, int]:
    if len(names := [name for name in header if name]) > len(set(names)):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"two columns are called {shown(twice)}. Rename one.")
    columns = find_fields(header, own)
    for field in own.keys() - columns.keys():
        raise unknown(f"column for {field}", own[field], names)
    return columns


def _entries(rows: Iterator[Row], header: list[str], columns: dict[str, int]) -> Iterator[Entry]:
    others = {name: i for i, name in enumerate(header) if name and i not in columns.values()}
    for line, cells in rows:
        cells = [exact.unprotected(cell.strip()) for cell in cells]
        if cells == header:
            continue
        if any(cells[len(header) :]) or len(cells) <= columns["text"]:
            raise InputError(
                f"line {line}: has {len(cells)} cells under a header of {len(header)}. "
                "Give it one cell a column, and quote any cell that holds the separator."
            )
        cells += [""] * (len(header) - len(cells))
        fields = {field: cells[column] for field, column in columns.items()}
        if not (fields["text"] or fields.get("speaker") or fields.get("index", "").isdecimal()):
            log.warning("Line %d has no text and no speaker, so it is not an utterance.", line)
            continue
        with located(f"line {line}"):
            record = exact.decode(fields["exact"]) if fields.get("exact") else {}
            if fields.get("index"):
                fields["index"] = str(values.index("index", fields["index"]))
        for field in fields.keys() & {"dialogue", "id"}:
            fields[field] = values.cell_name(fields[field])
        found = ((name, exact.restored(name, cells[i], record)) for name, i in others.items())
        extra = {name.removesuffix(RENAMED): value for name, value in found if value is not None}
        yield Entry(line, fields, extra | record.get("utterance", {}), record)


def _unit(header: list[str], columns: dict[str, int], end: str, entries: list[Entry]) -> int:
    """How many of a time column's units make a second. Whisper's TSV does not say it is in ms."""
    if end in columns and folded(header[columns[end]]).endswith("ms"):
        return 1000
    if header == ["start", "end", "text"] and entries:
        spans = [(entry.fields["start"], entry.fields["end"]) for entry in entries]
        if all(time.isdecimal() for span in spans for time in span):
            return 1000 if median(float(b) - float(a) for a, b in spans) > 200 else 1
    return 1


def _grouped(entries: list[Entry]) -> list[list[Entry]]:
    """Rows with one name form a dialogue. As names can repeat, a second first row starts anew."""
    groups: list[list[Entry]] = []
    latest: dict[str, tuple[list[Entry], set[str]]] = {}
    name = ""
    for entry in entries:
        index, own = entry.fields.get("index", ""), entry.fields.get("dialogue")
        name = own or ("" if index == "0" else name)
        group, seen = latest.get(name, ([], set()))
        restarts = index in seen and index == ("0" if "0" in seen else "1")
        if not group or restarts or (index == "0" and not own):
            group, seen = latest[name] = [], set()
            groups.append(group)
        group.append(entry)
        seen.add(index)
    return groups


def _in_order(groups: list[list[Entry]]) -> list[list[Entry]]:
    """A few rows out of order were moved or added on purpose, and many were sorted by a column."""
    if not all(entry.fields.get("index") for group in groups for entry in group):
        return groups

    def place(entry: Entry) -> int:
        return int(entry.fields["index"])

    falls = [place(a) > place(b) for group in groups for a, b in pairwise(group)]
    if sum(falls) < max(len(falls) / 10, 2):
        return groups
    log.warning("The table has been sorted, so its rows are read in the order of `index`.")
    return [sorted(group, key=place) for group in groups]


def _dialogue(
    entries: list[Entry], links: list[Link], units: dict[str, int], folder: Path
) -> Dialogue:
    utterances = []
    for entry in entries:
        with located(f"line {entry.line}"):
            utterances.append(_utterance(entry, units, folder))
    first = entries[0]
    with located(f"line {first.line}"):
        flags = {"": None, "true": True, "false": False}
        if (partial := first.fields.get("partial", "").lower()) not in flags:
            raise values.wrong("partial", partial, "true or false")
        media = values.media_path("media", first.fields.get("media"), folder)
        name = values.identifier(_restored(first, "dialogue"))
    extra = {k: v for entry in entries for k, v in entry.exact.get("dialogue", {}).items()}
    return Dialogue(utterances, links, name, media, flags[partial], extra)


def _utterance(entry: Entry, units: dict[str, int], folder: Path) -> Utterance:
    fields = entry.fields
    start, end = (values.seconds(name, fields.get(name)) for name in units)
    speaker = _restored(entry, "speaker")
    return Utterance(
        values.words("text", _restored(entry, "text") or ""),
        None if speaker is None else values.words("speaker", speaker),
        start and start / units["start"],
        end and end / units["end"],
        values.media_path("audio", fields.get("audio"), folder),
        values.media_path("video", fields.get("video"), folder),
        values.identifier(_restored(entry, "id")),
        entry.extra,
    )


def _restored(entry: Entry, field: str) -> object:
    return exact.restored(field, entry.fields.get(field, ""), entry.exact)
