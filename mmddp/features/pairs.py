"""Which pairs of utterances may be linked, and what is known of each without reading it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmddp.config.schema import ModelConfig
from mmddp.dialogue import Utterance
from mmddp.features.speakers import UNKNOWN

Integers = NDArray[np.int64]

FEATURE_VALUES = 32
"""Each feature is a category below this. Category 0 means unknown or switched off."""
STRUCTURE_FEATURES, TIMING_FEATURES = 6, 2

_DISTANCES = [-2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20]
_GAPS = [-2, -0.5, -0.05, 0.05, 0.25, 0.5, 1, 2, 4, 8, 16, 32]


def describe_pairs(
    utterances: Sequence[Utterance],
    speakers: Integers,
    mentions: Sequence[set[int]],
    config: ModelConfig,
) -> tuple[NDArray[np.bool_], Integers]:
    """A window's candidates [child, parent] and their features [child, parent, feature]."""
    size = len(utterances)
    known = speakers != UNKNOWN
    same = (speakers[:, None] == speakers) & known
    turns = np.cumsum(np.append(True, ~same.diagonal(1)))
    distance = _differences(np.arange(size))
    backward = (distance >= -config.window.ahead) & (_differences(turns) == 0)
    candidates = (distance <= config.window.reach) & ((distance >= 0) | backward)

    features = np.zeros((size, size, STRUCTURE_FEATURES + TIMING_FEATURES), np.int64)
    if config.pairs.structure:
        spoken = np.cumsum(same, axis=1)  # [u, v]: how often u's speaker has spoken, up to v
        own = spoken.diagonal()
        named = np.array([[s in mentioned for s in speakers.tolist()] for mentioned in mentions])
        by_speaker = [
            same,
            np.minimum(abs(_differences(turns)), 8),
            np.clip(own[:, None] - spoken, 0, 4),  # the child's speaker, since the parent
            np.clip(spoken.T - own, 0, 4),  # the parent's speaker, up to the child
            named + 2 * named.T,
        ]
        features[..., 0] = 1 + np.digitize(distance, _DISTANCES)
        both_known = (known[:, None] & known)[..., None]
        features[..., 1:STRUCTURE_FEATURES] = (1 + np.stack(by_speaker, -1)) * both_known
    if config.pairs.timing:
        start, end = np.array([(u.start, u.end) for u in utterances], float).T
        gaps = np.stack([start[:, None] - end, _differences(start)], -1)  # negative is overlap
        features[..., STRUCTURE_FEATURES:] = (1 + np.digitize(gaps, _GAPS)) * ~np.isnan(gaps)
    return candidates, features


def _differences(values: NDArray[Any]) -> NDArray[Any]:
    return np.subtract.outer(values, values)
