"""The report of `ablate`."""

from collections.abc import Iterator, Sequence

from mmddp.console import counted
from mmddp.report.breakdown import NAMES, breakdown_sections, measure_name
from mmddp.report.document import Bars, Cell, Interval, Report, Section, Spread, Table
from mmddp.report.scores import Result, interval_note, method

_BASELINES = {
    "attach_to_previous": "attach-to-previous",
    "attach_to_last_other_speaker": "attach-to-last-other-speaker",
}


def ablation_report(results: Result) -> Report:
    rows = results["rows"]
    sections = [Section("Findings", statements=results["findings"]), _scores(results)]
    controls = [
        ([row["name"], what], control["change"], control)
        for row in rows
        for what, control in row["shuffled"].items()
    ]
    if controls:
        title = "The effect of shuffling a modality between utterances"
        sections.append(_changes("controls", title, ["System", "Shuffled"], controls, results))
    if steps := [([s["system"], s["against"]], s["change"], None) for s in results["steps"]]:
        title = "What each modality or setting adds"
        sections.append(_changes("steps", title, ["System", "Against"], steps, results))
    systems = {row["name"]: row for row in rows}
    sections += breakdown_sections(systems, results, rows[0]["against"] or rows[0]["name"])
    sections.append(_runs(results))
    description = (
        f"Scores on the {results['split']} split, with each model chosen on dev. {method(results)} "
        f"Seeds: {', '.join(map(str, results['seeds']))}. Breakdowns pool the seeds."
    )
    return Report(f"Ablation of {results['name']}", description, sections, results)


def _scores(results: Result) -> Section:
    rows, names, measure = results["rows"], _names(results), measure_name(results)
    references = {row["against"] for row in rows} - {None}
    against = ["Against"] * (len(references) > 1)
    compared = [f"Δ {name}" for name in names.values()] if references else []
    cells: list[list[Cell]] = [
        [
            row["name"],
            *[row["against"]] * len(against),
            len(row["seeds"]),
            *_spreads(row, results),
            *_intervals(row["change"], results)[: len(compared)],
        ]
        for row in rows
    ]
    baselines: dict[tuple[float, ...], str] = {}  # without speakers, the two are one
    for key, name in _BASELINES.items():
        baselines.setdefault(tuple(results[key][s][results["measure"]] for s in names), name)
    for scores, name in baselines.items():
        cells.append([name, *[None] * (len(against) + 1), *scores, *[None] * len(compared)])
    note = "Mean ± standard deviation over seeds."
    if references:
        versus = "the system under Against" if against else next(iter(references))
        note += f" Δ is the difference from {versus}. {interval_note(results)}"
    title = (
        f"{measure} on {counted(results['dialogues'], results['split'] + ' dialogue')} "
        f"(protocol {results['protocol']})"
    )
    columns = ["System", *against, "Runs", *names.values(), *compared]
    table = Table("scores", title, columns, cells, note, labels=1 + len(against))

    spreads = _series(results, [_spreads(row, results) for row in rows])
    axis = f"{measure}, ± standard deviation over seeds"
    charts = [Bars("scores", "Scores", axis, [row["name"] for row in rows], spreads)]
    if others := [row for row in rows if row["against"]]:
        labels = [[row["name"], row["against"]] for row in others]
        changes = [row["change"] for row in others]
        charts.append(_change_chart("differences", "Differences", labels, " - ", changes, results))
    return Section("Scores", [table], charts)


def _changes(
    name: str,
    title: str,
    headings: list[str],
    items: Sequence[tuple[list[str], Result, Result | None]],
    results: Result,
) -> Section:
    """Each item has its labels, its change and perhaps its scores."""
    names = list(_names(results).values())
    rows = [
        [*labels, *(_spreads(scores, results) if scores else []), *_intervals(change, results)]
        for labels, change, scores in items
    ]
    labels, changes, scores = zip(*items, strict=True)
    columns = [*headings, *(names if scores[0] else []), *(f"Δ {name}" for name in names)]
    table = Table(name, title, columns, rows, interval_note(results), labels=2)
    chart = _change_chart(name, title, labels, ": " if scores[0] else " - ", changes, results)
    return Section(name.capitalize(), [table], [chart])


def _change_chart(
    name: str,
    title: str,
    labels: Sequence[list[str]],
    joint: str,
    changes: Sequence[Result],
    results: Result,
) -> Bars:
    series = _series(results, [_intervals(change, results) for change in changes])
    axis = f"Change in {measure_name(results)}, with 95% interval"
    return Bars(name, title, axis, [joint.join(parts) for parts in labels], series)


def _runs(results: Result) -> Section:
    def rows() -> Iterator[list[Cell]]:
        for row in results["rows"]:
            scores = (row[key]["runs"] for key in _names(results))
            for folder, seed, *values in zip(row["folders"], row["seeds"], *scores, strict=True):
                yield [row["name"], folder, str(seed), *values]

    columns = ["System", "Folder", "Seed", *_names(results).values()]
    return Section("Runs", [Table("runs", "Each run", columns, list(rows()), labels=2)])


def _names(results: Result) -> dict[str, str]:
    """The scores that the gold supports."""
    return {key: name for key, name in NAMES.items() if results["rows"][0][key]}


def _spreads(scores: Result, results: Result) -> list[Cell]:
    return [Spread(scores[key]["mean"], scores[key]["sd"]) for key in _names(results)]


def _intervals(change: Result | None, results: Result) -> list[Cell]:
    return [Interval.of(change[key]) if change else None for key in _names(results)]


def _series(results: Result, rows: Sequence[Sequence[Cell]]) -> dict[str, Sequence[Cell]]:
    return dict(zip(_names(results).values(), zip(*rows, strict=True), strict=True))
