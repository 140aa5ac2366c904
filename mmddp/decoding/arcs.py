"""The input of every decoder."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ROOT = -1


class Arcs(NamedTuple):
    """A dialogue's candidate links, as arrays of one length, and a number for each speaker.

    Every utterance has an arc whose parent is ROOT, which means "no parent". Listing only the
    candidates keeps a long dialogue linear in size. `score` ranks a child's parents against each
    other, and `confidence` is the probability that the link exists, whatever others do.
    """

    child: NDArray[np.int64]
    parent: NDArray[np.int64]
    score: NDArray[np.float32]
    confidence: NDArray[np.float64]
    speakers: NDArray[np.int64]  # [utterance]

    def ranked(self) -> list[NDArray[np.int64]]:
        """For each utterance, the indexes of its arcs, best first."""
        order = np.lexsort((-self.score, self.child))
        return np.split(order, np.cumsum(np.bincount(self.child)))[:-1]
