from pathlib import Path
from typing import Annotated

import typer

from mmddp.cli.options import Cdus, Columns, First, Media, Only, SplitAt
from mmddp.errors import InputError
lazy from mmddp.cli.inputs import Selection, check_output
lazy from mmddp.formats import write
lazy from mmddp.media.checking import check_spans


def convert(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="IN OUT",
            help="A file or folder to read, and a file to write: .json, .jsonl, .csv, .tsv, .html, "
            ".svg, .graphml, .dot or .rels.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="Give OUT here to read several INs."),
    ] = None,
    gold: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For .html: labelled dialogues to show beside IN."),
    ] = None,
    media: Media = None,
    column: Columns = None,
    split_at: SplitAt = None,
    cdus: Cdus = "head",
    only: Only = None,
    first: First = None,
) -> None:
    """Convert between formats, chosen by extension."""
    if output is None:
        if len(files) != 2:  # or `convert *.json` would write over the last of them
            raise InputError("give one file to write, as OUT after one IN, or with -o.")
        *files, output = files
    check_output(files, output)
    selection = Selection(column, split_at, media, only, first, cdus)
    dialogues = selection.read(files)
    if media and output.suffix.lower() == ".html":
        check_spans(dialogues, "Give the right recording.")
    write(dialogues, output, gold=selection.read([gold]) if gold else None)
