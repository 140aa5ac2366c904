"""Grouping windows of similar cost into batches."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def plan_batches(
    costs: NDArray[np.int64], budget: int, seed: Sequence[int] | None = None
) -> list[list[int]]:
    """Indexes into `costs`, in batches that each cost about `budget`.

    A seed varies the batches' members and order but not their number, on which the learning-rate
    schedule relies.
    """
    order = np.argsort(-costs, kind="stable")
    starts, total = [], budget
    for position, cost in enumerate(costs[order].tolist()):
        if total + cost / 2 >= budget:
            starts.append(position)
            total = 0
        total += cost
    if seed is None:
        return [batch.tolist() for batch in np.split(order, starts)[1:]]
    random = np.random.default_rng(seed)
    order = np.argsort(-costs * random.uniform(0.92, 1.08, len(costs)))
    batches = np.split(order, starts)[1:]
    return [batches[index].tolist() for index in random.permutation(len(batches))]
