"""Turn MODDP's pickled media into ordinary clips, and its tables into dialogue files.

Usage: python scripts/import_moddp_pickles.py TABLES VIDEO.pkl AUDIO.pkl OUT

TABLES holds train.csv, eval.csv and test.csv. OUT gets train, dev and test.jsonl, and clips/ with
a PNG and a WAV file for each utterance. Train with `mmddp train moddp data.root=OUT
data.train=train.jsonl data.dev=dev.jsonl data.test=test.jsonl modalities=text,audio,video`.
"""

import argparse
import io
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from array_pickles import as_array, load_arrays
from PIL import Image
from scipy.io import wavfile

import mmddp
from mmddp.console import counted
from mmddp.errors import InputError, located, shown
from mmddp.files import write_bytes

TABLES = {"train": "train.csv", "dev": "eval.csv", "test": "test.csv"}


def picture(entry: object) -> bytes:
    """ViT's normalisation maps each colour to the range from -1 to 1."""
    pixels = as_array(entry.get("pixel_values") if isinstance(entry, dict) else entry).squeeze()
    if pixels.ndim != 3 or len(pixels) != 3 or not (abs(pixels) < 1.01).all():
        raise InputError(f"has shape {pixels.shape}, or values beyond ±1. It must be ViT's input.")
    colours = ((pixels.transpose(1, 2, 0) + 1) * 127.5).round().clip(0, 255).astype(np.uint8)
    Image.fromarray(colours).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def sound(entry: object) -> bytes:
    samples = as_array(entry).squeeze().astype(np.float32)
    if samples.ndim != 1 or not np.isfinite(samples).all():
        raise InputError(f"has shape {samples.shape}, or a NaN. It must be one channel of sound.")
    wavfile.write(file := io.BytesIO(), 16_000, samples / abs(samples).max(initial=1))
    return file.getvalue()


def write_clips(source: Path, files: dict[str, Path], encode: Callable[[object], bytes]) -> None:
    """An utterance that the pickle lacks keeps its path, so that training reports it."""
    with located(source):
        entries = load_arrays(source)
        if not (found := [key for key in files if key in entries]):
            raise InputError(f"has no key such as {shown(next(iter(files)))}. Give MODDP's file.")
        for key in found:
            with located(f"entry {shown(key)}"):
                write_bytes(files[key], encode(entries[key]))
    print(f"{source}: {counted(len(found), 'clip')} written, {len(files) - len(found)} missing")


def convert(tables: Path, video: Path, audio: Path, out: Path) -> None:
    splits = {split: mmddp.read(tables / name) for split, name in TABLES.items()}
    keys = [f"{d.id}_{u.id}" for part in splits.values() for d in part for u in d.utterances]
    if odd := [key for key in keys if Path(key).name != key]:
        raise InputError(f"{tables}: the id {shown(odd[0])} is no file name. Give MODDP's tables.")
    pictures, sounds = (
        {key: out / "clips" / (key + end) for key in keys} for end in (".png", ".wav")
    )
    write_clips(video, pictures, picture)
    write_clips(audio, sounds, sound)

    def with_clips(dialogue: mmddp.Dialogue) -> mmddp.Dialogue:
        named = ((u, f"{dialogue.id}_{u.id}") for u in dialogue.utterances)
        said = [replace(u, audio=sounds[key], video=pictures[key]) for u, key in named]
        return replace(dialogue, utterances=said)

    for split, dialogues in splits.items():
        mmddp.write(map(with_clips, dialogues), out / f"{split}.jsonl")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("tables", "video", "audio", "out"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    try:
        convert(**vars(parser.parse_args()))
    except InputError as error:
        sys.exit(f"Error: {error}")
