"""Utterances to token rows for a Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mmddp.config.schema import TextConfig
from mmddp.dialogue import Dialogue
from mmddp.features.batch import TextBatch, TokenRows
from mmddp.features.speakers import UNKNOWN, Cast, alias
from mmddp.hardware import call_cost

_CHARACTERS_PER_TOKEN = 16  # text is cut at this generous rate before it is tokenized
_NAME_TOKENS = 12


class Line(NamedTuple):
    """The tokens of `Name: text`. The text starts at `first_word`."""

    ids: list[int]
    first_word: int
    shortened: bool


class _Passage(NamedTuple):
    ids: list[int]
    spans: dict[int, tuple[int, int, int]]


class Tokenizer:
    def __init__(self, config: TextConfig, tokenizer: Any, positions: int) -> None:
        self.config, self._tokenizer = config, tokenizer
        wrapped = tokenizer("a", return_special_tokens_mask=True)
        ids, special = wrapped["input_ids"], wrapped["special_tokens_mask"]
        self.opening = ids[: special.index(0)]
        self.closing = ids[len(ids) - special[::-1].index(0) :]
        self.padding: int = tokenizer.pad_token_id or 0
        self.mask: int = tokenizer.mask_token_id or self.padding
        self.room = positions - len(self.opening) - len(self.closing)
        self._limit = min(config.max_tokens, self.room // 2)
        self.call_cost = call_cost(torch.device("cpu"))

    def lines(
        self, dialogue: Dialogue, cast: Cast, units: range, aliases: Sequence[str]
    ) -> list[Line]:
        """A line for each of `units`. With no aliases, speakers keep their names."""
        names, texts = [], []
        cut = self._limit * _CHARACTERS_PER_TOKEN
        for unit in units:
            utterance, speaker = dialogue.utterances[unit], cast.speakers[unit]
            name = alias(speaker, aliases) if aliases else utterance.speaker
            names.append(" -" if speaker == UNKNOWN else f" {name}:"[:cut])
            text = " ".join(utterance.text.split())
            texts.append(" " + (cast.disguise(text[:cut], aliases) if aliases else text[:cut]))
        distinct = list(dict.fromkeys(names))
        encoded = self.encode(distinct + texts)
        prefixes = dict(zip(distinct, encoded, strict=False))
        lines = []
        for unit, name, words in zip(units, names, encoded[len(distinct) :], strict=True):
            prefix = prefixes[name][-min(_NAME_TOKENS, self._limit) :]
            ids = prefix + words[: self._limit] or [self.padding]
            shortened = len(words) > self._limit or len(dialogue.utterances[unit].text) > cut
            lines.append(Line(ids, min(len(prefix), len(ids) - 1), shortened))
        return lines

    def batch(self, windows: Sequence[Sequence[Line]]) -> TextBatch:
        passages: list[_Passage] = []
        count = 0
        for lines in windows:
            passages += self._passages(lines, count)
            count += len(lines)
        rows, offset, number = [], 0, 0
        spans, homes = [[0, 0, 0]] * count, [[0, 0]] * count
        for group in _similar_lengths(passages, self.call_cost):
            tensors = [torch.tensor(passage.ids) for passage in group]
            ids = pad_sequence(tensors, True, self.padding)
            mask = pad_sequence([torch.ones_like(tensor) for tensor in tensors], True)
            owners, words = np.full(ids.shape, -1), np.zeros(ids.shape, bool)
            for passage, owner, said in zip(group, owners, words, strict=True):
                for line, (utterance, span) in enumerate(passage.spans.items()):
                    spans[utterance] = [offset + position for position in span]
                    homes[utterance], (start, first_word, end) = [number, line], span
                    owner[start:end], said[first_word:end] = line, True
                offset, number = offset + ids.shape[1], number + 1
            rows.append(TokenRows(ids, mask, torch.from_numpy(owners), torch.from_numpy(words)))
        return TextBatch(rows, torch.tensor(spans), torch.tensor(homes))

    def pair(self, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
        """Two lines as one input, and which of the two each token belongs to."""
        opening, closing = first.new_tensor(self.opening), first.new_tensor(self.closing)
        most = (self.room - len(closing)) // 2
        ids = torch.cat([opening, first[:most], closing, second[:most], closing])
        sides = torch.ones_like(ids)
        sides[: -len(second[:most]) - len(closing)] = 0
        return ids, sides

    def encode(self, texts: list[str]) -> list[list[int]]:
        texts = [text.encode(errors="replace").decode() for text in texts]  # lone surrogates
        ids: list[list[int]] = self._tokenizer(
            texts, add_special_tokens=False, return_attention_mask=False, verbose=False
        )["input_ids"]
        return ids

    def _passages(self, lines: Sequence[Line], first: int) -> Iterator[_Passage]:
        """What the encoder reads at once: an utterance, or as much of the window as fits."""
        ids: list[int] = []
        spans: dict[int, tuple[int, int, int]] = {}
        alone = self.config.scope == "utterance"
        for utterance, line in enumerate(lines, start=first):
            if spans and (alone or len(ids) + len(line.ids) > self.room):
                yield _Passage(self.opening + ids + self.closing, spans)
                # The next passage starts with the end of this one, for context.
                keep = 0 if alone else min(self.room // 8, self.room - len(line.ids))
                ids, spans = ids[-keep:] if keep else [], {}
            start = len(self.opening) + len(ids)
            spans[utterance] = (start, start + line.first_word, start + len(line.ids))
            ids = ids + line.ids
        yield _Passage(self.opening + ids + self.closing, spans)


def _similar_lengths(passages: list[_Passage], cost: int) -> list[list[_Passage]]:
    """Group passages, longest first, so that little is spent on padding."""
    ordered = sorted(passages, key=lambda passage: -len(passage.ids))
    groups: list[list[_Passage]] = []
    for i, passage in enumerate(ordered):
        shorter_by = len(groups[-1][0].ids) - len(passage.ids) if groups else 0
        # A new group would save this much on each of the next few passages.
        if not groups or shorter_by * min(len(ordered) - i, 12) > cost:
            groups.append([])
        groups[-1].append(passage)
    return groups
