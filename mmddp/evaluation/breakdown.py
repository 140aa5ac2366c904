"""Where a parser's errors are."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from mmddp.dialogue import Dialogue, relation_key
from mmddp.evaluation import groups
from mmddp.evaluation.counts import Case
from mmddp.evaluation.protocols import ROOT_LABEL

MISSED, UNTYPED = "(not linked)", "(no label)"


def group_cases(
    gold: Sequence[Dialogue], compared: Sequence[Case]
) -> dict[str, dict[str, list[Case]]]:
    """Ways to divide the arcs. In each, the groups' counts add up to the whole."""
    speakers: dict[str, list[Case]] = {group: [] for group in groups.SPEAKER_GROUPS}
    lengths: dict[str, list[Case]] = {group: [] for group in groups.LENGTH_GROUPS}
    distances: dict[str, list[Case]] = {group: [] for group in groups.DISTANCE_GROUPS}
    for dialogue, case in zip(gold, compared, strict=True):
        speakers[groups.speaker_group(dialogue)].append(case)
        lengths[groups.length_group(dialogue)].append(case)
        for group, part in _by_distance(case).items():
            distances[group].append(part)
    result = {"by_speakers": speakers, "by_length": lengths, "by_distance": distances}
    for name, group_of in {"by_type": groups.type_group, "by_genre": groups.genre_group}.items():
        if any(names := list(map(group_of, gold))):
            result[name] = {group or "unknown": [] for group in sorted(set(names))}
            for group, case in zip(names, compared, strict=True):
                result[name][group or "unknown"].append(case)
    return result


def confusions(compared: Sequence[Case], runs: int) -> dict[str, Any]:
    """What became of the gold links of each label, and the commonest wrong labels, for each run.

    An error's `share` is the percentage of that label's correctly attached links that have it.
    """
    spellings: dict[str, str] = {}

    def spelled(label: str | None) -> str:
        return spellings.setdefault(relation_key(label), label) if label else UNTYPED

    outcomes = [
        (spelled(label), case.predicted.get(pair, MISSED))
        for case in compared
        for pair, label in case.gold.items()
        if label and label != ROOT_LABEL
    ]
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label, outcome in outcomes:  # a second pass, so that gold's spellings come first
        rows[label][spelled(outcome)] += 1
    labels = sorted(rows, key=lambda label: (-rows[label].total(), label))
    errors = sorted(
        (-n, label, other, 100 * n / (rows[label].total() - rows[label][MISSED]))
        for label in labels
        for other, n in rows[label].items()
        if other not in (label, MISSED)
    )
    return {
        "confusion": {
            label: {other: _mean(n, runs) for other, n in rows[label].most_common()}
            for label in labels
        },
        "errors": [
            {"gold": label, "predicted": other, "count": _mean(-n, runs), "share": share}
            for n, label, other, share in errors
        ],
    }


def _mean(total: int, runs: int) -> float:
    return total if runs == 1 else total / runs


def _by_distance(case: Case) -> dict[str, Case]:
    parts: defaultdict[str, Case] = defaultdict(lambda: Case({}, {}, case.partial))
    for pair, label in case.gold.items():
        parts[groups.distance_group(pair)].gold[pair] = label
    for pair, label in case.predicted.items():
        parts[groups.distance_group(pair)].predicted[pair] = label
    return parts
