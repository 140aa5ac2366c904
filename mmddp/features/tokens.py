"""Utterances to token rows for a Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence

from mmddp.config.schema import TextConfig
from mmddp.dialogue import Dialogue
from mmddp.features.batch import TextBatch, TokenRows
from mmddp.features.speakers import UNKNOWN, Cast, alias

_CHARACTERS_PER_TOKEN = 16  # text is cut at this generous rate before it is tokenized
_NAME_TOKENS = 12
_PADDING_PER_CALL = 120  # another call to the encoder costs about as much as this many tokens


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
        self._opening = ids[: special.index(0)]
        self._closing = ids[len(ids) - special[::-1].index(0) :]
        self._room = positions - len(self._opening) - len(self._closing)
        self._limit = min(config.max_tokens, self._room // 2)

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
        encoded = self._encode(distinct + texts)
        prefixes = dict(zip(distinct, encoded, strict=False))
        lines = []
        for unit, name, words in zip(units, names, encoded[len(distinct) :], strict=True):
            prefix = prefixes[name][-min(_NAME_TOKENS, self._limit) :]
            ids = prefix + words[: self._limit] or [self._tokenizer.pad_token_id or 0]
            shortened = len(words) > self._limit or len(dialogue.utterances[unit].text) > cut
            lines.append(Line(ids, min(len(prefix), len(ids) - 1), shortened))
        return lines

    def batch(self, windows: Sequence[Sequence[Line]]) -> TextBatch:
        passages: list[_Passage] = []
        count = 0
        for lines in windows:
            passages += self._passages(lines, count)
            count += len(lines)
        rows, offset = [], 0
        spans = [[0, 0, 0]] * count
        for group in _similar_lengths(passages):
            tensors = [torch.tensor(passage.ids) for passage in group]
            ids = pad_sequence(tensors, True, self._tokenizer.pad_token_id or 0)
            mask = pad_sequence([torch.ones_like(tensor) for tensor in tensors], True)
            rows.append(TokenRows(ids, mask))
            for passage in group:
                for utterance, span in passage.spans.items():
                    spans[utterance] = [offset + position for position in span]
                offset += ids.shape[1]
        return TextBatch(rows, torch.tensor(spans))

    def _encode(self, texts: list[str]) -> list[list[int]]:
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
            if spans and (alone or len(ids) + len(line.ids) > self._room):
                yield _Passage(self._opening + ids + self._closing, spans)
                # The next passage starts with the end of this one, for context.
                keep = 0 if alone else min(self._room // 8, self._room - len(line.ids))
                ids, spans = ids[-keep:] if keep else [], {}
            start = len(self._opening) + len(ids)
            spans[utterance] = (start, start + line.first_word, start + len(line.ids))
            ids = ids + line.ids
        yield _Passage(self._opening + ids + self._closing, spans)


def _similar_lengths(passages: list[_Passage]) -> list[list[_Passage]]:
    """Group passages, longest first, so that little is spent on padding."""
    ordered = sorted(passages, key=lambda passage: -len(passage.ids))
    groups: list[list[_Passage]] = []
    for i, passage in enumerate(ordered):
        shorter_by = len(groups[-1][0].ids) - len(passage.ids) if groups else 0
        # A new group would save this much on each of the next few passages.
        if not groups or shorter_by * min(len(ordered) - i, 12) > _PADDING_PER_CALL:
            groups.append([])
        groups[-1].append(passage)
    return groups
