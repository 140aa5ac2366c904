"""The groups by which corpora are described and scores are broken down."""

from bisect import bisect_left

from mmddp.dialogue import Dialogue

SPEAKER_GROUPS = ("unknown", "up to 2", "3 to 6", "over 6")
LENGTH_GROUPS = ("up to 5", "6 to 10", "11 to 15", "16 to 20", "21 to 40", "over 40")
DISTANCE_GROUPS = ("root", "backward", "0", "1", "2", "3", "4", "5 or more")


def speaker_group(dialogue: Dialogue) -> str:
    return SPEAKER_GROUPS[bisect_left((0, 2, 6), len(dialogue.speakers()))]


def length_group(dialogue: Dialogue) -> str:
    return LENGTH_GROUPS[bisect_left((5, 10, 15, 20, 40), len(dialogue.utterances))]


def distance_group(pair: tuple[int, int]) -> str:
    parent, child = pair
    return DISTANCE_GROUPS[0 if parent < 0 else 2 + max(min(child - parent, 5), -1)]
