"""Turning a network's log-odds into probabilities that come true as often as they say.

This is Platt scaling (Platt, 1999).
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
lazy from scipy.optimize import minimize

from mmddp.config.schema import Calibration

_PRIOR = 10  # the pull toward changing nothing, which only a dev set of a few dialogues feels


def confidence(odds: NDArray[np.float32], calibration: Calibration) -> NDArray[np.float64]:
    result: NDArray[np.float64] = expit(calibration.scale * odds.astype(float) + calibration.bias)
    return result


def calibrate(odds: NDArray[np.float32], linked: NDArray[np.bool_]) -> Calibration:
    """The calibration under which it is likeliest that just the `linked` pairs are links."""
    inputs, unchanged = np.stack([odds, np.ones_like(odds)], 1).astype(float), np.array([1, 0])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits, change = inputs @ weights, weights - unchanged
        value = (np.logaddexp(0, logits) - linked * logits).sum() + _PRIOR * change @ change / 2
        return value, (expit(logits) - linked) @ inputs + _PRIOR * change

    scale, bias = minimize(loss, unchanged, jac=True, bounds=[(0.05, None), (None, None)]).x
    return Calibration(scale=round(scale, 4), bias=round(bias, 4))
