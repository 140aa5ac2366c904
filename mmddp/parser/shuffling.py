"""The control for a modality: giving each utterance another's text, sound or picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmddp.dialogue import Dialogue


def shuffled[T](rows: Sequence[Sequence[T]], seed: int, modality: str) -> list[list[T]]:
    """Items for each utterance of each dialogue, permuted across them all. None stays in place."""
    items = [item for row in rows for item in row if item is not None]
    order = iter(np.random.default_rng([seed, *modality.encode()]).permutation(len(items)))
    return [[item if item is None else items[next(order)] for item in row] for row in rows]


def texts(dialogues: Sequence[Dialogue]) -> list[list[str]]:
    return [[utterance.text for utterance in dialogue.utterances] for dialogue in dialogues]


def with_texts(dialogues: Sequence[Dialogue], rows: Sequence[Sequence[str]]) -> list[Dialogue]:
    return [
        replace(d, utterances=[replace(u, text=t) for u, t in zip(d.utterances, row, strict=True)])
        for d, row in zip(dialogues, rows, strict=True)
    ]
