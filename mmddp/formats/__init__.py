"""Reading and writing dialogues. The file's extension chooses the format."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from mmddp.console import counted, log
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError, located, shown
from mmddp.evaluation import problems
from mmddp.evaluation.scores import check_alignment
from mmddp.files import StrPath, read_text, write_text

__all__ = ["find_writer", "read", "shows_gold", "write"]

Writer = Callable[..., str]
"""From dialogues, and the folder that media paths are relative to, to a file's text."""

# Named rather than imported, so that a command loads only the formats it uses.
_READERS = {
    ".json": "dialogue_json.loads",
    ".jsonl": "dialogue_json.loads",
    ".csv": "table.loads",
    ".tsv": "table.loads",
}
_WRITERS = {
    ".json": "dialogue_json.dumps",
    ".jsonl": "dialogue_json.dumps_lines",
    ".csv": "table_export.dumps_csv",
    ".tsv": "table_export.dumps_tsv",
    ".html": "html.dumps",
    ".graphml": "graphml.dumps",
    ".dot": "dot.dumps",
    ".svg": "svg.dumps",
}


def read(path: StrPath) -> list[Dialogue]:
    """The dialogues in a file. Cycles, self-links and unusual labels are kept, and logged."""
    path = Path(path).expanduser()
    with located(path), _collector_paused():
        loads = _find(_READERS, path, "read")
        dialogues: list[Dialogue] = loads(read_text(path), path.parent.resolve())
        if not dialogues:
            raise InputError("holds no dialogues.")
    if oddities := _describe_problems(dialogues):
        log.warning("%s: %s", path, oddities)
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
    module, function = functions[path.suffix.lower()].split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)


def _describe_problems(dialogues: Sequence[Dialogue]) -> str:
    found = problems(dialogues)
    nouns = {
        "cyclic_dialogues": "cyclic dialogue",
        "self_links": "self-link",
        "repeated_links": "repeated link",
    }
    parts = [counted(found[key], noun) for key, noun in nouns.items() if found[key]]
    if labels := [f"{shown(label)} ({n})" for label, n in found["other_labels"].items()]:
        more = f" and {len(labels) - 8} more" if len(labels) > 8 else ""
        parts.append(f"labels outside SDRT's 16: {', '.join(labels[:8])}{more}")
    return "; ".join(parts)
