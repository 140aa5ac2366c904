"""Decoding with several parents for an utterance."""

import networkx
import numpy as np

from mmddp.decoding.arcs import ROOT, Arcs
from mmddp.decoding.mst import mst

THRESHOLD = 0.4
"""A link raises the expected F1 if its probability is over half of that F1, which is near 0.8."""


def dag(arcs: Arcs) -> list[int]:
    """The spanning tree, then each other likely link that closes no cycle, surest first."""
    ends = list(zip(arcs.parent.tolist(), arcs.child.tolist(), strict=True))
    tree = mst(arcs)
    likely = np.flatnonzero((arcs.confidence >= THRESHOLD) & (arcs.parent != ROOT)).tolist()
    extras = sorted(set(likely) - set(tree), key=lambda arc: (-arcs.confidence[arc], arc))

    # A cycle lies within one strong component, so the search for it need not walk the dialogue.
    everything = networkx.DiGraph(ends[arc] for arc in tree + extras)
    components = networkx.strongly_connected_components(everything)
    place = {unit: number for number, units in enumerate(components) for unit in units}
    tangles = networkx.DiGraph(
        ends[arc] for arc in tree if place[ends[arc][0]] == place[ends[arc][1]]
    )
    tangles.add_nodes_from(place)
    added = []
    for arc in extras:
        parent, child = ends[arc]
        if place[parent] == place[child]:
            if networkx.has_path(tangles, child, parent):
                continue
            tangles.add_edge(parent, child)
        added.append(arc)

    attached = {ends[arc][1] for arc in added}
    kept = [arc for arc in tree if ends[arc][0] != ROOT or ends[arc][1] not in attached]
    return sorted(kept + added, key=lambda arc: ends[arc][1])
