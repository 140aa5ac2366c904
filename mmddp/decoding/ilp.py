"""Decoding under SDRT's constraints, as an integer linear program (after Perret et al., 2016)."""

import networkx
import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.optimize import Bounds, LinearConstraint, milp
lazy from scipy.sparse import csr_array

from mmddp.decoding.arcs import ROOT, Arcs
from mmddp.decoding.dag import THRESHOLD
from mmddp.errors import InputError

MOST_CHILDREN = 7


def ilp(arcs: Arcs) -> list[int]:
    """The connected graph without cycles whose links most exceed the threshold, in sum.

    It has one root, no link that points back to another speaker's words, and no utterance with more
    than MOST_CHILDREN children. Cycles are many but rarely tempting, so each is forbidden only
    once a solution has it.
    """
    size, every = len(arcs.speakers), np.arange(len(arcs.child))

    def sums(rows: NDArray[np.int64], among: ArrayLike, count: int) -> csr_array:
        return csr_array((np.ones(len(rows)), (rows, among)), shape=(count, len(every)))

    rooted = arcs.parent == ROOT
    across = arcs.speakers[arcs.parent] != arcs.speakers[arcs.child]
    allowed = Bounds(0, ~((arcs.parent > arcs.child) & across))
    # One row counts the roots, and each of the others an utterance's children.
    most = [1] + [MOST_CHILDREN] * size
    constraints = [
        LinearConstraint(sums(arcs.child, every, size), lb=1),
        LinearConstraint(sums(arcs.parent - ROOT, every, size + 1), ub=most),
    ]
    cost = np.where(rooted, 0, THRESHOLD - arcs.confidence)
    while True:
        chosen = _cheapest(cost, allowed, constraints)
        if not (cycles := _cycles(arcs, chosen)):
            return sorted(chosen.tolist(), key=lambda arc: arcs.child[arc])
        lengths = np.array([len(cycle) for cycle in cycles])
        rows = np.repeat(np.arange(len(cycles)), lengths)
        members = sums(rows, np.concatenate(cycles), len(cycles))
        constraints.append(LinearConstraint(members, ub=lengths - 1))


def _cheapest(
    cost: NDArray[np.float64], allowed: Bounds, constraints: list[LinearConstraint]
) -> NDArray[np.int64]:
    """The best choice of whole arcs.

    The linear relaxation is far quicker, and is whole unless forbidden cycles split it: the other
    constraints are those of a bipartite matching.
    """
    for whole in (False, True):
        shares = milp(
            cost,
            integrality=whole,
            bounds=allowed,
            constraints=constraints,
            options={"mip_rel_gap": 0},
        ).x
        if shares is None:
            raise InputError("no connected graph can be made of the candidates. Use `dag`.")
        if np.allclose(shares, shares.round(), atol=1e-6):
            break
    return np.flatnonzero(shares > 0.5)


def _cycles(arcs: Arcs, chosen: NDArray[np.int64]) -> list[list[int]]:
    """The arcs of one cycle from each part of the graph that has any."""
    number = {(arcs.parent[arc], arcs.child[arc]): arc for arc in chosen.tolist()}
    graph = networkx.DiGraph(list(number))
    tangles = (units for units in networkx.strongly_connected_components(graph) if len(units) > 1)
    return [[number[e] for e in networkx.find_cycle(graph.subgraph(units))] for units in tangles]
