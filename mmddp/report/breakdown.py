"""The sections that show where the errors of one or more systems are."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from mmddp.evaluation.breakdown import MISSED
from mmddp.evaluation.groups import DISTANCE_GROUPS
from mmddp.report.document import MOST_CATEGORIES, Bars, Cell, Matrix, Section, Shift, Table
from mmddp.report.text import file_stem

Systems = Mapping[str, Mapping[str, Any]]
"""Each system's breakdown, by its name."""

NAMES = {"link": "Link", "link_rel": "Link&Rel"}

_GROUPINGS = {
    "by_speakers": ("Speakers", "number of speakers"),
    "by_distance": ("Distance", "link distance"),
    "by_length": ("Utterances", "dialogue length"),
    "by_type": ("Type", "relation type"),
    "by_genre": ("Genre", "genre"),
}
_COMMONEST = 10


def measure_name(result: Mapping[str, Any]) -> str:
    return "Recall" if result["partial"] else "F1"


def breakdown_sections(systems: Systems, result: Mapping[str, Any], first: str) -> list[Section]:
    """`result` describes the scoring, and errors are compared with those of the system `first`."""
    measure = measure_name(result)
    sections = [
        _by_group(systems, grouping, measure)
        for grouping in _GROUPINGS
        if grouping in systems[first]
    ]
    if systems[first]["confusion"]:
        if len(systems) > 1:  # one system's relations are shown in full with its scores
            sections.append(_by_relation(systems, measure))
        matrices = [_confusion(name, own, len(systems) > 1) for name, own in systems.items()]
        sections += [*_errors(systems, first), Section("Confusion matrices", matrices)]
    return sections


def _by_group(systems: Systems, grouping: str, measure: str) -> Section:
    heading, subject = _GROUPINGS[grouping]
    gold = {g: s["gold"] for own in systems.values() for g, s in own[grouping].items()}
    groups = [g for g in DISTANCE_GROUPS if g in gold] if grouping == "by_distance" else list(gold)
    rows: list[list[Cell]] = []
    charts = []
    for key, name in NAMES.items():
        series = {
            system: [own[grouping].get(g, {}).get(key, {}).get(measure.lower()) for g in groups]
            for system, own in systems.items()
        }
        if any(value is not None for values in series.values() for value in values):
            across = zip(groups, *series.values(), strict=True)
            rows += [[name, group, gold[group], *values] for group, *values in across]
            title = f"{name} by {subject}"
            charts.append(Bars(f"{key}_{grouping}", title, f"{name} {measure}", groups, series))
    columns = ["Score", heading, "Gold arcs", *systems]
    table = Table(grouping, f"{measure} by {subject}", columns, rows, labels=2)
    return Section(f"By {subject}", [table], charts)


def _by_relation(systems: Systems, measure: str) -> Section:
    scores = next(iter(systems.values()))["relations"]
    gold = {label: score["gold"] for label, score in scores.items() if score["gold"]}
    series = {
        system: [own["relations"][label][measure.lower()] for label in gold]
        for system, own in systems.items()
    }
    rows = [list(row) for row in zip(gold, gold.values(), *series.values(), strict=True)]
    title = f"Link&Rel {measure} by relation"
    table = Table("by_relation", title, ["Relation", "Gold links", *systems], rows)
    return Section(
        "By relation", [table], [Bars("by_relation", title, measure, list(gold), series)]
    )


def _errors(systems: Systems, first: str) -> list[Section]:
    errors = {
        system: {f"{e['gold']} → {e['predicted']}": e for e in own["errors"]}
        for system, own in systems.items()
    }
    origins = {name: e["gold"] for s in (first, *systems) for name, e in errors[s].items()}
    if not (names := list(origins)[:_COMMONEST]):
        return []

    def value(system: str, name: str, field: str) -> float | None:
        if name in errors[system]:
            found: float = errors[system][name][field]
            return found
        linked = systems[system]["confusion"][origins[name]].keys() - {MISSED}
        return 0 if linked or field == "count" else None  # there is no share of no links

    def cell(system: str, name: str, field: str) -> Cell:
        own, base = value(system, name, field), value(first, name, field)
        return own if system == first or own is None or base is None else Shift(own, own - base)

    def series(field: str) -> dict[str, list[Cell]]:
        return {system: [cell(system, name, field) for name in names] for system in systems}

    def table(name: str, title: str, field: str, note: str) -> Table:
        rows = [list(row) for row in zip(names, *series(field).values(), strict=True)]
        note += f" In parentheses, the change from {first}." * (len(systems) > 1)
        return Table(name, title, ["Error", *systems], rows, note, decimals=1)

    title = "The commonest label errors"
    tables = [
        table("errors", title, "count", "X → Y is a correct link of relation X, labelled Y."),
        table(
            "error_shares",
            "The same, as a percentage of the correct links of relation X",
            "share",
            "A system that finds more links has more to mislabel, which this allows for.",
        ),
    ]
    return [
        Section("Label errors", tables, [Bars("errors", title, "Links", names, series("count"))])
    ]


def _confusion(system: str, own: Mapping[str, Any], several: bool) -> Matrix:
    rows = dict(islice(own["confusion"].items(), MOST_CATEGORIES))
    predicted = (label for row in rows.values() for label in row if label != MISSED)
    columns = [*islice(dict.fromkeys([*rows, *predicted]), MOST_CATEGORIES), MISSED]
    return Matrix(
        "confusion" + f"_{file_stem(system)}" * several,
        f"Confusion matrix of {system}",
        ["Gold", *columns],
        [[label, *(row.get(column, 0) for column in columns)] for label, row in rows.items()],
        "Rows are gold relations, and columns are what was predicted for the same pair.",
        decimals=1,
    )
