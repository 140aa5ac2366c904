"""The maximum spanning tree, by Chu-Liu/Edmonds contraction.

networkx has this algorithm, but copies the graph for each cycle, which is quadratic on a long
transcript. Here a contraction touches only the arcs that enter its cycle.
"""

from networkx.utils import UnionFind

from mmddp.decoding.arcs import ROOT, Arcs


def mst(arcs: Arcs) -> list[int]:
    """The cycle-free choice of one arc per utterance with the highest total score."""
    parents, children, scores = arcs.parent.tolist(), arcs.child.tolist(), arcs.score.tolist()
    # Nodes are the utterances, then each contracted cycle. `entering` maps arcs to their gain.
    entering = [{arc: scores[arc] for arc in ranked.tolist()} for ranked in arcs.ranked()]
    size = len(entering)
    best: list[int] = []
    inside: dict[int, int] = {}
    trees, groups = UnionFind(), UnionFind()
    node_of: dict[int, int] = {}

    def outermost(node: int) -> int:
        return node_of.get(groups[node], node)

    for node, gains in enumerate(entering):  # grows as cycles are found
        best.append(max(gains, key=gains.__getitem__))
        source = parents[best[node]]
        if trees[source] != trees[node]:
            trees.union(source, node)
            continue
        cycle = [node]
        while (member := outermost(parents[best[cycle[-1]]])) != node:
            cycle.append(member)
        merged = len(entering)
        trees.union(merged, node)
        groups.union(merged, *cycle)
        node_of[groups[merged]] = merged
        inside.update(dict.fromkeys(cycle, merged))
        rivals = sorted(
            (gain - entering[member][best[member]], arc)
            for member in cycle
            for arc, gain in entering[member].items()
            if outermost(parents[arc]) != merged
        )
        best_by_source = {outermost(parents[arc]): (arc, gain) for gain, arc in rivals}
        entering.append(dict(best_by_source.values()))

    # An arc into a cycle displaces the arcs of the nodes it passes through.
    chosen = [ROOT] * size
    displaced: set[int] = set()
    for node in reversed(range(len(best))):
        if node not in displaced:
            member = children[best[node]]
            chosen[member] = best[node]
            while member != node:
                displaced.add(member)
                member = inside[member]
    return chosen
