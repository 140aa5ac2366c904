"""Reading a pickled dict of arrays without running what the pickle asks for.

Each NumPy or torch function that an array's pickle names is answered by a stand-in that only
reads numbers from bytes. Any other name is refused.
"""

import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np
lazy import torch

from mmddp.errors import InputError, shown


class _Type:
    def __init__(self, code: str, *_: object) -> None:
        self.dtype = np.dtype(str(code))
        if self.dtype.kind not in "fiu":
            raise InputError(f"holds an array of {self.dtype}, where only numbers are read.")

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _Array:
    def __init__(self, *_: object) -> None:
        self.values = np.empty(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, shape, kind, by_column, data = state
        self.values = _from_buffer(data, kind, shape, "F" if by_column else "C")


class _Features(dict[str, object]):
    """Stands in for transformers' BatchFeature."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.update(state["data"])


def _from_buffer(data: bytes, kind: _Type, shape: tuple[int, ...], order: Any) -> np.ndarray:
    return np.frombuffer(data, kind.dtype).reshape(shape, order=order)


def _storage(data: bytes) -> torch.Tensor:
    """Torch's old format, which it loads only unsafely: five pickles, a count, and the numbers."""
    stream = io.BytesIO(data)
    _magic, _version, _system, kind, _keys = (_Unpickler(stream).load() for _ in range(5))
    return torch.frombuffer(bytearray(stream.read()[8:]), dtype=getattr(torch, kind))


def _tensor(storage: torch.Tensor, offset: int, shape: Any, strides: Any, *_: object) -> np.ndarray:
    return storage.as_strided(shape, strides, offset).float().numpy()


_STAND_INS: dict[tuple[str, str], object] = {
    ("numpy", "dtype"): _Type,
    ("numpy", "ndarray"): _Array,
    ("numpy", "_reconstruct"): _Array,
    ("numpy", "_frombuffer"): _from_buffer,
    ("torch", "_load_from_bytes"): _storage,
    ("torch", "_rebuild_tensor_v2"): _tensor,
    ("torch", "FloatStorage"): "float32",
    ("torch", "DoubleStorage"): "float64",
    ("torch", "HalfStorage"): "float16",
    ("torch", "BFloat16Storage"): "bfloat16",
    ("torch", "LongStorage"): "int64",
    ("torch", "IntStorage"): "int32",
    ("torch", "ShortStorage"): "int16",
    ("torch", "ByteStorage"): "uint8",
    ("transformers", "BatchFeature"): _Features,
    ("collections", "OrderedDict"): dict,
    ("_codecs", "encode"): lambda text, _: text.encode("latin-1"),  # bytes, in protocol 2
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (key := (module.partition(".")[0], name)) not in _STAND_INS:
            raise InputError(f"asks for {shown(f'{module}.{name}')}, and only arrays are read.")
        return _STAND_INS[key]

    def persistent_load(self, storage: Any) -> Any:
        """A storage is described by a tuple, of which only its type is needed."""
        return storage[1]


def load_arrays(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            return dict(_Unpickler(file).load())
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check the path.") from None
    except Exception:  # a damaged pickle can raise nearly anything
        raise InputError("is not a whole pickle of a dict. Download it again.") from None


def as_array(value: object) -> np.ndarray:
    if isinstance(value, list) and len(value) == 1:  # a batch of one
        return as_array(value[0])
    array = value.values if isinstance(value, _Array) else value
    if not isinstance(array, np.ndarray):
        raise InputError(f"is a {type(value).__name__}. It must be an array.")
    return array
