"""Laying out links beside a column of utterances."""

from collections.abc import Sequence

from mmddp.dialogue import Link


def assign_lanes(links: Sequence[Link], most: int) -> list[int]:
    """A lane for each link, from 0 beside the text. Short links lie inside long ones.

    Links in one lane share no more than an end, except in the outermost, which takes the rest.
    """
    taken: list[set[int]] = [set() for _ in range(most - 1)]
    lanes = [most - 1] * len(links)
    for number in sorted(range(len(links)), key=lambda n: abs(links[n].child - links[n].parent)):
        top, bottom = sorted((links[number].parent, links[number].child))
        for lane, gaps in enumerate(taken):
            if gaps.isdisjoint(range(top, bottom)):
                gaps.update(range(top, bottom))
                lanes[number] = lane
                break
    return lanes
