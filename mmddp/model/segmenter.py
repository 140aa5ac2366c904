"""A network that finds where discourse units begin within a turn."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mmddp.config.schema import TextConfig
from mmddp.model.dropout import use_quick_dropout
from mmddp.model.text import TextModel
from mmddp.model.tuned import Tuned

# The included weights depend on these.
SETTINGS = TextConfig(lora_rank=4, lora_depth=0.66)
_TOKENS_PER_WORD, _LONGEST_WORD = 3, 40
_WORDS, _MARGIN = 120, 20


class Stretch(NamedTuple):
    """Words of a turn that are read together, and the places among them that are decided."""

    turn: int
    words: Sequence[str]
    decided: range


def stretches(turns: Sequence[Sequence[str]]) -> Iterator[Stretch]:
    """Each word but a turn's first is decided once, in order, with context on both sides."""
    for turn, words in enumerate(turns):
        for first in range(1, len(words), _WORDS):
            start, end = max(first - _MARGIN, 0), min(first + _WORDS, len(words))
            yield Stretch(turn, words[start : end + _MARGIN], range(first - start, end - start))


class Segmenter(Tuned):
    def __init__(self, settings: TextConfig = SETTINGS) -> None:
        super().__init__()
        self.text = TextModel(settings)
        self.head = nn.Linear(2 * self.text.model.config.hidden_size, 1)
        use_quick_dropout(self)

    def forward(self, batch: Sequence[Stretch]) -> list[Tensor]:
        """For each stretch, the log-odds that each decided word begins a unit."""
        tokenizer, device = self.text.tokenizer, self.head.weight.device
        pieces = iter(tokenizer.encode([f" {w[:_LONGEST_WORD]}" for s in batch for w in s.words]))
        rows, starts = [], []
        for stretch in batch:
            words = [next(pieces) for _ in stretch.words]
            # A word's last token is kept, as it is often punctuation.
            words = [word[:-1][: _TOKENS_PER_WORD - 1] + word[-1:] for word in words]
            ids = [*tokenizer.opening, *(t for word in words for t in word), *tokenizer.closing]
            rows.append(torch.tensor(ids))
            before = list(accumulate(map(len, words), initial=len(tokenizer.opening)))
            starts.append(torch.tensor([before[place] for place in stretch.decided]))
        hidden = self.text.model(
            input_ids=pad_sequence(rows, True, tokenizer.padding).to(device),
            attention_mask=pad_sequence([torch.ones_like(row) for row in rows], True).to(device),
        )[0]
        odds = self.head(torch.cat([hidden.roll(1, 1), hidden], dim=2)).float()[..., 0].cpu()
        return [row[places] for row, places in zip(odds, starts, strict=True)]
