"""Dividing work among the processes of a torch.distributed job. One process is a job of one."""

import atexit
import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import torch.distributed as dist


def rank_and_size() -> tuple[int, int]:
    return (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)


def share[T](items: Sequence[T]) -> list[T]:
    """This process's items. Each item goes to exactly one process."""
    rank, size = rank_and_size()
    return list(items[rank::size])


def even_share[T](items: Sequence[T]) -> list[T]:
    """This process's items, with the first repeated until all have as many, as DDP needs."""
    _, size = rank_and_size()
    return share([items[i % len(items)] for i in range(size * math.ceil(len(items) / size))])


def union[T](mine: dict[Any, T]) -> dict[Any, T]:
    """The entries of every process's dict. All processes must call this together."""
    _, size = rank_and_size()
    if size == 1:
        return mine
    parts: list[dict[Any, T]] = [{}] * size
    dist.all_gather_object(parts, mine)
    return {key: value for part in parts for key, value in part.items()}


def join_torchrun() -> None:
    """Join the job that torchrun started. Its processes exchange only arrays, so gloo will do."""
    dist.init_process_group("gloo", timeout=timedelta(days=1))  # shares can be far from even
    atexit.register(dist.destroy_process_group)
