"""Cutting a long dialogue into several."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise

from mmddp.dialogue.records import Dialogue, Link, Seconds
from mmddp.errors import InputError


def split_at_silences(dialogues: Iterable[Dialogue], silence: Seconds) -> list[Dialogue]:
    """Cut wherever nobody speaks for `silence` seconds or more, unless a link reaches across.

    The parts of "talk" are "talk-1", "talk-2" and so on. They keep their times and their media.
    """
    if not silence > 0:
        raise InputError(f"the silence to split at is {silence}. Give seconds above 0.")
    parts = []
    for position, dialogue in enumerate(dialogues):
        said = dialogue.utterances
        if said and all(u.start is None for u in said):
            raise InputError(f"{dialogue.title(position)} has no times, so it has no silences.")
        heard = list(accumulate((u.end or u.start or 0 for u in said), max))
        starts = [i for i in range(1, len(said)) if (said[i].start or 0) - heard[i - 1] >= silence]
        parts += cut(dialogue, starts, dialogue.name(position))
    return parts


def cut(dialogue: Dialogue, starts: Iterable[int], name: str) -> list[Dialogue]:
    """Start a part, called `name` and a number, at each of these places that no link crosses."""
    opened = [0] * len(dialogue.utterances)
    for link in dialogue.links:
        opened[min(link.parent, link.child)] += 1
        opened[max(link.parent, link.child)] -= 1
    across = list(accumulate(opened))
    if not (cuts := [start for start in starts if not across[start - 1]]):
        return [dialogue]
    spans = list(pairwise([0, *cuts, len(opened)]))
    first_of = [first for first, end in spans for _ in range(first, end)]
    links: dict[int, list[Link]] = {first: [] for first, _ in spans}
    for link in dialogue.links:
        first = first_of[link.child]
        links[first].append(replace(link, parent=link.parent - first, child=link.child - first))
    return [
        replace(
            dialogue, utterances=dialogue.utterances[a:b], links=links[a], id=f"{name}-{number}"
        )
        for number, (a, b) in enumerate(spans, start=1)
    ]
