"""From scored candidate links to a graph."""

from collections.abc import Callable

from mmddp.decoding.arcs import ROOT, Arcs
from mmddp.decoding.dag import dag
from mmddp.decoding.greedy import greedy
from mmddp.decoding.mst import mst
from mmddp.errors import unknown

__all__ = ["ROOT", "Arcs", "Decoder", "dag", "find_decoder", "greedy", "mst"]

Decoder = Callable[[Arcs], list[int]]
"""Gives the indexes of the arcs it chooses, in order of child."""

_DECODERS: dict[str, Decoder] = {"greedy": greedy, "mst": mst, "dag": dag}


def find_decoder(name: str) -> Decoder:
    if name.lower() not in _DECODERS:
        raise unknown("decoder", name, _DECODERS)
    return _DECODERS[name.lower()]
