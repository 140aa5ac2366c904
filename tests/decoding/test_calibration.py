from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from mmddp import evaluate
from mmddp.decoding.calibration import calibrate
from tests.support import chat


def test_the_fit_recovers_how_overconfident_the_odds_are():
    random = np.random.default_rng(0)
    odds = random.normal(0, 4, 20_000).astype(np.float32)
    fitted = calibrate(odds, random.random(len(odds)) < expit(odds / 2 - 1))
    assert (fitted.scale, fitted.bias) == pytest.approx((0.5, -1), abs=0.05)


def test_a_tiny_dev_set_changes_little():
    fitted = calibrate(np.array([3, -3], np.float32), np.array([True, False]))
    assert (fitted.scale, fitted.bias) == pytest.approx((1, 0), abs=0.05)


def test_calibration_error_worked_out_on_paper():
    ours = chat(5, [(0, 1, None, 0.95), (0, 2, None, 0.95), (2, 3, None, 0.3), (3, 4, None, 1)])
    assert evaluate([chat(5)], [ours])["calibration_error"] == pytest.approx((0.9 + 0.7) / 4)
    assert evaluate([chat(5)], [replace(ours, links=chat(5).links)])["calibration_error"] is None
