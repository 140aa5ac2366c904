from pathlib import Path
from typing import Annotated

import typer
lazy from rich.console import Console

lazy from mmddp.cli.output import show_run
lazy from mmddp.demo import run_demo
lazy from mmddp.report.terminal import graph_lines


def demo(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="[default: under lightning_logs]"),
    ] = None,
) -> None:
    """Train, score and export on a small synthetic corpus."""
    run, graphs, files = run_demo(output)
    Console(soft_wrap=True).print(*graph_lines(graphs[0], 0), sep="\n", end="\n\n")
    show_run(run)
    print("The test graphs are in", ", ".join(str(file.relative_to(run.folder)) for file in files))
    print("This corpus is synthetic and model-labelled: its scores show only that the job runs.")
