"""Scoring predictions against gold."""

from collections.abc import Callable, Sequence
from typing import Any

from mmddp.dialogue import PREDICTED_ACT, Dialogue, mark_partial
from mmddp.errors import InputError, shown
from mmddp.evaluation.baseline import previous_pairs
from mmddp.evaluation.breakdown import confusions, group_cases
from mmddp.evaluation.calibration import calibration_error
from mmddp.evaluation.counts import Case, Counts, Score, Tally, cases, tally
from mmddp.evaluation.protocols import Pairs, find_protocol


def evaluate(
    gold: Sequence[Dialogue],
    predicted: Sequence[Dialogue],
    protocol: str = "links",
    *,
    breakdown: bool = False,
) -> dict[str, Any]:
    """Micro-averaged Link and Link&Rel in percent, by relation, and for attach-to-previous.

    `breakdown` adds scores by speakers, length and distance, and the confusions between labels.
    """
    scorer = Scorer(gold, protocol)
    compared = scorer.cases(predicted)
    result = tally(compared)
    return {
        **scorer.description(),
        **headline(scorer.gold, result.link, result.link_rel),
        "relations": scorer.relations(result),
        "calibration_error": calibration_error(scorer.gold, predicted),
        "act_accuracy": act_accuracy(scorer.gold, predicted),
        "attach_to_previous": scorer.baseline(previous_pairs),
        **(scorer.breakdown([compared]) if breakdown else {}),
    }


class Scorer:
    """Gold dialogues and a protocol, to score any number of predictions against."""

    def __init__(self, gold: Sequence[Dialogue], protocol: str) -> None:
        find_protocol(protocol)
        if not any(dialogue.links for dialogue in gold):
            raise InputError("the gold dialogues have no links. Give the labelled file first.")
        self.gold, self.protocol = mark_partial(gold), protocol.lower()
        self.partial = all(dialogue.partial for dialogue in self.gold)
        self.typed = _typed(gold)

    def description(self) -> dict[str, Any]:
        return {"protocol": self.protocol, "dialogues": len(self.gold), "partial": self.partial}

    def cases(self, predicted: Sequence[Dialogue]) -> list[Case]:
        check_alignment(self.gold, predicted)
        pairs = (dialogue.pairs() for dialogue in predicted)
        return list(cases(zip(self.gold, pairs, strict=True), self.protocol))

    def baseline(self, rule: Callable[[Dialogue], Pairs]) -> dict[str, Score]:
        result = tally(cases(((d, rule(d)) for d in self.gold), self.protocol))
        return headline(self.gold, result.link, result.link_rel)

    def relations(self, result: Tally, runs: int = 1) -> dict[str, Any]:
        ordered = sorted(result.relations.items(), key=lambda item: (-item[1].gold, item[0]))
        return {
            name: {**counts.score(self.partial), "gold": counts.gold // runs}
            for name, counts in ordered
            if self.typed
        }

    def breakdown(self, runs: Sequence[Sequence[Case]]) -> dict[str, Any]:
        """Scores by group, and confusions. Several runs are pooled, and their counts averaged."""
        pooled = [case for run in runs for case in run]
        result: dict[str, Any] = {}
        for name, groups in group_cases([*self.gold] * len(runs), pooled).items():
            tallies = {group: tally(members) for group, members in groups.items()}
            result[name] = {
                group: headline(self.gold, t.link, t.link_rel) | {"gold": t.link.gold // len(runs)}
                for group, t in tallies.items()
                if t.link.gold or t.link.predicted
            }
        return result | confusions(pooled, len(runs))


def headline(gold: Sequence[Dialogue], link: Counts, link_rel: Counts) -> dict[str, Score]:
    """Link and Link&Rel, with None for whatever `gold` cannot measure."""
    partial = all(dialogue.partial for dialogue in gold)
    labelled = link_rel.score(partial)
    return {
        "link": link.score(partial),
        "link_rel": labelled if _typed(gold) else dict.fromkeys(labelled),
    }


def act_accuracy(gold: Sequence[Dialogue], predicted: Sequence[Dialogue]) -> float | None:
    """The percentage of labelled dialogue acts that were predicted, if any act was."""
    guesses = [u.extra.get(PREDICTED_ACT) for d in predicted for u in d.utterances]
    if not any(guesses):
        return None
    acts = (u.act().casefold() for d in gold for u in d.utterances)
    right = [a == str(g).casefold() for a, g in zip(acts, guesses, strict=True) if a]
    return 100 * sum(right) / len(right) if right else None


def _typed(gold: Sequence[Dialogue]) -> bool:
    return any(link.relation for dialogue in gold for link in dialogue.links)


def check_alignment(
    gold: Sequence[Dialogue],
    predicted: Sequence[Dialogue],
    names: tuple[str, str] = ("gold", "the predictions"),
    fix: str = "Predictions must come from parsing the gold file.",
) -> None:
    """Dialogues line up by position and text, since ids repeat in public files."""

    def mismatch(subject: str, ours: object, theirs: object) -> InputError:
        return InputError(f"{subject} {ours} in {names[0]} and {theirs} in {names[1]}. {fix}")

    if len(gold) != len(predicted):
        raise mismatch("the number of dialogues is", len(gold), len(predicted))
    for position, (ours, theirs) in enumerate(zip(gold, predicted, strict=True)):
        if len(ours.utterances) != len(theirs.utterances):
            sizes = f"{len(ours.utterances)} utterances", len(theirs.utterances)
            raise mismatch(f"{ours.title(position)} has", *sizes)
        for index, (a, b) in enumerate(zip(ours.utterances, theirs.utterances, strict=True)):
            if a.text != b.text and a.text.split() != b.text.split():
                place = f"{ours.title(position)}, utterance {index} is"
                raise mismatch(place, shown(a.text), shown(b.text))
