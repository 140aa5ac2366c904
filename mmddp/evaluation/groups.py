"""The groups by which corpora are described and scores are broken down."""

import re
from bisect import bisect_left

from mmddp.dialogue import Dialogue, relation_key

SPEAKER_GROUPS = ("unknown", "up to 2", "3 to 6", "over 6")
LENGTH_GROUPS = ("up to 5", "6 to 10", "11 to 15", "16 to 20", "21 to 40", "over 40")
DISTANCE_GROUPS = ("root", "backward", "0", "1", "2", "3", "4", "5 or more")


def speaker_group(dialogue: Dialogue) -> str:
    return SPEAKER_GROUPS[bisect_left((0, 2, 6), len(dialogue.speakers()))]


def length_group(dialogue: Dialogue) -> str:
    return LENGTH_GROUPS[bisect_left((5, 10, 15, 20, 40), len(dialogue.utterances))]


def type_group(dialogue: Dialogue) -> str:
    """How a DISRPT row's relation is signalled, such as "explicit"."""
    return relation_key(str(dialogue.extra.get("rel_type") or ""))


def genre_group(dialogue: Dialogue) -> str:
    """Its own "genre", or the one in the name of its GUM document."""
    in_name = re.match(r"(?:GUM|GENTLE)_([a-z]+)_", str(dialogue.extra.get("doc")))
    return str(dialogue.extra.get("genre") or (in_name[1] if in_name else "")).lower()


def distance_group(pair: tuple[int, int]) -> str:
    parent, child = pair
    return DISTANCE_GROUPS[0 if parent < 0 else 2 + max(min(child - parent, 5), -1)]
