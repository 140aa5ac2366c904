"""The parts of a report, apart from the format that they are written in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mmddp.report.text import one_line

MOST_CATEGORIES = 40
"""A plot or matrix shows no more than these. The JSON has them all."""


class Spread(NamedTuple):
    mean: float
    sd: float | None

    def __str__(self) -> str:
        return f"{self.mean:.2f}" + ("" if self.sd is None else f" ± {self.sd:.2f}")


class Interval(NamedTuple):
    difference: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> Interval:
        return cls(*(result[name] for name in cls._fields))

    @property
    def significant(self) -> bool:
        return self.low is not None and self.high is not None and self.low * self.high > 0

    def __str__(self) -> str:
        bounds = "" if self.low is None else f" [{self.low:+.2f}, {self.high:+.2f}]"
        return f"{self.difference:+.2f}{bounds}" + "*" * self.significant


class Shift(NamedTuple):
    value: float
    change: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.change:+.1f})"


class Share(NamedTuple):
    percent: float
    number: int

    def __str__(self) -> str:
        return f"{self.number:,} ({self.percent:.1f}%)"


Cell = str | int | float | Spread | Interval | Shift | Share | None


def cell_text(cell: Cell, decimals: int = 2) -> str:
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:.{decimals}f}"
    return "-" if cell is None else one_line(str(cell))


@dataclass(frozen=True)
class Table:
    """`name` is the stem of its file. The first `labels` columns hold words, not numbers."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    labels: int = 1
    decimals: int = 2

    def texts(self) -> list[list[str]]:
        """The heading, then the rows."""
        return [[cell_text(c, self.decimals) for c in row] for row in [self.columns, *self.rows]]


class Matrix(Table):
    """A table whose columns start with the labels of its rows. It is plotted as a heat map."""

    def texts(self) -> list[list[str]]:
        """Numbers stand for those labels in the heading, or it would fit no page."""
        heading, *rows = super().texts()
        for number, row in enumerate(rows, start=1):
            heading[number], row[0] = str(number), f"{number} {row[0]}"
        return [heading, *rows]


@dataclass(frozen=True)
class Bars:
    """A bar for each series in each category. A Spread or an Interval also gets whiskers."""

    name: str
    title: str
    axis: str
    categories: Sequence[str]
    series: Mapping[str, Sequence[Cell]]


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table] = ()
    charts: Sequence[Bars] = ()
    statements: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    """`results` is what the sections were made from, and is written as JSON."""

    title: str
    method: str
    sections: Sequence[Section]
    results: Mapping[str, Any] = field(default_factory=dict)
