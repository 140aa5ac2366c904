"""Dialogues as a dataset of batches."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from mmddp.config import ModelConfig
from mmddp.console import counted, log
from mmddp.dialogue import Dialogue, relation_key
from mmddp.features.batch import NO_LABEL, Batch
from mmddp.features.media import MediaSource
from mmddp.features.pairs import describe_pairs
from mmddp.features.speakers import Cast
from mmddp.features.tokens import Line, Tokenizer
from mmddp.features.windows import Window, cut_windows

_TOKENS_WITHOUT_TEXT = 8  # what an utterance counts for in a batch when there is no text to count


class Examples:
    def __init__(
        self,
        dialogues: Sequence[Dialogue],
        config: ModelConfig,
        labels: Sequence[str],
        tokenizer: Tokenizer | None = None,
        media: Mapping[str, MediaSource] = {},
        acts: Sequence[str] = (),
    ) -> None:
        self.dialogues, self.config, self.labels = dialogues, config, labels
        self._tokenizer, self._media, self.acts = tokenizer, media, acts
        self._act_numbers = {act.casefold(): number for number, act in enumerate(acts)}
        self.casts = [Cast(dialogue) for dialogue in dialogues]
        self.clips = {m: [source.usable(d) for d in dialogues] for m, source in media.items()}
        self.windows = [
            window
            for position, dialogue in enumerate(dialogues)
            for window in cut_windows(position, len(dialogue.utterances), config.window)
        ]
        self._parents = [self._gold_parents(dialogue) for dialogue in dialogues]
        self.costs, self.shortened = self._measure()
        if self.shortened:
            log.warning("Shortened %s to text.max_tokens.", counted(self.shortened, "utterance"))

    def batch(self, indexes: Sequence[int], seed: Sequence[int] | None = None) -> Batch:
        """The batch of some windows. A seed shuffles the speakers' aliases."""
        windows = [self.windows[index] for index in indexes]
        size = max(len(window.units) for window in windows)
        padded = [[_pad(array, size, axes) for array, axes in self._arrays(w)] for w in windows]
        tensors = [torch.from_numpy(np.stack(arrays)) for arrays in zip(*padded, strict=True)]
        text = None
        if self._tokenizer is not None:
            text = self._tokenizer.batch([self._lines(window, seed) for window in windows])
        media = {
            modality: source.batch(
                [self.clips[modality][w.dialogue][unit] for w in windows for unit in w.units]
            )
            for modality, source in self._media.items()
        }
        return Batch._make([list(indexes), *tensors, text, media])

    def teaches(self, index: int) -> bool:
        """Whether a window has any target, which under partial annotation it may not."""
        window = self.windows[index]
        return any(self._parents[window.dialogue][child] for child in window.children)

    def _gold_parents(self, dialogue: Dialogue) -> list[dict[int, int]]:
        """Each child's parents with their label numbers. A root is its own parent."""
        numbers = {relation_key(label): number for number, label in enumerate(self.labels)}
        parents: list[dict[int, int]] = [{} for _ in dialogue.utterances]
        linked = set()
        for (parent, child), label in dialogue.pairs().items():
            linked.add(child)
            if parent != child:
                parents[child][parent] = numbers.get(relation_key(label or ""), NO_LABEL)
        for child in range(len(parents)):
            if child not in linked and not dialogue.partial:
                parents[child][child] = NO_LABEL
        return parents

    def _measure(self) -> tuple[NDArray[np.int64], int]:
        """Each window's tokens, and the number of utterances that are cut short."""
        if self._tokenizer is None:
            return np.array([_TOKENS_WITHOUT_TEXT * len(w.units) for w in self.windows]), 0
        costs, shortened = [], 0
        for window in self.windows:
            lines = dict(zip(window.units, self._lines(window, None), strict=True))
            costs.append(sum(len(line.ids) for line in lines.values()))
            shortened += sum(lines[child].shortened for child in window.children)
        return np.array(costs), shortened

    def _lines(self, window: Window, seed: Sequence[int] | None) -> list[Line]:
        assert self._tokenizer is not None
        aliases = list(self.config.text.aliases)
        if seed is not None:
            np.random.default_rng([*seed, window.dialogue]).shuffle(aliases)
        dialogue, cast = self.dialogues[window.dialogue], self.casts[window.dialogue]
        return self._tokenizer.lines(dialogue, cast, window.units, aliases)

    def _arrays(self, window: Window) -> list[tuple[NDArray[np.generic], int]]:
        """The window's part of a batch: arrays, each with its number of axes over utterances."""
        start, stop = window.units.start, window.units.stop
        cast = self.casts[window.dialogue]
        utterances = self.dialogues[window.dialogue].utterances[start:stop]
        speakers = np.array(cast.speakers[start:stop])
        # Mentions are part of the text, so a model without text must not see them.
        reads = "text" in self.config.modalities
        mentions = [cast.mentions(u.text) if reads else set() for u in utterances]
        candidates, features = describe_pairs(utterances, speakers, mentions, self.config)

        gold, labels = np.zeros_like(candidates), np.full(candidates.shape, NO_LABEL)
        for child in window.children:
            for parent, label in self._parents[window.dialogue][child].items():
                pair = child - start, parent - start
                if parent in window.units and candidates[pair]:
                    gold[pair], labels[pair] = True, label
        owned = np.array([unit in window.children for unit in window.units])
        acts = [self._act_numbers.get(u.act().casefold(), NO_LABEL) for u in utterances]
        per_unit = [np.ones_like(owned), owned, speakers, np.array(acts)]
        return [(a, 1) for a in per_unit] + [(a, 2) for a in (candidates, features, gold, labels)]


def _pad(array: NDArray[np.generic], size: int, axes: int) -> NDArray[np.generic]:
    padded = np.zeros((size,) * axes + array.shape[axes:], array.dtype)
    padded[(slice(len(array)),) * axes] = array
    return padded
