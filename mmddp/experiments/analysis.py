"""From an ablation's predictions to its results."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from mmddp.evaluation.comparison import Study
from mmddp.evaluation.counts import Case
from mmddp.evaluation.scores import Scorer
from mmddp.experiments.findings import findings, shows_use
from mmddp.experiments.grid import Variant, reference, steps


class Outcome(NamedTuple):
    """A finished run. `cases` is keyed by what was shuffled, or None."""

    variant: Variant
    seed: int
    folder: str
    cases: dict[str | None, list[Case]]


class Failure(NamedTuple):
    system: str
    seed: int
    reason: str


def analyse(
    scorer: Scorer,
    variants: Sequence[Variant],
    outcomes: Sequence[Outcome],
    failures: Sequence[Failure],
    seeds: Sequence[int],
) -> dict[str, Any]:
    """docs/ablation.md describes the result."""
    systems, runs = defaultdict(list), defaultdict(list)
    for outcome in outcomes:
        runs[outcome.variant.name].append(outcome)
        for shuffled, cases in outcome.cases.items():
            systems[outcome.variant.name, shuffled].append(cases)
    study = Study(scorer, systems)
    finished = [variant for variant in variants if variant.name in runs]

    def change(variant: Variant, other: Variant) -> dict[str, Any]:
        return study.difference((variant.name, None), (other.name, None))

    def control(name: str, shuffled: str) -> dict[str, Any]:
        difference = study.difference((name, shuffled), (name, None))
        unchanged = systems[name, shuffled] == systems[name, None]
        verdict = {"unchanged": unchanged, "used": False if unchanged else shows_use(difference)}
        return study.scores((name, shuffled)) | {"change": difference} | verdict

    def row(variant: Variant) -> dict[str, Any]:
        name, other = variant.name, reference(variant, finished)
        return {
            "name": name,
            "modalities": variant.config.modalities,
            "settings": variant.settings,
            "seeds": [run.seed for run in runs[name]],
            "folders": [run.folder for run in runs[name]],
            **study.scores((name, None)),
            "against": other and other.name,
            "change": other and change(variant, other),
            "shuffled": {what: control(name, what) for what in runs[name][0].cases if what},
            **study.breakdown((name, None)),
        }

    results = {
        **study.description(),
        "seeds": seeds,
        "rows": [row(variant) for variant in finished],
        "steps": [
            {"system": later.name, "against": earlier.name, "change": change(later, earlier)}
            for later, earlier in steps(finished)
        ],
        "failures": [failure._asdict() for failure in failures],
    }
    return {"findings": findings(results), **results}
