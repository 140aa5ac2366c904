"""The text encoder."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AutoTokenizer

from mmddp.config.schema import TextConfig
from mmddp.features.batch import TextBatch, TokenRows
from mmddp.features.tokens import Tokenizer
from mmddp.model.pretrained import Pretrained, from_pretrained


class Attention(NamedTuple):
    """How much each of the encoder's heads attends from each utterance to each other one.

    A share of 1 is what a head would give if it attended to all tokens alike.
    """

    shares: Tensor  # [passage, from line, to line, head]
    homes: Tensor  # [utterance, 2]: its passage, and its line there

    def between(self, first: Tensor, second: Tensor) -> Tensor:
        """[pair, 2 * head]: log shares both ways, or zeros for a pair that was read apart."""
        (passage, ours), (other, theirs) = self.homes[first].T, self.homes[second].T
        both = torch.cat(
            [self.shares[passage, ours, theirs], self.shares[passage, theirs, ours]], 1
        )
        return ((both.float() + 0.02).log() + 1) * (passage == other)[:, None]


def load_tokenizer(config: TextConfig, architecture: Any) -> Tokenizer:
    # A "</s>" that somebody typed is text, not a separator.
    tokenizer = from_pretrained(AutoTokenizer, config.encoder, split_special_tokens=True)
    # RoBERTa reserves two of its positions.
    positions = getattr(architecture, "max_position_embeddings", 514) - 2
    return Tokenizer(config, tokenizer, min(positions, 512))


class TextEncoder(Pretrained):
    """An utterance is its mean token beside its first word, which is often a connective."""

    family, input_name = "RoBERTa", "input_ids"

    def __init__(self, config: TextConfig, attention: bool = False) -> None:
        super().__init__(config)
        architecture = self.model.config
        self.tokens, self.width = 1, 2 * architecture.hidden_size
        self.heads = attention * architecture.num_hidden_layers * architecture.num_attention_heads
        self.tokenizer = load_tokenizer(config, architecture)
        if attention:
            self.attend_eagerly()  # a fused kernel does not give its weights

    def adjust(self, architecture: Any) -> None:
        # It costs a tenth of a training step on a CPU, and dev F1 is the same without it.
        architecture.attention_probs_dropout_prob = 0.0

    def forward(self, text: TextBatch) -> tuple[Tensor, Attention | None]:
        """The features are [utterance, 1, width]."""
        states, shares, lines = [], [], int(text.homes[:, 1].max()) + 1
        for rows in text.rows:
            output = self.model(
                input_ids=rows.ids, attention_mask=rows.mask, output_attentions=bool(self.heads)
            )
            states.append(output[0].flatten(0, 1))
            if self.heads:
                shares.append(_shares(output.attentions, rows, lines))
        hidden = torch.cat(states)
        start, first_word, end = text.spans.unbind(1)
        positions = torch.arange(len(hidden), device=hidden.device)
        inside = (positions >= start[:, None]) & (positions < end[:, None])
        mean = (inside.to(hidden.dtype) @ hidden).float() / (end - start)[:, None]
        features = torch.cat([mean, hidden[first_word].float()], dim=1)[:, None]
        return features, Attention(torch.cat(shares), text.homes) if shares else None


@torch.no_grad()  # letting the parser's gradient reshape the attention gains nothing on dev
def _shares(layers: list[Tensor], rows: TokenRows, lines: int) -> Tensor:
    """From each layer's [passage, head, token, token] to [passage, line, line, head]."""
    members = (
        rows.lines[:, None] == torch.arange(lines, device=rows.lines.device)[:, None]
    ).float()
    mean = (members / members.sum(-1, keepdim=True).clamp(min=1))[:, None]
    pooled = torch.cat([mean @ layer for layer in layers], dim=1) @ mean.mT
    return pooled.permute(0, 2, 3, 1) * rows.mask.sum(1)[:, None, None, None]
