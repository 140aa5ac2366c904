from pathlib import Path
from typing import Annotated

import typer

import mmddp


def fetch(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS", help="stac, molweni, msdc or moddp.")],
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the files go. [default: data/CORPUS]")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A folder on a server with the same files.")
    ] = None,
) -> None:
    """Download a public corpus, pinned and checksummed."""
    mmddp.fetch(corpus, to, mirror)
