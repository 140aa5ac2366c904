from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from mmddp.decoding import ROOT, Arcs, dag, greedy, mst
from mmddp.decoding.dag import THRESHOLD


def make_arcs(scores):
    """From {(parent, child): score}."""
    parent, child = np.array(list(scores)).T
    values = np.array(list(scores.values()), np.float32)
    return Arcs(child, parent, values, expit(values.astype(float)), np.zeros(child.max() + 1))


@st.composite
def graphs(draw):
    size = draw(st.integers(1, 5))
    scores = {(ROOT, child): draw(st.integers(-20, 5)) for child in range(size)}
    for parent, child in product(range(size), repeat=2):
        if parent != child and draw(st.integers(0, 4)):
            scores[parent, child] = draw(st.integers(-9, 9))
    return make_arcs(scores)


def is_forest(arcs, chosen):
    parents = {ROOT: ROOT, **{arcs.child[arc]: arcs.parent[arc] for arc in chosen}}
    ancestors = list(parents)
    for _ in chosen:
        ancestors = [parents[unit] for unit in ancestors]
    return set(ancestors) == {ROOT}


@settings(max_examples=300)
@given(graphs())
def test_mst_equals_enumeration(arcs):
    trees = (list(choice) for choice in product(*arcs.ranked()) if is_forest(arcs, choice))
    assert arcs.score[mst(arcs)].sum() == max(arcs.score[tree].sum() for tree in trees)


@pytest.mark.parametrize("decode", [greedy, mst])
@given(graphs())
def test_one_arc_a_child_and_no_cycle(decode, arcs):
    chosen = decode(arcs)
    assert arcs.child[chosen].tolist() == list(range(arcs.child.max() + 1))
    assert is_forest(arcs, chosen)


@settings(max_examples=300)
@given(graphs())
def test_dag_holds_the_tree_and_every_likely_link_that_closes_no_cycle(arcs):
    def links(chosen):
        return {(arcs.parent[a], arcs.child[a]) for a in chosen if arcs.parent[a] != ROOT}

    found, tree = links(dag(arcs)), links(mst(arcs))
    likely = links(np.flatnonzero(arcs.confidence >= THRESHOLD))
    assert tree <= found <= tree | likely
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(found)))
    for link in likely - found:
        assert not nx.is_directed_acyclic_graph(nx.DiGraph([*found, link]))


def test_mst_breaks_a_cycle_where_it_costs_least():
    arcs = make_arcs({(ROOT, 0): -1.1, (1, 0): -1, (ROOT, 1): -9, (0, 1): 0})
    assert arcs.parent[greedy(arcs)].tolist() == [1, ROOT]
    assert arcs.parent[mst(arcs)].tolist() == [ROOT, 0]


def test_thousands_of_nested_cycles():
    size = 5000
    scores = {(ROOT, child): -1e4 + (child == 0) for child in range(size)}
    scores |= {pair: 0 for i in range(1, size) for pair in [(i - 1, i), (i, i - 1)]}
    arcs = make_arcs(scores)
    assert arcs.parent[mst(arcs)].tolist() == list(range(-1, size - 1))
