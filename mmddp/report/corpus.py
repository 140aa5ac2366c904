"""The report of `stats`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mmddp.evaluation.groups import DISTANCE_GROUPS, LENGTH_GROUPS
from mmddp.report.document import Bars, Cell, Report, Section, Share, Table

Result = Mapping[str, Any]


def corpus_report(total: Result, files: Mapping[str, Result]) -> Report:
    """From the results of `stats` for all the files together, and for each."""
    columns = {Path(path).name: result for path, result in files.items()}
    if len(columns) < len(files):  # only their folders tell them apart
        columns = dict(files)
    if len(files) > 1:
        columns["total"] = total

    def section(key: str, title: str, heading: str, order: Sequence[str], unit: str) -> Section:
        counts = {name: result[key] for name, result in columns.items()}
        return _distribution(
            key, title, heading, [g for g in order if g in total[key]], counts, unit
        )

    sections = [
        Section("Size", [_sizes(columns)]),
        section("speakers", "Number of known speakers", "Speakers", total["speakers"], "dialogues"),
        section("lengths", "Dialogue length", "Utterances", LENGTH_GROUPS, "dialogues"),
    ]
    if total["distances"]:
        sections.append(_distances(total["distances"]))
    if total["relations"]:
        sections.append(section("relations", "Relations", "Relation", total["relations"], "links"))
    if others := total["problems"]["other_labels"]:
        rows = [list(row) for row in others.items()]
        table = Table("other_labels", "Labels that are not SDRT's", ["Label", "Links"], rows)
        sections.append(Section("Other labels", [table]))
    method = "Links are counted as listed, except that distances count each linked pair once."
    return Report("Corpus analysis", method, sections, {**total, "files": files})


def _sizes(files: Mapping[str, Result]) -> Table:
    numbers = [result | result["problems"] for result in map(dict, files.values())]
    rows: list[list[Cell]] = [
        [key.replace("_", " ").capitalize(), *(each[key] for each in numbers)]
        for key, value in numbers[0].items()
        if isinstance(value, int | float)
    ]
    return Table("size", "Size and problems", ["", *files], rows)


def _distribution(
    name: str,
    title: str,
    heading: str,
    groups: Sequence[str],
    counts: Mapping[str, Mapping[str, int]],
    unit: str,
) -> Section:
    """The count and percentage of each group, for each of the `counts`."""
    totals = {column: max(sum(found.values()), 1) for column, found in counts.items()}
    shares = {
        column: [Share(100 * found.get(g, 0) / totals[column], found.get(g, 0)) for g in groups]
        for column, found in counts.items()
    }
    rows = list(zip(groups, *shares.values(), strict=True))
    table = Table(name, f"{title}, in {unit}", [heading, *counts], rows)
    return Section(title, [table], [Bars(name, title, f"% of {unit}", groups, shares)])


def _distances(by_speakers: Mapping[str, Mapping[str, int]]) -> Section:
    overall = {g: sum(found.get(g, 0) for found in by_speakers.values()) for g in DISTANCE_GROUPS}
    counts = {f"{group} speakers": found for group, found in by_speakers.items()}
    if len(counts) > 1:
        counts["all"] = overall
    groups = [group for group, count in overall.items() if count]
    return _distribution(
        "distances", "Link distance by speakers", "Distance", groups, counts, "links"
    )
