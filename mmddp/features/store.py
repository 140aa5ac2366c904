"""Encoded clips on disk, one file each, so that any number of processes can share them."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save
from torch import Tensor

from mmddp.files import StrPath, write_bytes
from mmddp.media.clips import Clip

_LAYOUT = 1  # raise this when decoding or pooling changes what an entry would hold


class FeatureStore:
    def __init__(self, folder: StrPath | None = None) -> None:
        folder = folder or os.environ.get("MMDDP_STORE") or user_cache_path("mmddp") / "features"
        self.folder = Path(folder).expanduser()

    def entry(self, clip: Clip, encoder: str) -> Path:
        """Where a clip's features belong, given its content and the encoder's fingerprint."""
        span = clip.span and [float(time) for time in clip.span]
        identity = json.dumps([_LAYOUT, file_digest(clip.path), span, encoder])
        key = hashlib.sha256(identity.encode()).hexdigest()
        return self.folder / key[:2] / f"{key[2:40]}.safetensors"


def save_entry(entry: Path, features: Tensor, shortened: bool) -> None:
    write_bytes(entry, save({"features": features.contiguous()}, {"shortened": str(shortened)}))


def load_entry(entry: Path) -> Tensor:
    return load(entry.read_bytes())["features"]


def was_shortened(entry: Path) -> bool | None:
    """Whether the entry's clip was shortened, or None if there is no whole entry."""
    try:
        with safe_open(entry, "pt") as file:
            return bool(file.metadata()["shortened"] == "True")
    except OSError, SafetensorError:
        return None


def file_digest(path: Path) -> str:
    """A checksum of the file's content. One process reads an unchanged file once."""
    status = path.stat()
    return _digest(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
