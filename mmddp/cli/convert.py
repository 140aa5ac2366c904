from pathlib import Path
from typing import Annotated

import typer

from mmddp.cli.options import First, Media, Only
from mmddp.errors import InputError


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A .json, .jsonl, .csv or .tsv file.")
    ],
    output: Annotated[
        Path | None,
        typer.Argument(metavar="OUT", help="One of those, or .html, .svg, .graphml or .dot."),
    ] = None,
    named: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Another way to give OUT.")
    ] = None,
    gold: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For .html: labelled dialogues to show beside IN."),
    ] = None,
    media: Media = None,
    only: Only = None,
    first: First = None,
) -> None:
    """Convert between formats, chosen by extension."""
    from mmddp.cli.inputs import check_output, read_selection
    from mmddp.formats import write
    from mmddp.media.clips import attach_media

    target = output or named
    if target is None or (output and named):
        raise InputError("give one file to write, as OUT or with -o.")
    check_output(source, target)
    dialogues = attach_media(read_selection(source, only, first), media)
    write(dialogues, target, gold=read_selection(gold, only, first) if gold else None)
