"""Cutting a long recording into dialogues."""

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
        if dialogue.utterances and all(u.start is None for u in dialogue.utterances):
            raise InputError(f"{dialogue.title(position)} has no times, so it has no silences.")
        cuts = _cuts(dialogue, silence)
        spans = list(pairwise([0, *cuts, len(dialogue.utterances)]))
        part_of = [number for number, (a, b) in enumerate(spans) for _ in range(a, b)]
        links: list[list[Link]] = [[] for _ in spans]
        for link in dialogue.links:
            first = spans[part_of[link.child]][0]
            moved = replace(link, parent=link.parent - first, child=link.child - first)
            links[part_of[link.child]].append(moved)
        for number, ((first, end), own) in enumerate(zip(spans, links, strict=True), start=1):
            name = f"{dialogue.name(position)}-{number}" if cuts else dialogue.id
            said = dialogue.utterances[first:end]
            parts.append(replace(dialogue, utterances=said, links=own, id=name))
    return parts


def _cuts(dialogue: Dialogue, silence: Seconds) -> list[int]:
    said = dialogue.utterances
    opened = [0] * len(said)
    for link in dialogue.links:
        opened[min(link.parent, link.child)] += 1
        opened[max(link.parent, link.child)] -= 1
    heard = accumulate((u.end or u.start or 0 for u in said), max)
    return [
        unit
        for unit, until, across in zip(range(1, len(said)), heard, accumulate(opened), strict=False)
        if (said[unit].start or 0) - until >= silence and not across
    ]
