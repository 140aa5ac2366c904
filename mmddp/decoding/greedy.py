"""Greedy decoding."""

from networkx.utils import UnionFind

from mmddp.decoding.arcs import Arcs


def greedy(arcs: Arcs) -> list[int]:
    """Give each utterance in turn its best arc that closes no cycle."""
    trees = UnionFind()
    chosen = []
    for child, ranked in enumerate(arcs.ranked()):
        arc = next(arc for arc in ranked if trees[int(arcs.parent[arc])] != trees[child])
        trees.union(child, int(arcs.parent[arc]))
        chosen.append(int(arc))
    return chosen
