from pathlib import Path
from typing import Annotated

import typer

from mmddp.cli.common import First, Only, check_output, collect_garbage_rarely, read_selection


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A .json, .jsonl, .csv or .tsv file.")
    ],
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="One of those, or .graphml, .dot or .svg.")
    ],
    only: Only = None,
    first: First = None,
) -> None:
    """Convert between formats, chosen by extension."""
    from mmddp.formats import write

    collect_garbage_rarely()
    check_output(source, output)
    write(read_selection(source, only, first), output)
