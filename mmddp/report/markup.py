"""Reports and their tables as Markdown, LaTeX and CSV."""

import csv
import io
import re

from mmddp.report.document import Cell, Report, Table
from mmddp.report.text import guard, one_line

_MARKDOWN = re.compile(r"[\\`*|<>\[~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "→": r"$\to$", "Δ": r"$\Delta$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # which a \\ or a rule before them would consume
)


def markdown(report: Report) -> str:
    blocks = [f"# {_plain(report.title)}", _plain(report.method)]
    for section in report.sections:
        blocks.append(f"## {_plain(section.title)}")
        blocks.append("\n".join(f"- {_plain(statement)}" for statement in section.statements))
        for table in section.tables:
            heading, *rows = [[_plain(text) for text in row] for row in table.texts()]
            rule = ["---" if i < table.labels else "---:" for i in range(len(heading))]
            lines = "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows])
            blocks += [f"**{_plain(table.title)}**", lines, _plain(table.note)]
        blocks += [f"![](plots/{chart.name}.svg)" for chart in section.charts]
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex(table: Table) -> str:
    """A float for `\\input`, which needs the booktabs and graphicx packages."""
    heading, *rows = [" & ".join(map(_tex, row)) + r" \\" for row in table.texts()]
    alignment = ("l" * table.labels).ljust(len(table.columns), "r")
    lines = [
        r"\begin{table*}",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        rf"\caption{{{_tex(f'{table.title}. {table.note}')}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def spreadsheet(table: Table) -> str:
    """CSV with unrounded numbers. A cell of several numbers gets a column for each."""
    out = io.StringIO()
    out.write("\ufeff")  # without this mark, Excel misreads UTF-8
    heading, widths = [], []
    for index, name in enumerate(table.columns):
        kinds = (getattr(row[index], "_fields", None) for row in table.rows)
        parts = next(filter(None, kinds), [""])
        heading += [guard(f"{name} {part}".strip()) for part in parts]
        widths.append(len(parts))
    writer = csv.writer(out)
    writer.writerow(heading)
    for row in table.rows:
        writer.writerow(v for cell, n in zip(row, widths, strict=True) for v in _values(cell, n))
    return out.getvalue()


def _values(cell: Cell, width: int) -> list[object]:
    if isinstance(cell, tuple):
        return list(cell)
    return [guard(cell) if isinstance(cell, str) else cell, *[None] * (width - 1)]


def _plain(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def _tex(text: str) -> str:
    return re.sub(r"(?<!\w)-(?=\d)", "$-$", one_line(text).translate(_LATEX))
