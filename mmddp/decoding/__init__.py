"""From scored candidate links to a graph."""

from collections.abc import Callable

from mmddp.decoding.arcs import ROOT, Arcs
from mmddp.decoding.dag import dag
from mmddp.decoding.greedy import greedy
from mmddp.decoding.ilp import ilp
from mmddp.decoding.mst import mst
from mmddp.errors import unknown

__all__ = ["DECODERS", "ROOT", "Arcs", "Decoder", "dag", "find_decoder", "greedy", "mst"]

Decoder = Callable[[Arcs], list[int]]
"""Gives the indexes of the arcs it chooses, in order of child."""

DECODERS: dict[str, Decoder] = {"greedy": greedy, "mst": mst, "dag": dag, "ilp": ilp}


def find_decoder(name: str) -> Decoder:
    if name.lower() not in DECODERS:
        raise unknown("decoder", name, DECODERS)
    return DECODERS[name.lower()]
