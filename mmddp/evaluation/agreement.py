"""How far annotators agree on the same dialogues, and where they do not."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from mmddp.dialogue import VOTES, Dialogue, Link, relation_key
from mmddp.errors import InputError, located
from mmddp.evaluation.protocols import Pairs
from mmddp.evaluation.scores import check_alignment

Annotations = Mapping[str, Sequence[Dialogue]]
"""The same dialogues as each annotator linked them, by annotator."""
Votes = dict[str, str | None]
"""Each annotator's label for a pair: None for no link, and "" for a link without a label."""


def agree(annotations: Annotations) -> dict[str, Any]:
    """Kappa for links and for labels, and the pairs on which the annotators differ.

    For links, an item is an utterance, and its category is the set of distances to its parents.
    For labels, an item is a pair that every annotator linked and labelled.
    """
    parents: list[list[Hashable]] = []
    labels: list[list[Hashable]] = []
    disagreements = []
    for position, (dialogue, pairs) in enumerate(_ballots(annotations)):
        offsets = [{name: set[int]() for name in annotations} for _ in dialogue.utterances]
        for (parent, child), votes in pairs.items():
            for name in (name for name, label in votes.items() if label is not None):
                offsets[child][name].add(child - parent)
            if all(votes.values()):
                labels.append([relation_key(label or "") for label in votes.values()])
            if _differ(votes):
                place = {"dialogue": dialogue.name(position), "parent": parent, "child": child}
                disagreements.append(
                    place | {"text": dialogue.utterances[child].text, "votes": votes}
                )
        # That a dialogue's first utterance has no parent is no achievement of theirs.
        judged = [own for unit, own in enumerate(offsets) if unit or any(own.values())]
        parents += [[frozenset(found) for found in own.values()] for own in judged]
    return {
        "annotators": list(annotations),
        "statistic": "Cohen" if len(annotations) == 2 else "Fleiss",
        "links": _agreement(parents),
        "labels": _agreement(labels),
        "disagreements": disagreements,
    }


def merge(annotations: Annotations) -> list[Dialogue]:
    """Every annotator's links. One that they differ on has the commonest label, and their votes."""
    merged = []
    for position, (dialogue, pairs) in enumerate(_ballots(annotations)):
        copies = [dialogues[position] for dialogues in [*annotations.values()][::-1]]
        originals = {(link.parent, link.child): link for copy in copies for link in copy.links}
        links = []
        for pair, votes in pairs.items():
            counts = Counter(filter(None, votes.values()))
            extra = {key: value for key, value in originals[pair].extra.items() if key != VOTES}
            label = max(counts, key=counts.__getitem__, default=None)
            links.append(
                Link(*pair, label, None, extra | {VOTES: votes} if _differ(votes) else extra)
            )
        merged.append(replace(dialogue, links=links))
    return merged


def _ballots(annotations: Annotations) -> Iterator[tuple[Dialogue, dict[tuple[int, int], Votes]]]:
    """The first annotator's copy of each dialogue, and the votes on each pair that was linked."""
    if len(annotations) < 2:
        raise InputError("agreement needs two or more annotators. Give a file for each.")
    (first, reference), *others = annotations.items()
    for name, dialogues in others:
        with located(f"{name} against {first}"):
            check_alignment(reference, dialogues, (first, name), "Annotate the same dialogues.")
    for copies in zip(*annotations.values(), strict=True):
        graphs = dict(zip(annotations, (copy.pairs() for copy in copies), strict=True))
        pairs = sorted(set().union(*graphs.values()), key=lambda pair: pair[::-1])
        yield copies[0], {pair: _votes(graphs, pair) for pair in pairs}


def _votes(graphs: Mapping[str, Pairs], pair: tuple[int, int]) -> Votes:
    return {name: (graph[pair] or "") if pair in graph else None for name, graph in graphs.items()}


def _differ(votes: Votes) -> bool:
    return len({label and relation_key(label) for label in votes.values()}) > 1


def _agreement(items: Sequence[Sequence[Hashable]]) -> dict[str, Any]:
    """Cohen's (1960) kappa for two annotators, and Fleiss' (1971) for more.

    Kappa is None where it is undefined: with no items, or only one category.
    """
    if not items:
        return {"kappa": None, "observed": None, "items": 0}
    matches = [a == b for item in items for a, b in combinations(item, 2)]
    observed = sum(matches) / len(matches)
    habits = [Counter(column) for column in zip(*items, strict=True)]
    left, right = habits if len(habits) == 2 else [sum(habits, Counter())] * 2
    chance = sum(n * right[category] for category, n in left.items()) / left.total() / right.total()
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"kappa": kappa, "observed": 100 * observed, "items": len(items)}
