"""Writing a report in every format."""

import json
from base64 import b64encode
from pathlib import Path

from mmddp.errors import InputError
from mmddp.files import write_bytes, write_text
from mmddp.report.document import Bars, Matrix, Report
from mmddp.report.markup import latex, markdown, spreadsheet
from mmddp.report.pages import fill
lazy from mmddp.report.plots import render

PAGE = "report.html"

_MARK = ".mmddp-report"  # lists the files of the report that is here


def check_folder(folder: Path) -> None:
    """Refuse a folder in which a report would replace somebody else's files."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file. Name a folder for the report.")
    for name in (PAGE, "report.md", "results.json", "tables", "plots"):
        if (folder / name).exists() and not (folder / _MARK).exists():
            raise InputError(f"{folder}: has a {name} of its own. Name another folder.")


def write_report(report: Report, folder: Path) -> Path:
    """Write the report over any earlier one, and return the path of its page."""
    check_folder(folder)
    tables = [table for section in report.sections for table in section.tables]
    charts: list[Bars | Matrix] = [table for table in tables if isinstance(table, Matrix)]
    charts += [chart for section in report.sections for chart in section.charts]
    plots = {chart.name: render(chart) for chart in charts}
    images = {name: b64encode(files["svg"]).decode() for name, files in plots.items()}
    pictures = {f"plots/{n}.{k}": data for n, files in plots.items() for k, data in files.items()}
    texts = {
        **{f"tables/{table.name}.csv": spreadsheet(table) for table in tables},
        **{f"tables/{table.name}.tex": latex(table) for table in tables},
        "results.json": json.dumps(report.results, indent=2, ensure_ascii=False) + "\n",
        "report.md": markdown(report),
        PAGE: fill("report.html", report=report, images=images),
    }

    # A table left from an earlier report would pass for part of this one.
    earlier = (folder / _MARK).read_text("utf-8").split() if (folder / _MARK).exists() else []
    for path in [*folder.glob("tables/*"), *folder.glob("plots/*")]:
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    write_text(folder / _MARK, "\n".join([*pictures, *texts]))
    for name, data in pictures.items():
        write_bytes(folder / name, data)
    for name, text in texts.items():
        write_text(folder / name, text)
    return folder / PAGE
