"""Keeping the luck of a seed the same for every subset of the modalities."""

from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

import torch


@contextmanager
def side_stream(name: str) -> Iterator[None]:
    """Draw random numbers from a stream of their own, unless they are for "text".

    Whatever audio and video add to the network draws here. The rest then has the initial weights
    and dropout masks that it has with text alone, which are worth a point of F1 on a small corpus
    and would otherwise pass for the effect of a modality.
    """
    if name == "text":
        yield
        return
    gpus = [torch.cuda.current_device()] if torch.cuda.is_initialized() else []
    with torch.random.fork_rng(gpus):
        seed = int(torch.randint(2**31, ())) + crc32(name.encode())
        torch.default_generator.manual_seed(seed)
        for gpu in gpus:
            generator = torch.cuda.default_generators[gpu]
            generator.manual_seed(seed + generator.get_offset())
        yield
