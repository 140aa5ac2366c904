"""Reading text, and writing files that are either whole or absent."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from mmddp import limits
from mmddp.errors import InputError

StrPath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"{size >> 20} MB is over the limit of {limits.FILE_BYTES >> 20} MB. Split the file."
        )


def read_bytes(path: Path) -> bytes:
    """The file's content. Errors leave it to the caller to name the file."""
    if not path.is_file():
        raise InputError("is a folder. Name a file in it." if path.is_dir() else "no such file.")
    check_size(path.stat().st_size)
    return path.read_bytes()


def read_text(path: Path) -> str:
    readings = from_bytes(
        read_bytes(path), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise InputError("is not text in a known encoding. Save it as UTF-8.")
    # They come likeliest first, but valid UTF-8 is UTF-8 however odd its characters look.
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8"))


def relative_path(path: Path | None, folder: Path) -> str | None:
    """A path as a file in `folder` names it."""
    return None if path is None else Path(os.path.relpath(path, folder)).as_posix()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block succeeds."""
    target = path.resolve()
    scratch = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). Check the path and the free space."
        ) from None


def write_bytes(path: Path, content: bytes | memoryview) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    # Half of an emoji, which JSON can hold and UTF-8 cannot, goes out as JSON would spell it.
    write_bytes(path, text.encode("utf-8", "backslashreplace"))
