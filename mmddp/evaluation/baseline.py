"""The baseline that every score is shown beside."""

from dataclasses import replace

from mmddp.dialogue import Dialogue, Link


def previous_pairs(size: int) -> dict[tuple[int, int], str | None]:
    return {(child - 1, child): "Comment" for child in range(1, size)}


def attach_to_previous(dialogue: Dialogue) -> Dialogue:
    """The dialogue with each utterance attached to the one before it as a Comment."""
    pairs = previous_pairs(len(dialogue.utterances))
    return replace(dialogue, links=[Link(*pair, label) for pair, label in pairs.items()])
