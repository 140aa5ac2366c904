"""Scoring predictions against gold."""

from collections.abc import Sequence
from typing import Any

from mmddp.dialogue import Dialogue, mark_partial
from mmddp.errors import InputError, shown
from mmddp.evaluation.baseline import previous_pairs
from mmddp.evaluation.counts import Counts, Score, tally

_FIX = "Predictions must come from parsing the gold file."


def evaluate(
    gold: Sequence[Dialogue], predicted: Sequence[Dialogue], protocol: str = "links"
) -> dict[str, Any]:
    """Micro-averaged Link and Link&Rel in percent, by relation, and for attach-to-previous."""
    _check_alignment(gold, predicted)
    if not any(dialogue.links for dialogue in gold):
        raise InputError("the gold dialogues have no links. Give the labelled file first.")
    gold = mark_partial(gold)
    result = tally(zip(gold, (d.pairs() for d in predicted), strict=True), protocol)
    baseline = tally(((d, previous_pairs(len(d.utterances))) for d in gold), protocol)
    partial = all(dialogue.partial for dialogue in gold)
    relations = sorted(result.relations.items(), key=lambda item: (-item[1].gold, item[0]))
    return {
        "protocol": protocol.lower(),
        "dialogues": len(gold),
        "partial": partial,
        **headline(gold, result.link, result.link_rel),
        "relations": {
            name: {**counts.score(partial), "gold": counts.gold}
            for name, counts in relations
            if _typed(gold)
        },
        "attach_to_previous": headline(gold, baseline.link, baseline.link_rel),
    }


def headline(gold: Sequence[Dialogue], link: Counts, link_rel: Counts) -> dict[str, Score]:
    """Link and Link&Rel, with None for whatever `gold` cannot measure."""
    partial = all(dialogue.partial for dialogue in gold)
    labelled = link_rel.score(partial)
    return {
        "link": link.score(partial),
        "link_rel": labelled if _typed(gold) else dict.fromkeys(labelled),
    }


def _typed(gold: Sequence[Dialogue]) -> bool:
    return any(link.relation for dialogue in gold for link in dialogue.links)


def _check_alignment(gold: Sequence[Dialogue], predicted: Sequence[Dialogue]) -> None:
    """Dialogues line up by position and text, since ids repeat in public files."""
    if len(gold) != len(predicted):
        raise InputError(
            f"gold has {len(gold)} dialogues and the predictions have {len(predicted)}. {_FIX}"
        )
    for position, (ours, theirs) in enumerate(zip(gold, predicted, strict=True)):
        if len(ours.utterances) != len(theirs.utterances):
            raise InputError(
                f"{ours.title(position)} has {len(ours.utterances)} utterances in gold and "
                f"{len(theirs.utterances)} in the predictions. {_FIX}"
            )
        for index, (a, b) in enumerate(zip(ours.utterances, theirs.utterances, strict=True)):
            if a.text != b.text and a.text.split() != b.text.split():
                raise InputError(
                    f"{ours.title(position)}, utterance {index} is {shown(a.text)} in gold and "
                    f"{shown(b.text)} in the predictions. {_FIX}"
                )
