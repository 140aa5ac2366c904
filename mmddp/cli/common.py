"""Options and output that several commands share."""

import gc
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mmddp.errors import InputError, unknown

if TYPE_CHECKING:
    from mmddp.dialogue import Dialogue
    from mmddp.training import Run

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
Only = Annotated[
    list[str] | None,
    typer.Option("--dialogue", metavar="ID", help="Take only this dialogue. Can be repeated."),
]
First = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Take only the first N utterances of each dialogue."),
]


def collect_garbage_rarely() -> None:
    """For commands that only hold records, among which collecting takes a third of the time."""
    gc.set_threshold(100_000)


def read_selection(path: Path, only: Sequence[str] | None, first: int | None) -> "list[Dialogue]":
    from dataclasses import replace

    from mmddp.formats import read

    dialogues = read(path)
    if only:
        # A dialogue without an id goes by its position, which it must keep once it is alone.
        named = [replace(d, id=i) if d.id is None else d for i, d in enumerate(dialogues)]
        names = list(dict.fromkeys(str(dialogue.id) for dialogue in named))
        for name in only:
            if name not in names:
                raise InputError(f"{path}: {unknown('dialogue', name, names)}")
        dialogues = [dialogue for dialogue in named if str(dialogue.id) in only]
    return [dialogue.first(first) for dialogue in dialogues] if first else dialogues


def check_output(source: Path, output: Path) -> None:
    """Refuse an output that cannot be written, before the work rather than after it."""
    from mmddp.formats import find_writer

    find_writer(output)
    if output.exists() and source.exists() and output.samefile(source):
        raise InputError(f"{output}: is the input, which would be lost. Choose another name.")


def is_first_process() -> bool:
    """Of several processes that run one command, only the first prints and writes."""
    return all(os.environ.get(name, "0") == "0" for name in ("RANK", "LOCAL_RANK", "SLURM_PROCID"))


def show(*tables: Any) -> None:
    from rich.console import Console

    console = Console()
    for table in tables:
        console.print(table)
        console.print()


def show_json(result: object) -> None:
    print(json.dumps(result, indent=2))


def show_run(run: "Run") -> None:
    from mmddp.report.tables import score_table

    show(*(score_table(run.metrics[s], s) for s in ("dev", "test") if s in run.metrics))
    for split, modalities in run.metrics["media"].items():
        for modality, clips in modalities.items():
            if clips["masked"]:
                print(f"{split}: {clips['masked']} {modality} clips masked, {clips['read']} read.")
    print(f"The model, predictions and logs are in {run.folder}")
