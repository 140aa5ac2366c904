"""What a corpus holds, and what is odd in it."""

from collections import Counter
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from mmddp.dialogue import RELATIONS, Dialogue, mark_partial
from mmddp.evaluation.groups import (
    DISTANCE_GROUPS,
    LENGTH_GROUPS,
    SPEAKER_GROUPS,
    distance_group,
    length_group,
    speaker_group,
)
from mmddp.evaluation.protocols import Pairs
from mmddp.evaluation.structure import structure


def stats(dialogues: Sequence[Dialogue]) -> dict[str, Any]:
    """Sizes, graph shapes, distributions and problems. `links` counts links as listed."""
    graphs = [dialogue.pairs() for dialogue in dialogues]
    sizes = [len(dialogue.utterances) for dialogue in dialogues]
    parent_counts = [n for pairs in graphs for n in Counter(y for _, y in pairs).values()]
    distances = Counter(y - x for pairs in graphs for x, y in pairs)
    labels = Counter(link.relation for dialogue in dialogues for link in dialogue.links)
    casts = Counter(len(dialogue.speakers()) for dialogue in dialogues)
    typed = labels.total() - labels[None]
    return {
        "dialogues": len(dialogues),
        "utterances": sum(sizes),
        "links": labels.total(),
        "longest_dialogue": max(sizes, default=0),
        "most_speakers": max(casts, default=0),
        "links_to_previous": distances[1],
        "backward_links": sum(n for distance, n in distances.items() if distance < 0),
        "untyped_links": labels[None],
        "utterances_without_parent": sum(sizes) - len(parent_counts),
        "utterances_with_several_parents": sum(n > 1 for n in parent_counts),
        **structure(dialogues, graphs),
        "partial_dialogues": sum(bool(d.partial) for d in mark_partial(dialogues)),
        "duplicate_dialogues": len(dialogues) - len(set(map(content, dialogues))),
        "relations": {label: n for label, n in labels.most_common() if label},
        "problems": problems(dialogues),
        "relation_shares": {label: 100 * n / typed for label, n in labels.most_common() if label},
        "speakers": {str(size): n for size, n in sorted(casts.items())},
        "lengths": _ordered(Counter(map(length_group, dialogues)), LENGTH_GROUPS),
        "distances": _distances(dialogues, graphs),
    }


def problems(dialogues: Sequence[Dialogue]) -> dict[str, Any]:
    """The oddities of published corpora, which are kept but worth knowing about."""
    links = [link for dialogue in dialogues for link in dialogue.links]
    labels = Counter(link.relation for link in links)
    return {
        "cyclic_dialogues": sum(map(_has_cycle, dialogues)),
        "self_links": sum(link.parent == link.child for link in links),
        "repeated_links": len(links) - sum(len(dialogue.pairs()) for dialogue in dialogues),
        "other_labels": {
            label: n for label, n in labels.most_common() if label and label not in RELATIONS
        },
    }


def content(dialogue: Dialogue) -> str:
    """What is said, apart from case and spacing. It identifies a dialogue where ids do not."""
    return " ".join("\0".join(u.text.strip() for u in dialogue.utterances).casefold().split())


def _distances(dialogues: Sequence[Dialogue], graphs: Sequence[Pairs]) -> dict[str, dict[str, int]]:
    """For each group of speaker counts, the number of linked pairs at each distance."""
    counts: dict[str, Counter[str]] = {group: Counter() for group in SPEAKER_GROUPS}
    for dialogue, pairs in zip(dialogues, graphs, strict=True):
        counts[speaker_group(dialogue)].update(map(distance_group, pairs))
    return {group: _ordered(found, DISTANCE_GROUPS) for group, found in counts.items() if found}


def _ordered(counts: Counter[str], order: Sequence[str]) -> dict[str, int]:
    return {group: counts[group] for group in order if counts[group]}


def _has_cycle(dialogue: Dialogue) -> bool:
    if all(link.parent <= link.child for link in dialogue.links):
        return False
    graph: TopologicalSorter[int] = TopologicalSorter()
    for link in dialogue.links:
        if link.parent != link.child:
            graph.add(link.child, link.parent)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False
