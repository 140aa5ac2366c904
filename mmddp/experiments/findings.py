"""An ablation's results in words."""

from collections.abc import Iterator

from mmddp.report.breakdown import NAMES
from mmddp.report.document import Interval
from mmddp.report.scores import Result, verdict


def shows_use(change: Result) -> bool | None:
    """Whether shuffling significantly lowered either score, or None without intervals."""
    intervals = _intervals(change).values()
    if any(interval.low is None for interval in intervals):
        return None
    return any(interval.significant and interval.difference < 0 for interval in intervals)


def findings(results: Result) -> list[str]:
    rows = results["rows"]
    statements = [
        f"{failure['system']}, seed {failure['seed']} failed and is left out: {failure['reason']}"
        for failure in results["failures"]
    ]
    statements += [_difference(row) for row in rows if row["against"]]
    statements += [statement for row in rows for statement in _uses(row)]
    if all(row["modalities"] for row in rows) and any("text" not in r["modalities"] for r in rows):
        statements.append(
            "Rows without text still know distances and speakers. Add the subset `none` to see "
            "how much of their score comes from those."
        )
    if len(results["seeds"]) == 1:
        statements.append("With one seed, a difference may be luck in training. Add seeds.")
    return statements


def _difference(row: Result) -> str:
    (first, one), *others = _intervals(row["change"]).items()
    statement = f"{row['name']} is {verdict(one)} {row['against']} on {first} ({_points(one)})"
    for name, change in others:
        same = verdict(change) == verdict(one)
        statement += f" and{'' if same else f' {verdict(change)} it'} on {name} ({_points(change)})"
    return statement + "."


def _uses(row: Result) -> Iterator[str]:
    controls = row["shuffled"]
    jointly = controls.get("audio+video", {}).get("used")
    for modality in row["modalities"]:
        control, name = controls[modality], row["name"]
        intervals = _intervals(control["change"]).items()
        effect = " and ".join(f"{score} by {_points(change)}" for score, change in intervals)
        effect = f"shuffling it changes {'no prediction' if control['unchanged'] else effect}"
        if control["used"]:
            yield f"{name} uses {modality}: {effect}."
        elif control["used"] is None:
            yield f"There are too few dialogues to tell whether {name} uses {modality}: {effect}."
        elif control["unchanged"]:
            yield f"{name} is not using {modality}: {effect}."
        elif (
            jointly
            and modality != "text"
            and not any(controls[m]["used"] for m in ("audio", "video"))
        ):
            yield f"{name} needs audio or video, but can do without {modality} alone: {effect}."
        else:
            yield f"{name} is not using {modality} to any measurable benefit: {effect}."


def _intervals(change: Result) -> dict[str, Interval]:
    return {name: Interval.of(change[key]) for key, name in NAMES.items() if change[key]}


def _points(change: Interval) -> str:
    return f"{change.difference:+.2f}"
