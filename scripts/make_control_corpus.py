"""Build a synthetic corpus in which only sound and picture tell two conversations apart.

Pairs of STAC dialogues are shuffled into one, without their speakers. Each of the two threads is
spoken in its own room and filmed in its own scene. docs/results.md has the design and the scores.

Needs the espeak-ng program. Usage: python scripts/make_control_corpus.py STAC_FOLDER OUT [--noise]
"""

import argparse
import math
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np
from control_rooms import Room
from control_scenes import SIZE, Scene, palette
from PIL import Image
from synthetic import speak, write_recording

import mmddp
from mmddp import Dialogue, Utterance
from mmddp.evaluation.statistics import content
from mmddp.media.audio import SAMPLE_RATE

UTTERANCES = {"test": 1000, "dev": 500, "train": 3000}
VOICES = {  # espeak-ng's variants
    "test": "m6 m7 f4 f5 Andy Annie david linda",
    "dev": "m5 f3 Alex steph john aunty",
    "train": "m1 m2 m3 m4 m8 f1 f2 Andrea Gene Lee Mario Michael belinda edward max paul robert",
}
ACCENTS = ["en-us", "en", "en-gb-scotland", "en-gb-x-rp", "en-029"]
THREAD_LENGTHS = range(4, 41)
FPS = 2


def choose_pairs(
    dialogues: Sequence[Dialogue], utterances: int, random: np.random.Generator
) -> list[tuple[Dialogue, Dialogue]]:
    """Dialogues of like length are paired, or the longer would end in a run of its own."""
    chosen: list[Dialogue] = []
    for index in random.permutation(len(dialogues)):
        if sum(len(d.utterances) for d in chosen) < utterances or len(chosen) % 2:
            chosen.append(dialogues[index])
    chosen.sort(key=lambda dialogue: len(dialogue.utterances))
    pairs = list(zip(chosen[::2], chosen[1::2], strict=False))
    return [pairs[index] for index in random.permutation(len(pairs))]


def interleave(pair: Sequence[Dialogue], random: np.random.Generator) -> tuple[Dialogue, list[int]]:
    """A uniformly random merge of two dialogues, and the thread of each of its utterances."""
    threads = random.permutation(np.repeat([0, 1], [len(d.utterances) for d in pair]))
    utterances, links = {}, []
    for thread, dialogue in enumerate(pair):
        places = np.flatnonzero(threads == thread).tolist()
        utterances |= {
            p: Utterance(u.text) for p, u in zip(places, dialogue.utterances, strict=True)
        }
        links += [
            replace(k, parent=places[k.parent], child=places[k.child]) for k in dialogue.links
        ]
    links.sort(key=lambda link: (link.child, link.parent))
    return Dialogue([utterances[p] for p in sorted(utterances)], links), threads.tolist()


def render(pair: Sequence[Dialogue], split: str, path: Path, seed: int, noise: bool) -> Dialogue:
    """Write a pair's recording, and return its dialogue, which `noise` does not change."""
    random = np.random.default_rng(seed)
    dialogue, threads = interleave(pair, random)
    (staging,) = random.spawn(1)
    colours = palette(staging)  # one for both scenes, so that colour marks neither
    rooms, scenes = [Room(staging) for _ in pair], [Scene(colours, staging) for _ in pair]
    sounds, pictures, timed = [], [], []
    for utterance, thread in zip(dialogue.utterances, threads, strict=True):
        voice = f"{random.choice(ACCENTS)}+{random.choice(VOICES[split].split())}"
        speed, pitch = random.integers([165, 35], [215, 65])
        speech = speak(utterance.text, voice, "-s", str(speed), "-p", str(pitch))
        frames = math.ceil(len(speech) / SAMPLE_RATE * FPS + 0.2)
        start = len(pictures) / FPS
        end = start + math.floor(len(speech) / SAMPLE_RATE * 100) / 100
        timed.append(replace(utterance, start=start, end=round(end, 2)))
        slot = np.pad(speech, (0, frames * SAMPLE_RATE // FPS - len(speech)))
        if noise:
            sounds.append(staging.normal(0, 0.05, len(slot)))
            snow = staging.integers(256, size=(frames, SIZE[1], SIZE[0], 3), dtype=np.uint8)
            pictures += map(Image.fromarray, snow)
        else:
            sounds.append(rooms[thread].record(slot, staging))
            pictures += scenes[thread].shot(frames, staging)
    write_recording(path, np.concatenate(sounds), pictures, SIZE, FPS)
    return replace(dialogue, utterances=timed, id=path.stem, media=path)


def build(stac: Path, out: Path, noise: bool, utterances: dict[str, int] = UTTERANCES) -> None:
    (out / "media").mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    seen: set[str] = set()  # STAC repeats dialogues within and across its splits
    for split, size in utterances.items():
        source = {content(d): d for d in mmddp.read(stac / f"{split}.json")}
        usable = [
            d for c, d in source.items() if c not in seen and len(d.utterances) in THREAD_LENGTHS
        ]
        seen |= source.keys()
        pairs = choose_pairs(usable, size, random)
        paths = [out.absolute() / "media" / f"{split}-{n:03}.mp4" for n in range(len(pairs))]
        seeds = random.integers(2**32, size=len(pairs))
        with ProcessPoolExecutor() as pool:
            dialogues = list(pool.map(render, pairs, repeat(split), paths, seeds, repeat(noise)))
        mmddp.write(dialogues, out / f"{split}.jsonl")
        print(
            split, len(dialogues), "dialogues,", sum(len(d.utterances) for d in dialogues), "units"
        )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("stac", type=Path)
    arguments.add_argument("out", type=Path)
    arguments.add_argument("--noise", action="store_true", help="white noise and snow as media")
    build(**vars(arguments.parse_args()))
