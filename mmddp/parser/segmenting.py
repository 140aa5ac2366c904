"""Splitting turns into discourse units, before they are parsed."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from mmddp.config.stored import DEFAULT
from mmddp.console import track
from mmddp.dialogue import Dialogue
from mmddp.dialogue.cutting import split_utterances
from mmddp.features.batching import plan_batches
from mmddp.hardware import autocast, call_cost, find_device, find_dtype
from mmddp.model.segmenter import Segmenter, stretches
from mmddp.model.tuned import restored
from mmddp.parser.language import check_language

WEIGHTS = DEFAULT / "segmenter.safetensors"


def segment(
    dialogues: Iterable[Dialogue], *, device: str | None = None, precision: str = "auto"
) -> list[Dialogue]:
    """The dialogues, with each English utterance split into its discourse units."""
    dialogues = list(dialogues)
    check_language(dialogues, "en")
    turns = [list(re.finditer(r"\S+", u.text)) for d in dialogues for u in d.utterances]
    begun = find_beginnings([[word[0] for word in turn] for turn in turns], device, precision)
    cuts = (
        [word.start() for word, begins in zip(turn[1:], flags, strict=True) if begins]
        for turn, flags in zip(turns, begun, strict=True)
    )
    return [split_utterances(d, [next(cuts) for _ in d.utterances]) for d in dialogues]


def find_beginnings(
    turns: Sequence[Sequence[str]], device: str | None, precision: str, weights: Path = WEIGHTS
) -> list[list[bool]]:
    """For each word of each turn but its first, whether it begins a unit."""
    place = find_device(device)
    dtype = find_dtype(precision, place.type)
    network = restored(Segmenter, load_file(weights), place, dtype)
    parts = list(stretches(turns))
    odds: dict[int, torch.Tensor] = {}
    plan = plan_batches(np.array([len(part.words) for part in parts], int), 5 * call_cost(place))
    with torch.inference_mode(), autocast(place, dtype):
        for batch in track(plan, "Segmenting", len(plan)):
            odds |= dict(zip(batch, network([parts[number] for number in batch]), strict=True))
    begun: list[list[bool]] = [[] for _ in turns]
    for number, part in enumerate(parts):
        begun[part.turn] += (odds[number] > 0).tolist()
    return begun
