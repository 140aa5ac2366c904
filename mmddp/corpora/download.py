"""Downloading a known corpus."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from mmddp import limits
from mmddp.console import log, track
from mmddp.corpora.catalogue import CORPORA
from mmddp.errors import InputError, unknown
from mmddp.files import StrPath, write_bytes


def fetch(corpus: str, to: StrPath | None = None, mirror: str | None = None) -> Path:
    """Download a corpus's files into the folder `to`, by default `data/CORPUS`, and return it.

    Files that are already there and whole are kept. `mirror` is the URL of a folder that holds
    the same files, for machines that cannot reach GitHub.
    """
    name = corpus.lower()
    if name not in CORPORA:
        raise unknown("corpus", corpus, CORPORA)
    source = CORPORA[name]
    folder = Path("data", name) if to is None else Path(to).expanduser()
    base = mirror or (
        f"https://raw.githubusercontent.com/{source.repository}/{source.commit}/{source.folder}"
    )
    for file, checksum in track(source.files.items(), f"Fetching {name}", len(source.files)):
        path = folder / file
        if not path.exists():
            write_bytes(path, _download(f"{base.rstrip('/')}/{file}", checksum))
        elif blob_id(path.read_bytes()) != checksum:
            raise InputError(f"{path}: differs from the published file. Move it, or use --to.")
    log.info(
        "%s is in %s. Source: %s. Licence: %s.", name, folder, source.repository, source.licence
    )
    return folder


def blob_id(content: bytes) -> str:
    """The checksum by which git names a file's content."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def _download(url: str, checksum: str) -> bytes:
    try:
        with urlopen(url, timeout=60) as response:
            content: bytes = response.read(limits.FILE_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"{url}: cannot be downloaded ({error}). Check the connection, or use --mirror."
        ) from None
    if (found := blob_id(content)) != checksum:
        raise InputError(
            f"{url}: has checksum {found}, not {checksum}, so it was not saved. Try again."
        )
    return content
