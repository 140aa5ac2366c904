"""Cutting a dialogue into several, and an utterance into several."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, count, pairwise

from mmddp.dialogue.records import Dialogue, Link, Seconds, Utterance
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


def linked_pairs(dialogues: Iterable[Dialogue]) -> list[Dialogue]:
    """For each link, a dialogue of its parent and then its child, with that link alone."""
    return [
        Dialogue([d.utterances[link.parent], d.utterances[link.child]], [Link(0, 1, link.relation)])
        for d in dialogues
        for link in d.links
    ]


def split_utterances(dialogue: Dialogue, cuts: Sequence[Sequence[int]]) -> Dialogue:
    """Cut each utterance's text at its own places in `cuts`. Links go to the first parts."""
    parts = [_parts(*numbered) for numbered in zip(count(), dialogue.utterances, cuts)]
    first = [0, *accumulate(map(len, parts))]
    links = [replace(k, parent=first[k.parent], child=first[k.child]) for k in dialogue.links]
    return replace(dialogue, utterances=[part for own in parts for part in own], links=links)


def _parts(position: int, utterance: Utterance, cuts: Sequence[int]) -> list[Utterance]:
    """They share its time in proportion to their characters, or else all have its own clip."""
    if not cuts:
        return [utterance]
    text, start, end = utterance.text, utterance.start, utterance.end
    name = position if utterance.id is None else utterance.id
    parts = []
    for number, span in enumerate(pairwise([0, *cuts, len(text)]), start=1):
        part = replace(
            utterance,
            text=text[slice(*span)].strip(),
            id=None if utterance.id is None else f"{name}-{number}",
            extra=utterance.extra | {"part_of": name},
        )
        if start is not None and end is not None and not (utterance.audio or utterance.video):
            times = [round(start + (end - start) * place / len(text), 3) for place in span]
            part = replace(part, start=times[0], end=times[1])
        parts.append(part)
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
