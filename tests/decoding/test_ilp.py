from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmddp.decoding import DECODERS, ROOT, Arcs
from mmddp.decoding.dag import THRESHOLD

ilp = DECODERS["ilp"]


def arcs_of(confidences, speakers):
    pairs = [*((ROOT, child) for child in range(len(speakers))), *confidences]
    parent, child = np.array(pairs).T
    values = np.array([confidences.get(pair, 0) for pair in pairs], float)
    return Arcs(child, parent, values.astype("f4"), values, np.array(speakers))


def links(arcs, chosen):
    return [(arcs.parent[a], arcs.child[a]) for a in chosen if arcs.parent[a] != ROOT]


def is_legal(pairs, speakers, most):
    graph = nx.DiGraph(pairs)
    graph.add_nodes_from(range(len(speakers)))
    return (
        all(x < y or speakers[x] == speakers[y] for x, y in pairs)
        and sum(not n for _, n in graph.in_degree) == 1
        and max(n for _, n in graph.out_degree) <= most
        and nx.is_directed_acyclic_graph(graph)
    )


@settings(max_examples=60)
@given(st.lists(st.integers(0, 1), min_size=1, max_size=4), st.integers(1, 3), st.data())
def test_ilp_equals_enumeration(speakers, most, data):
    pairs = [(x, y) for x, y in product(range(len(speakers)), repeat=2) if 0 != x - y < 2]
    confidences = {pair: data.draw(st.integers(0, 10)) / 10 for pair in pairs}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ilp.__globals__, "MOST_CHILDREN", most)
        found = links(arcs := arcs_of(confidences, speakers), ilp(arcs))

    def worth(graph):
        return sum(confidences[pair] - THRESHOLD for pair in graph)

    masks = product([False, True], repeat=len(pairs))
    graphs = ([pair for pair, on in zip(pairs, mask, strict=True) if on] for mask in masks)
    assert is_legal(found, speakers, most)
    best = max(worth(graph) for graph in graphs if is_legal(graph, speakers, most))
    assert worth(found) == pytest.approx(best)


def test_a_lozenge_keeps_both_parents():
    lozenge = [(0, 1), (0, 2), (1, 3), (2, 3)]
    arcs = arcs_of(dict.fromkeys(lozenge, 0.9) | {(1, 2): 0.1}, [0, 1, 2, 0])
    assert links(arcs, ilp(arcs)) == lozenge
