"""Choosing a device and a number format."""

import ctypes
import os
import platform
from contextlib import AbstractContextManager

import torch

from mmddp.errors import InputError, shown, unknown

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_PRECISIONS = {
    "bf16-mixed": torch.bfloat16,
    "bf16": torch.bfloat16,
    "16-mixed": torch.float16,
    "16": torch.float16,
    "32-true": torch.float32,
    "32": torch.float32,
}


def find_device(name: str | None = None) -> torch.device:
    """The named device, or else this process's GPU, or else the CPU."""
    if name is None:
        name = f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if torch.cuda.is_available() else "cpu"
    try:
        return torch.empty(0, device=name).device
    except RuntimeError, AssertionError:
        raise InputError(f"the device {shown(name)} is not available. Try cpu.") from None


def find_dtype(precision: str | int, device_type: str) -> torch.dtype:
    """The dtype for one of Lightning's precision names, or for "auto".

    Auto goes by capability, since bf16 is far slower than fp32 on a CPU that emulates it.
    """
    if precision != "auto":
        if str(precision) not in _PRECISIONS:
            raise unknown("precision", str(precision), ["auto", *_PRECISIONS])
        return _PRECISIONS[str(precision)]
    if device_type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    native = device_type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def precision_name(dtype: torch.dtype) -> str:
    return next(name for name, candidate in _PRECISIONS.items() if candidate == dtype)


def autocast(device: torch.device, dtype: torch.dtype) -> AbstractContextManager[None]:
    if dtype == torch.float32:
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, dtype)


def call_cost(device: torch.device) -> int:
    """About how many tokens an encoder reads in the time that another call to it costs."""
    return 120 if device.type == "cpu" else 2000


def reuse_freed_memory() -> None:
    """Have glibc keep freed blocks for the next tensor.

    By default it returns them to the kernel, and faulting them back in takes up to a fifth of an
    encoder's time on a CPU.
    """
    if _GLIBC:
        trim_threshold, mmap_threshold = -1, -3
        _GLIBC.mallopt(trim_threshold, 512 * 2**20)
        _GLIBC.mallopt(mmap_threshold, 32 * 2**20)


def release_freed_memory() -> None:
    """Give back the holes that batches of many shapes leave in the heap, which reach gigabytes."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
