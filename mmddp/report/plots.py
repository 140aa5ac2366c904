"""Charts as SVG and PDF, with matplotlib."""

import io
import warnings

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from mmddp.report.document import MOST_CATEGORIES, Bars, Cell, Interval, Matrix, Spread
from mmddp.report.text import one_line

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#777777"]
_HATCHES = ["", "///", "...", "xxx"]
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # a $ in a label is a dollar
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "mmddp",
    "pdf.fonttype": 42,  # which publishers ask for
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}


def render(chart: Bars | Matrix) -> dict[str, bytes]:
    """The chart's files by extension. The same chart gives the same bytes."""
    files = {}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # SVG leaves fonts to its reader
        figure = _bars(chart) if isinstance(chart, Bars) else _heat_map(chart)
        figure.axes[0].set_title(_short(chart.title, 80), loc="left", fontweight="bold")
        box = figure.get_tightbbox().padded(0.08)  # once, as a layout costs as much as a drawing
        for kind, metadata in _UNDATED.items():
            figure.savefig(file := io.BytesIO(), format=kind, metadata=metadata, bbox_inches=box)
            files[kind] = file.getvalue()
    return files


def _bars(chart: Bars) -> Figure:
    categories, count = (
        [_short(name) for name in chart.categories[:MOST_CATEGORIES]],
        len(chart.series),
    )
    places, thickness = np.arange(len(categories)), 0.8 / count
    figure = Figure((5.2, 0.5 + len(categories) * min(0.14 + 0.09 * count, 1.5)))
    axes, handles = figure.subplots(), []
    for number, cells in enumerate(chart.series.values()):
        value, low, high = np.array([_extent(cell) for cell in cells[:MOST_CATEGORIES]], float).T
        middles = places - 0.4 + (number + 0.5) * thickness
        look = _COLOURS[number % len(_COLOURS)], _HATCHES[number // len(_COLOURS) % len(_HATCHES)]
        handles.append(axes.barh(middles, value, thickness, color=look[0], hatch=look[1]))
        axes.hlines(middles, low, high, "black", linewidth=1)
    axes.set_yticks(places, categories)
    axes.set(xlabel=chart.axis, ylim=(len(categories) - 0.4, -0.6))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.grid(axis="x", color="#e5e5e5")
    if count > 1:
        names = [_short(name) for name in chart.series]
        axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def _heat_map(matrix: Matrix) -> Figure:
    """Each cell is shaded by its share of its row."""
    counts = np.array([row[1:] for row in matrix.rows], float)
    shares = counts / counts.sum(1, keepdims=True).clip(min=1e-9)
    height, width = shares.shape
    figure = Figure((1 + 0.32 * width, 0.6 + 0.28 * height))
    axes = figure.subplots()
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in zip(*np.nonzero(shares), strict=True):
        count, ink = counts[row, column], "white" if shares[row, column] > 0.55 else "black"
        text = f"{count:.0f}" if count >= 1 else f"{count:.1f}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=7, color=ink)
    names = [_short(name) for name in matrix.columns[1:]]
    axes.set_xticks(np.arange(width) + 0.5, names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(height) + 0.5, names[:height])
    axes.set(xlabel="Predicted", ylabel="Gold", ylim=(height, 0))
    return figure


def _extent(cell: Cell) -> tuple[object, object, object]:
    """A bar's length, and the ends of its whisker."""
    if isinstance(cell, Spread) and cell.sd is not None:
        return cell.mean, cell.mean - cell.sd, cell.mean + cell.sd
    if isinstance(cell, Interval):
        return cell
    return cell[0] if isinstance(cell, tuple) else cell, None, None


def _short(text: str, most: int = 48) -> str:
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
