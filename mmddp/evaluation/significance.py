"""The paired bootstrap over dialogues (Efron and Tibshirani, 1993)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from mmddp.evaluation.counts import Case, Counts, tally

RESAMPLES = 10_000
FEWEST_DIALOGUES = 5
"""Resampling fewer than this says nothing about dialogues in general."""

_AT_ONCE = 250


def resampled_scores(runs: Sequence[Sequence[Case]], measure: str) -> NDArray[np.float64]:
    """Scores [run, Link or Link&Rel, sample]: on the dialogues as they are, then on each resample.

    Every run is scored on the same resamples, which is what pairs them.
    """
    counts = np.array([[tally([case])[:2] for case in run] for run in runs], float)
    counts = counts.transpose(3, 0, 2, 1)  # [count, run, Link or Link&Rel, dialogue]
    size, random = counts.shape[-1], np.random.default_rng(0)
    sums = [counts.sum(-1, keepdims=True)]
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = random.integers(size, size=(_AT_ONCE, size))
        times = np.array([np.bincount(row, minlength=size) for row in drawn], float)
        sums.append(np.tensordot(counts, times, (-1, -1)))
    return np.asarray(Counts(*np.concatenate(sums, -1)).score()[measure])


def interval(differences: NDArray[np.float64], dialogues: int) -> dict[str, float | None]:
    """From one difference's [sample], its value, 95% interval and two-sided p-value.

    Plain percentiles are too narrow for a small test set, so they are widened as Student's t
    widens a normal interval (Hesterberg, 2015, "What teachers should know about the bootstrap").
    """
    observed, samples = differences[0], differences[1:]
    if dialogues < FEWEST_DIALOGUES:
        return {"difference": float(observed), "low": None, "high": None, "p": None}
    stretch = np.sqrt(dialogues / (dialogues - 1))
    tail = ndtr(stretch * stdtrit(dialogues - 1, 0.025))
    low, high = np.quantile(samples, [tail, 1 - tail]).tolist()
    beyond = (1 + min((samples <= 0).sum(), (samples >= 0).sum())) / (1 + len(samples))
    p = min(2 * stdtr(dialogues - 1, ndtri(beyond) / stretch), 1)
    return {"difference": float(observed), "low": low, "high": high, "p": float(p)}
