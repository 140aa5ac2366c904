"""The counts behind every score. They add up over dialogues and over processes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mmddp.dialogue import Dialogue, relation_key
from mmddp.evaluation.protocols import ROOT_LABEL, Pairs, find_protocol

Score = dict[str, float | None]


class Counts(NamedTuple):
    """Of `gold` arcs, `found` were predicted. Of `predicted` arcs, `right` are in gold.

    `found` and `right` differ only under partial annotation, which can judge no prediction wrong
    and so adds to recall alone.
    """

    gold: int = 0
    found: int = 0
    predicted: int = 0
    right: int = 0

    def score(self, recall_only: bool = False) -> Score:
        """Precision, recall and F1 in percent, with None for what gold cannot tell.

        The counts may also be arrays. A denominator of 0 gives 0.
        """
        recall = 100 * self.found / (self.gold + (self.gold == 0))
        precision = 100 * self.right / (self.predicted + (self.predicted == 0))
        f1 = 2 * precision * recall / (precision + recall + (precision + recall == 0))
        if recall_only:
            return {"precision": None, "recall": recall, "f1": None}
        return {"precision": precision, "recall": recall, "f1": f1}


class Case(NamedTuple):
    """The arcs of one dialogue that a protocol compares."""

    gold: Pairs
    predicted: Pairs
    partial: bool


class Tally(NamedTuple):
    link: Counts
    link_rel: Counts
    relations: dict[str, Counts]


def cases(pairs: Iterable[tuple[Dialogue, Pairs]], protocol: str) -> Iterator[Case]:
    """The case of each (gold dialogue, predicted pairs). Partial annotation has no roots."""
    arcs = find_protocol(protocol)
    for dialogue, predicted in pairs:
        gold = dialogue.pairs()
        if not dialogue.partial and dialogue.utterances:
            gold, predicted = arcs(gold, predicted, len(dialogue.utterances))
        yield Case(gold, predicted, bool(dialogue.partial))


def tally(compared: Iterable[Case]) -> Tally:
    """Count the arcs. A pair whose gold link has no type is left out of Link&Rel on both sides."""
    link = [0, 0, 0, 0]
    by_key: dict[str, list[int]] = {}
    rows: dict[str | None, list[int]] = {}

    def row(label: str | None) -> list[int]:
        if label not in rows:
            rows[label] = by_key.setdefault(relation_key(label or ""), [0, 0, 0, 0])
        return rows[label]

    for gold, predicted, partial in compared:
        judged = not partial
        found = len(gold.keys() & predicted.keys())
        for field, amount in enumerate([len(gold), found, judged * len(predicted), judged * found]):
            link[field] += amount
        for pair, label in gold.items():
            if label:
                counts = row(label)
                counts[0] += 1
                if pair in predicted and row(predicted[pair]) is counts:
                    counts[1] += 1
                    counts[3] += judged
        if judged:
            for pair, label in predicted.items():
                if gold.get(pair, True):
                    row(label)[2] += 1

    names = {relation_key(label): label for label in reversed(rows) if label}
    return Tally(
        Counts(*link),
        Counts(*map(sum, zip(*by_key.values(), strict=True))),
        {name: Counts(*by_key[key]) for key, name in names.items() if name != ROOT_LABEL},
    )
