from pathlib import Path
from typing import Annotated

import typer

import mmddp
from mmddp.cli.options import AsJson, Columns
from mmddp.errors import InputError
lazy from mmddp.cli.inputs import check_output, named_columns
lazy from mmddp.cli.output import present
lazy from mmddp.report.agreement import agreement_report


def agree(
    files: Annotated[
        list[Path], typer.Argument(metavar="A B [C]...", help="One file for each annotator.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="Write all their links, with the disputed ones marked. Use .html to adjudicate.",
        ),
    ] = None,
    column: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Measure agreement between annotators, and list where they differ."""
    if output:
        check_output(files, output)
    names = [path.stem for path in files]
    if len(set(names)) < len(names):
        names = [f"{number}:{path}" for number, path in enumerate(files, start=1)]
    annotations = {}
    for name, path in zip(names, files, strict=True):
        annotations[name] = mmddp.read(path, columns=named_columns(column))
        if not any(dialogue.links for dialogue in annotations[name]):
            raise InputError(f"{path}: has no links. Give each annotator's labelled file.")
    result = mmddp.agree(annotations)
    if output:
        mmddp.write(mmddp.merge(annotations), output)
    present(agreement_report(result), as_json, None)
