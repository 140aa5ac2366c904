"""Reading and writing dialogues. The file's extension chooses the format."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from mmddp.console import counted, log
from mmddp.dialogue import VOTES, Dialogue
from mmddp.dialogue.complex_units import check_flattening
from mmddp.errors import InputError, located, shown
from mmddp.evaluation import problems
from mmddp.evaluation.scores import check_alignment
from mmddp.files import StrPath, write_text
from mmddp.formats.source import Source
from mmddp.formats.tables.columns import check_fields

__all__ = ["find_files", "find_writer", "read", "shows_gold", "write"]

Writer = Callable[..., str]
"""From dialogues, and the folder that media paths are relative to, to a file's text."""

# Named rather than imported, so that a command loads only the formats it uses.
_READERS = {
    ".json": "dialogue_json.read",
    ".jsonl": "dialogue_json.read",
    ".csv": "tables.delimited.read",
    ".tsv": "tables.delimited.read",
    ".xlsx": "tables.workbook.read",
    ".srt": "transcripts.subtitles.read_srt",
    ".vtt": "transcripts.subtitles.read_vtt",
    ".ass": "transcripts.subtitles.read_ass",
    ".ssa": "transcripts.subtitles.read_ass",
    ".txt": "transcripts.plain.read",
    ".textgrid": "transcripts.textgrid.read",
    ".eaf": "transcripts.elan.read",
    ".aa": "glozz.read",
    ".rels": "rels.read",
}
_WRITERS = {
    ".json": "dialogue_json.dumps",
    ".jsonl": "dialogue_json.dumps_lines",
    ".csv": "tables.export.dumps_csv",
    ".tsv": "tables.export.dumps_tsv",
    ".html": "html.dumps",
    ".graphml": "graphml.dumps",
    ".dot": "dot.dumps",
    ".svg": "svg.dumps",
    ".rels": "rels.dumps",
}


def read(
    paths: StrPath | Iterable[StrPath],
    *,
    columns: Mapping[str, str] | None = None,
    cdus: str = "head",
) -> list[Dialogue]:
    """The dialogues in a file, a folder, or several of either.

    Cycles, self-links and unusual labels are kept, and logged. `columns` gives a table's own name
    for any field, as in {"text": "Line"}. `cdus` flattens Glozz's complex units, by "head" or by
    "distribute".
    """
    check_fields(columns or {})
    check_flattening(cdus)
    files = find_files(paths)
    dialogues = []
    for path in files:
        found = _read(Source(path, columns or {}, cdus))
        if len(files) > 1:  # positions would not tell which file a dialogue is from
            names = [f"{path.stem}-{i}" for i in range(len(found))] if found[1:] else [path.stem]
            found = [
                replace(d, id=n) if d.id is None else d for d, n in zip(found, names, strict=True)
            ]
        dialogues += found
    return dialogues


def find_files(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    """The files, with each folder replaced by those directly in it that can be read."""
    files: list[Path] = []
    for given in [paths] if isinstance(paths, str | PathLike) else paths:
        if not (path := Path(given).expanduser()).is_dir():
            files.append(path)
            continue
        # Hidden files and Office's lock files are nobody's transcripts.
        inside = [p for p in path.glob("[!.~]*") if p.suffix.lower() in _READERS and p.is_file()]
        if not inside:
            raise InputError(f"{path}: is a folder with no file ending in {', '.join(_READERS)}.")
        files += sorted(inside, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), p.name))
    return files


def _read(source: Source) -> list[Dialogue]:
    with located(source.path), _collector_paused():
        dialogues: list[Dialogue] = _find(_READERS, source.path, "read")(source)
        if not dialogues:
            raise InputError("holds no dialogues.")
    if oddities := _describe_problems(dialogues):
        log.warning("%s: %s", source.path, oddities)
    return dialogues


def write(
    dialogues: Iterable[Dialogue], path: StrPath, *, gold: Iterable[Dialogue] | None = None
) -> None:
    """Write dialogues to a file, which is replaced whole or not at all.

    An HTML page shows `gold`, the same dialogues with their true links, beside them.
    """
    path, dialogues, options = Path(path).expanduser(), list(dialogues), {}
    if gold is not None:
        options["gold"] = list(gold)
        with located(path):
            if not shows_gold(path):
                raise InputError(
                    "cannot show gold beside predictions. Name a file ending in .html."
                )
            check_alignment(options["gold"], dialogues)
    write_text(path, find_writer(path)(dialogues, path.parent.resolve(), **options))


def shows_gold(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def find_writer(path: Path) -> Writer:
    with located(path):
        return _find(_WRITERS, path, "write")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records hold no cycles, and looking for some would take a third of the time of reading."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _find(functions: dict[str, str], path: Path, verb: str) -> Any:
    if path.suffix.lower() not in functions:
        kind = f"{path.suffix} files" if path.suffix else "a name with no extension"
        raise InputError(f"cannot {verb} {kind}. Name a file ending in {', '.join(functions)}.")
    module, function = functions[path.suffix.lower()].rsplit(".", 1)
    return getattr(import_module(f"{__name__}.{module}"), function)


def _describe_problems(dialogues: Sequence[Dialogue]) -> str:
    found = problems(dialogues)
    nouns = {
        "cyclic_dialogues": "cyclic dialogue",
        "self_links": "self-link",
        "repeated_links": "repeated link",
    }
    parts = [counted(found[key], noun) for key, noun in nouns.items() if found[key]]
    if disputed := sum(VOTES in link.extra for d in dialogues for link in d.links):
        parts.append(f"{counted(disputed, 'link')} still to adjudicate")
    if labels := [f"{shown(label)} ({n})" for label, n in found["other_labels"].items()]:
        more = f" and {len(labels) - 8} more" if len(labels) > 8 else ""
        parts.append(f"labels outside SDRT's 16: {', '.join(labels[:8])}{more}")
    return "; ".join(parts)
