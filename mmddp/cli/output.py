"""Printing results."""

import json
from collections.abc import Iterable
from pathlib import Path

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from mmddp.console import log
from mmddp.report.document import Matrix, Report, Section, Table
from mmddp.report.scores import score_table
from mmddp.report.text import one_line
lazy from mmddp.report.folder import write_report
lazy from mmddp.training import Run


def present(report: Report, as_json: bool, folder: Path | None) -> None:
    """Print a report, and write it to the folder if there is one."""
    if as_json:
        print(json.dumps(report.results, indent=2))
    else:
        show_sections(report.sections)
    if folder:
        log.info(
            "The report is %s, with its tables and plots beside it.", write_report(report, folder)
        )


def show_sections(sections: Iterable[Section]) -> None:
    for section in sections:
        for table in section.tables:
            show_table(table)
        if section.statements:
            print(*map(one_line, section.statements), sep="\n", end="\n\n")


def show_table(table: Table) -> None:
    """A table is never squeezed to fit, since a number that is cut or folded misleads."""
    texts = table.texts()
    grid = Grid(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    if isinstance(table, Matrix):
        grid.padding = 0
    for index, heading in enumerate(texts[0]):
        grid.add_column(Text(heading), justify="left" if index < table.labels else "right")
    for row in texts[1:]:
        grid.add_row(*map(Text, row))
    width = sum(3 + max(map(cell_len, column)) for column in zip(*texts, strict=True))
    console = Console(width=width)
    console.print(Text(one_line(table.title), "bold"), soft_wrap=True)
    console.print(grid)
    print(one_line(table.note) + "\n" if table.note else "")


def show_run(run: Run) -> None:
    for split in ("dev", "test"):
        if split in run.metrics:
            show_table(score_table(run.metrics[split], split))
    for split, modalities in run.metrics["media"].items():
        for modality, clips in modalities.items():
            if clips["masked"]:
                print(f"{split}: {clips['masked']} {modality} clips masked, {clips['read']} read.")
    print(f"The model, predictions and logs are in {run.folder}")
