"""An ablation's results in words."""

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
    """What should worry the reader comes first."""
    rows = results["rows"]
    controls = [(row, modality) for row in rows for modality in row["modalities"]]
    statements = [
        f"{failure['system']}, seed {failure['seed']} failed and is left out: {failure['reason']}"
        for failure in results["failures"]
    ]
    statements += [_use(row, m) for row, m in controls if not row["shuffled"][m]["used"]]
    statements += [_difference(row) for row in rows if row["against"]]
    statements += [_use(row, m) for row, m in controls if row["shuffled"][m]["used"]]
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
    statement = f"The {_model(row['name'])} is {verdict(one)} the {_model(row['against'])}"
    statement += f" on {first} ({one.difference:+.2f})"
    for name, change in others:
        statement += " and" if verdict(change) == verdict(one) else f", and {verdict(change)} it"
        statement += f" on {name} ({change.difference:+.2f})"
    return statement + "."


def _use(row: Result, modality: str) -> str:
    control = row["shuffled"][modality]
    used = {what for what, other in row["shuffled"].items() if other["used"]}
    intervals = _intervals(control["change"]).items()
    effect = " and ".join(f"{name} by {change.difference:+.2f}" for name, change in intervals)
    if control["unchanged"]:
        claim, effect = f"is not using {modality}", "no prediction"
    elif control["used"]:
        claim = f"uses {modality}"
    elif control["used"] is None:
        claim = f"is scored on too few dialogues to tell whether it uses {modality}"
    elif modality != "text" and used - {"text"} == {"audio+video"}:
        claim = f"needs audio or video, but can do without {modality} alone"
    else:
        claim = f"is not using {modality} to any measurable benefit"
    return f"The {_model(row['name'])} {claim}: shuffling it changes {effect}."


def _model(name: str) -> str:
    modalities, comma, settings = name.partition(",")
    kind = "no-modality" if modalities == "none" else modalities
    return f"{kind} model" + f" with {settings}" * bool(comma)


def _intervals(change: Result) -> dict[str, Interval]:
    return {name: Interval.of(change[key]) for key, name in NAMES.items() if change[key]}
