"""Dividing a corpus into train, dev and test."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from networkx.utils import UnionFind

from mmddp.console import counted
from mmddp.dialogue import Dialogue, mark_partial, with_ids
from mmddp.errors import InputError, located, shown, unknown
from mmddp.evaluation.statistics import content

Parts = dict[str, list[Dialogue]]

_NAMES = ("train", "dev", "test")


def split(
    dialogues: Sequence[Dialogue],
    ratios: Sequence[float] = (80, 10, 10),
    *,
    seed: int = 0,
    group: Sequence[str] = (),
) -> Parts:
    """Train, dev and test, with about these shares of the dialogues. A share of 0 has no part.

    Dialogues with the same text stay together, as do those that agree on the keys in `group`.
    A key belongs to the dialogues or their utterances, or is `media`, `id` or `id:REGEX`.
    """
    if not (len(ratios) in (2, 3) and all(0 <= r < np.inf for r in ratios) and ratios[0]):
        raise InputError(
            f"the ratios {shown(list(ratios))} are not shares for train, dev and test. "
            "Give two or three numbers, such as 80,10,10."
        )
    shares = {name: ratio for name, ratio in zip(_NAMES, ratios, strict=False) if ratio}
    parts = _cut(_groups(dialogues, group, seed), list(shares.values()))
    return _gather(dialogues, dict(zip(shares, parts, strict=True)))


def folds(
    dialogues: Sequence[Dialogue], count: int, *, seed: int = 0, group: Sequence[str] = ()
) -> list[Parts]:
    """Splits in which each dialogue is in test once. A tenth of the rest of each is its dev."""
    groups = _groups(dialogues, group, seed)
    if not 2 <= count <= len(groups):
        raise InputError(
            f"{count} folds cannot be made of {counted(len(groups), 'independent group')} of "
            "dialogues. Ask for at least 2, and no more than there are groups."
        )
    tests, result = _cut(groups, [1] * count), []
    for fold, test in enumerate(tests):
        rest = [members for part in tests[fold + 1 :] + tests[:fold] for members in part]
        train, dev = _cut(rest, [9, 1])
        result.append(_gather(dialogues, {"train": train, "dev": dev, "test": test}))
    return result


def _groups(dialogues: Sequence[Dialogue], keys: Sequence[str], seed: int) -> list[list[int]]:
    """The positions that must stay together, in random order."""
    keys = [keys] if isinstance(keys, str) else keys
    together = UnionFind()
    for position, dialogue in enumerate(dialogues):
        with located(dialogue.title(position)):
            together.union(position, ("text", content(dialogue)), *_labels(dialogue, keys))
    groups: dict[object, list[int]] = {}
    for position in range(len(dialogues)):
        groups.setdefault(together[position], []).append(position)
    members = list(groups.values())
    return [members[index] for index in np.random.default_rng(seed).permutation(len(members))]


def _labels(dialogue: Dialogue, keys: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The groups of a dialogue, which are several if its utterances differ."""
    if not keys:
        return
    own = {"id": dialogue.id, "media": dialogue.media and str(dialogue.media), **dialogue.extra}
    rows = [
        {key.casefold(): value for key, value in (own | extra).items() if value not in (None, "")}
        for extra in [utterance.extra for utterance in dialogue.utterances] or [{}]
    ]
    # A table may name the episode only on a dialogue's first row.
    names = {key.partition(":")[0].casefold() for key in keys}
    for values in [row for row in rows if names <= row.keys()] or rows:
        yield "group", *(_value(values, key) for key in keys)


def _value(values: dict[str, Any], key: str) -> str:
    name, _, pattern = key.partition(":")
    if name.casefold() not in values:
        if name.casefold() in ("id", "media"):
            raise InputError(f"has no {name} to group by. Give it one, or choose another key.")
        raise unknown("key to group by", name, sorted({"id", "media", *values}))
    value = values[name.casefold()]
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    try:
        match = re.search(pattern or "(?s).*", text)
    except re.error as error:
        raise InputError(f"{shown(pattern)} is not a regular expression: {error}.") from None
    if match is None:
        raise InputError(f"its {name} {shown(text)} does not match {pattern}. Widen the pattern.")
    found = str(match.groups() or match[0]).strip().casefold()
    return re.sub(r"^0*(\d+)([.,]0)?$", r"\1", found)  # spreadsheets turn 07 into 7 or 7.0


def _cut(groups: list[list[int]], shares: Sequence[float]) -> list[list[list[int]]]:
    """Consecutive stretches of the groups, none empty, as near to the shares as they can be."""
    if len(groups) < len(shares):
        raise InputError(
            f"{len(shares)} parts cannot be made of {counted(len(groups), 'independent group')} "
            "of dialogues. Add dialogues, or group them more finely."
        )
    before = np.cumsum([0, *map(len, groups)])
    parts, start = [], 0
    for number, wanted in enumerate(np.cumsum(shares) / sum(shares) * before[-1], start=1):
        last = len(groups) - (len(shares) - number)
        end = min(max(int(abs(before - wanted).argmin()), start + 1), last)
        parts.append(groups[start:end])
        start = end
    return parts


def _gather(dialogues: Sequence[Dialogue], parts: dict[str, list[list[int]]]) -> Parts:
    """What the whole file showed, its positions and partial annotation, is written down."""
    marked = with_ids(mark_partial(dialogues))
    return {
        name: [marked[i] for i in sorted(i for members in groups for i in members)]
        for name, groups in parts.items()
    }
