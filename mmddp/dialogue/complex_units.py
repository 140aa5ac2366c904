"""Flattening SDRT's complex discourse units (CDUs) into links between utterances.

The two ways are those of Asher et al. (2016), "Discourse Structure and Dialogue Acts in Multiparty
Dialogue: the STAC Corpus".
"""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from mmddp.dialogue.records import Link
from mmddp.errors import InputError, shown, unknown

FLATTENINGS = ("head", "distribute")


class Relation(NamedTuple):
    """A link whose ends are the names of units, elementary or complex."""

    parent: str
    child: str
    label: str | None


def check_flattening(name: str) -> None:
    if name not in FLATTENINGS:
        raise unknown("way to flatten complex units", name, FLATTENINGS)


def flatten(
    positions: Mapping[str, int],
    members: Mapping[str, Sequence[str]],
    relations: Sequence[Relation],
    how: str,
) -> tuple[list[Link], dict[str, list[int]]]:
    """The links between the utterances at `positions`, and the utterances inside each CDU.

    A CDU's head is the first in the text among the heads of its members that no other member is
    a parent of. To distribute is to link every utterance in it.
    """
    try:
        inner_first = [
            unit for unit in TopologicalSorter(members).static_order() if unit in members
        ]
    except CycleError as error:
        raise InputError(f"the CDU {shown(error.args[1][0])} holds itself. Correct it.") from None
    inside = {name: [position] for name, position in positions.items()}
    heads = dict(inside)
    for unit in inner_first:
        own = [member for member in members[unit] if inside[member]]
        attached = {r.child for r in relations if r.parent in own}
        free = [member for member in own if member not in attached] or own
        inside[unit] = sorted({position for member in own for position in inside[member]})
        heads[unit] = sorted(heads[member][0] for member in free)[:1]
    ends = heads if how == "head" else inside
    links = [
        Link(parent, child, relation.label)
        for relation in relations
        for parent in ends[relation.parent]
        for child in ends[relation.child]
        if parent != child
    ]
    return sorted(links, key=lambda link: link.child), {unit: inside[unit] for unit in inner_first}
