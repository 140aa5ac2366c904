import re
from pathlib import Path
from typing import Annotated

import typer

import mmddp
from mmddp.cli.options import Columns, Files
from mmddp.errors import InputError, located, shown
lazy from mmddp.cli.inputs import named_columns
lazy from mmddp.console import counted
lazy from mmddp.dialogue import mark_partial, with_ids


def split(
    files: Files,
    to: Annotated[
        Path, typer.Option("--to", "--output", "-o", metavar="DIR", help="Where the files go.")
    ],
    ratios: Annotated[
        str | None,
        typer.Option(metavar="A,B,C", help="Shares of train, dev and test. [default: 80,10,10]"),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="K", help="Make K folds, each a folder, instead.")
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="Keep together dialogues that agree on a key or column, `media`, or `id:REGEX`. "
            "Can be repeated.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the shuffle.")] = 0,
    column: Columns = None,
) -> None:
    """Divide dialogues into train, dev and test, or into folds."""
    if ratios and folds is not None:
        raise InputError("--ratios and --folds are two ways to split. Give one of them.")
    try:
        shares = [float(share) for share in re.findall(r"[^,/:%\s]+", ratios or "80,10,10")]
    except ValueError:
        raise InputError(f"--ratios is {shown(ratios)}. Give numbers, as in 80,10,10.") from None
    each = (mmddp.read(path, columns=named_columns(column)) for path in files)
    dialogues = [d for found in each for d in with_ids(mark_partial(found))]
    with located(", ".join(map(str, files))):
        if folds is None:
            splits = {to: mmddp.split(dialogues, shares, seed=seed, group=group or ())}
        else:
            made = mmddp.folds(dialogues, folds, seed=seed, group=group or ())
            splits = {to / f"fold-{number}": parts for number, parts in enumerate(made)}
    # A part left from another split would overlap the new ones.
    for name in ("train.json*", "dev.json*", "test.json*", "fold-*"):
        for path in to.glob(name):
            raise InputError(f"{path}: already exists. Name another folder, or delete the split.")
    for folder, parts in splits.items():
        for name, part in parts.items():
            mmddp.write(part, folder / f"{name}.jsonl")
            print(f"{folder / name}.jsonl: {counted(len(part), 'dialogue')}")
