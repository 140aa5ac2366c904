"""Keeping the luck of a seed the same for every subset of the modalities."""

from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

import torch


@contextmanager
def side_stream(name: str) -> Iterator[None]:
    """Draw the CPU's random numbers from a stream of their own, unless they are for "text".

    Whatever audio and video add to the network draws here. The rest then has the initial weights
    and dropout masks that it has with text alone, which are worth a point of F1 on a small corpus
    and would otherwise pass for the effect of a modality.
    """
    if name == "text":
        yield
        return
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(torch.randint(2**31, ())) + crc32(name.encode()))
        yield
