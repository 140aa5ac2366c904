"""The reports of `evaluate` and `compare`."""

from collections.abc import Mapping
from typing import Any

from mmddp.console import counted
from mmddp.report.breakdown import NAMES, breakdown_sections, measure_name
from mmddp.report.document import Cell, Interval, Report, Section, Table

Result = Mapping[str, Any]

_MEASURES = ("precision", "recall", "f1")


def brief(scores: Result) -> str:
    """Link and Link&Rel in a few words, as far as they were measured."""
    parts = []
    for key, name in NAMES.items():
        if scores[key]["f1"] is not None:
            parts.append(f"{name} {scores[key]['f1']:.2f}")
        elif scores[key]["recall"] is not None:
            parts.append(f"{name} recall {scores[key]['recall']:.2f}")
    return ", ".join(parts)


def score_table(result: Result, subject: str) -> Table:
    """The result of `evaluate`, beside attach-to-previous."""
    partial = ", partial annotation" if result["partial"] else ""
    last = measure_name(result).lower()
    rows = [
        [name, *(result[key][m] for m in _MEASURES), result["attach_to_previous"][key][last]]
        for key, name in NAMES.items()
    ]
    title = f"{subject} (protocol {result['protocol']}{partial})"
    error = result.get("calibration_error")
    note = "" if error is None else f"The links' expected calibration error is {error:.3f}."
    if (acts := result.get("act_accuracy")) is not None:
        note += f" Dialogue acts have an accuracy of {acts:.2f}."
    columns = ["Score", "Precision", "Recall", "F1", "Attach-to-previous"]
    return Table("scores", title, columns, rows, note.strip())


def evaluation_report(result: Result, subject: str) -> Report:
    tables = [score_table(result, subject)]
    if result["relations"]:
        columns = ["Relation", "Precision", "Recall", "F1", "Gold links"]
        rows = [[n, *(s[m] for m in (*_MEASURES, "gold"))] for n, s in result["relations"].items()]
        tables.append(Table("relations", "Link&Rel by relation", columns, rows))
    sections = [Section("Scores", tables)]
    if "by_distance" in result:
        sections += breakdown_sections({subject: result}, result, subject)
    return Report(f"Evaluation of {subject}", method(result), sections, result)


def comparison_report(result: Result, a: str, b: str, breakdown: bool) -> Report:
    rows: list[list[Cell]] = []
    statements = []
    for key, name in NAMES.items():
        if result[key] is None:
            continue
        change, p = Interval.of(result[key]), result[key]["p"]
        scores = [result[system][key]["mean"] for system in "ab"]
        chance = None if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
        baseline = result["attach_to_previous"][key][result["measure"]]
        rows.append([name, *scores, change, chance, baseline])
        statements.append(f"On {name}, B is {verdict(change)} A.")
    columns = [measure_name(result), "A", "B", "B - A", "p", "Attach-to-previous"]
    title = f"A is {a} and B is {b} (protocol {result['protocol']})"
    table = Table("comparison", title, columns, rows, interval_note(result))
    sections = [Section("Scores", [table], statements=statements)]
    if breakdown:
        sections += breakdown_sections({"A": result["a"], "B": result["b"]}, result, "A")
    return Report(f"{b} against {a}", method(result), sections, result)


def method(result: Result) -> str:
    partial = " The annotation is partial, so only recall can be measured." * result["partial"]
    return (
        f"Micro-averaged percentages over {counted(result['dialogues'], 'dialogue')}, "
        f"under the {result['protocol']} protocol.{partial}"
    )


def interval_note(result: Result) -> str:
    if not result["resamples"]:
        return "There are too few dialogues for a confidence interval."
    return (
        f"Brackets hold the 95% interval from {result['resamples']:,} paired resamples of the "
        f"{result['dialogues']:,} dialogues; * marks one that excludes 0."
    )


def verdict(change: Interval) -> str:
    """The words for "X is ... Y", given X minus Y."""
    if change.low is None:
        return "scored on too few dialogues to compare with"
    if not change.significant:
        return "not significantly different from"
    return f"significantly {'better' if change.difference > 0 else 'worse'} than"
