"""The four ways in which published work counts arcs. They differ in their roots."""

from collections.abc import Callable

from mmddp.errors import unknown

Pairs = dict[tuple[int, int], str | None]
Protocol = Callable[[Pairs, Pairs, int], tuple[Pairs, Pairs]]
"""From gold pairs, predicted pairs and the dialogue's size to the two sets of arcs to compare."""

ROOT_LABEL = "<root>"
_ROOT, _OTHER_ROOT = -1, -2


def _roots(pairs: Pairs, size: int, root: int = _ROOT) -> Pairs:
    attached = {child for _, child in pairs}
    return {(root, unit): ROOT_LABEL for unit in range(size) if unit not in attached}


def links(gold: Pairs, predicted: Pairs, size: int) -> tuple[Pairs, Pairs]:
    return gold, predicted


def rooted(gold: Pairs, predicted: Pairs, size: int) -> tuple[Pairs, Pairs]:
    return gold | _roots(gold, size), predicted | _roots(predicted, size)


def shi(gold: Pairs, predicted: Pairs, size: int) -> tuple[Pairs, Pairs]:
    """Only the first unit's root, which is always predicted, can match."""
    predicted = predicted | {(_ROOT, 0): ROOT_LABEL}
    return gold | _roots(gold, size), predicted | _roots(predicted, size, _OTHER_ROOT)


def moddp(gold: Pairs, predicted: Pairs, size: int) -> tuple[Pairs, Pairs]:
    """Backward links are dropped, gold roots are given away, and one more arc is always right."""
    gold = {(x, y): label for (x, y), label in gold.items() if x <= y}
    given = _roots(gold, size) | {(_ROOT, _ROOT): ROOT_LABEL}
    predicted = given | {
        (x, y): label for (x, y), label in predicted.items() if x <= y and (_ROOT, y) not in given
    }
    return gold | given, predicted | _roots(predicted, size)


_PROTOCOLS: dict[str, Protocol] = {"links": links, "shi": shi, "rooted": rooted, "moddp": moddp}


def find_protocol(name: str) -> Protocol:
    if name.lower() not in _PROTOCOLS:
        raise unknown("protocol", name, _PROTOCOLS)
    return _PROTOCOLS[name.lower()]
