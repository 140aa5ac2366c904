"""Baselines that read no content."""

from mmddp.dialogue import Dialogue
from mmddp.evaluation.protocols import Pairs


def previous_pairs(dialogue: Dialogue) -> Pairs:
    """Each utterance is a Comment on the one before. Every score is shown beside this."""
    return {(child - 1, child): "Comment" for child in range(1, len(dialogue.utterances))}


def other_speaker_pairs(dialogue: Dialogue) -> Pairs:
    """Each utterance is a Comment on the latest by somebody else, or by somebody unknown."""
    pairs: Pairs = {}
    parent = None
    for child, utterance in enumerate(dialogue.utterances[1:], start=1):
        if not utterance.speaker or utterance.speaker != dialogue.utterances[child - 1].speaker:
            parent = child - 1
        if parent is not None:
            pairs[parent, child] = "Comment"
    return pairs


BASELINES = {"last": previous_pairs, "last-other": other_speaker_pairs}
"""By the name that `--model` knows each by."""
