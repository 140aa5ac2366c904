"""Comparing systems, each of which has made one or more sets of predictions."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, islice
from statistics import fmean, stdev
from typing import Any

import numpy as np

from mmddp.dialogue import Dialogue
from mmddp.errors import located
from mmddp.evaluation.baseline import other_speaker_pairs, previous_pairs
from mmddp.evaluation.counts import Case, tally
from mmddp.evaluation.scores import Scorer
from mmddp.evaluation.significance import FEWEST_DIALOGUES, RESAMPLES, interval, resampled_scores


def compare(
    gold: Sequence[Dialogue], a: Sequence[Dialogue], b: Sequence[Dialogue], protocol: str = "links"
) -> dict[str, Any]:
    """The scores and breakdowns of two predictions, and B minus A with its confidence interval."""
    scorer, systems = Scorer(gold, protocol), {}
    for name, predicted in (("a", a), ("b", b)):
        with located(f"predictions {name.upper()}"):
            systems[name] = [scorer.cases(predicted)]
    study = Study(scorer, systems)
    each = {name: study.scores(name) | study.breakdown(name) for name in systems}
    return study.description() | study.difference("b", "a") | each


class Study:
    """A system's score is the mean over its runs: F1, or under partial annotation recall."""

    def __init__(self, scorer: Scorer, systems: Mapping[Any, Sequence[Sequence[Case]]]) -> None:
        self.scorer, self.systems = scorer, systems
        self.measure = "recall" if scorer.partial else "f1"
        samples = iter(resampled_scores(list(chain(*systems.values())), self.measure))
        self._samples = {
            name: np.array(list(islice(samples, len(runs)))) for name, runs in systems.items()
        }

    def description(self) -> dict[str, Any]:
        return {
            **self.scorer.description(),
            "measure": self.measure,
            "resamples": RESAMPLES if len(self.scorer.gold) >= FEWEST_DIALOGUES else 0,
            "attach_to_previous": self.scorer.baseline(previous_pairs),
            "attach_to_last_other_speaker": self.scorer.baseline(other_speaker_pairs),
        }

    def scores(self, system: Hashable) -> dict[str, Any]:
        """The mean, sample standard deviation and each run's score."""
        rows = self._samples[system][..., 0].T.tolist()
        return self._named(
            [{"mean": fmean(r), "sd": stdev(r) if len(r) > 1 else None, "runs": r} for r in rows]
        )

    def difference(self, system: Hashable, reference: Hashable) -> dict[str, Any]:
        differences = self._samples[system].mean(0) - self._samples[reference].mean(0)
        # Rounded, so that sums in another order cannot pass for a difference.
        return self._named([interval(d.round(9), len(self.scorer.gold)) for d in differences])

    def breakdown(self, system: Hashable) -> dict[str, Any]:
        runs = self.systems[system]
        relations = self.scorer.relations(tally(chain(*runs)), len(runs))
        return {"relations": relations, **self.scorer.breakdown(runs)}

    def _named(self, values: Sequence[object]) -> dict[str, Any]:
        return {"link": values[0], "link_rel": values[1] if self.scorer.typed else None}
