"""Whether links are right as often as their scores say."""

from collections.abc import Sequence

from mmddp.dialogue import Dialogue

_BINS = 10


def calibration_error(gold: Sequence[Dialogue], predicted: Sequence[Dialogue]) -> float | None:
    """Expected calibration error (Naeini et al., 2015) of the predicted links, from 0 to 1.

    It is None unless each has a probability. Under partial annotation, only the links of a child
    that has a gold link can be judged.
    """
    excess, count = [0.0] * _BINS, 0
    for truth, ours in zip(gold, predicted, strict=True):
        pairs = truth.pairs()
        attached = {child for _, child in pairs}
        for link in ours.distinct_links():
            if link.score is None or not 0 <= link.score <= 1:
                return None
            if not truth.partial or link.child in attached:
                right = (link.parent, link.child) in pairs
                excess[min(int(link.score * _BINS), _BINS - 1)] += link.score - right
                count += 1
    return sum(map(abs, excess)) / count if count else None
