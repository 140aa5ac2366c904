"""The text encoder."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm
from transformers import AutoTokenizer

from mmddp.config.schema import TextConfig
from mmddp.features.batch import TextBatch, TokenRows
from mmddp.features.tokens import Tokenizer
from mmddp.hardware import call_cost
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


class TextModel(Pretrained):
    """A model like RoBERTa, and its tokenizer."""

    family, input_name = "RoBERTa", "input_ids"

    def __init__(self, config: TextConfig) -> None:
        super().__init__(config)
        self.tokenizer = load_tokenizer(config, self.model.config)

    def adjust(self, architecture: Any) -> None:
        # It costs a tenth of a training step on a CPU, and dev F1 is the same without it.
        architecture.attention_probs_dropout_prob = 0.0

    def place(self, device: torch.device, dtype: torch.dtype) -> None:
        super().place(device, dtype)
        self.tokenizer.call_cost = call_cost(device)


class TextEncoder(TextModel):
    """An utterance is its mean token beside its first word, which is often a connective."""

    def __init__(self, config: TextConfig, attention: bool) -> None:
        super().__init__(config)
        architecture = self.model.config
        self.tokens, self.width = 1, 2 * architecture.hidden_size
        self.masking, mixed = config.masking, min(config.mix, architecture.num_hidden_layers)
        self.mix = nn.Parameter(torch.zeros(mixed)) if mixed > 1 else None
        self.heads = attention * architecture.num_hidden_layers * architecture.num_attention_heads
        if attention:
            self.attend_eagerly()  # a fused kernel does not give its weights

    def forward(self, text: TextBatch) -> tuple[Tensor, Attention | None]:
        """The features are [utterance, 1, width]."""
        states, shares, lines = [], [], int(text.homes[:, 1].max()) + 1
        for rows in text.rows:
            output = self.model(
                input_ids=self._masked(rows),
                attention_mask=rows.mask,
                output_hidden_states=self.mix is not None,
                output_attentions=bool(self.heads),
            )
            states.append(self._mixed(output).flatten(0, 1))
            if self.heads:
                shares.append(_shares(output.attentions, rows, lines))
        hidden = torch.cat(states)
        start, first_word, end = text.spans.unbind(1)
        positions = torch.arange(len(hidden), device=hidden.device)
        inside = (positions >= start[:, None]) & (positions < end[:, None])
        mean = (inside.to(hidden.dtype) @ hidden).float() / (end - start)[:, None]
        features = torch.cat([mean, hidden[first_word].float()], dim=1)[:, None]
        return features, Attention(torch.cat(shares), text.homes) if shares else None

    def _masked(self, rows: TokenRows) -> Tensor:
        """In training, some words are hidden, so that no link is learned by one word alone."""
        if not (self.training and self.masking):
            return rows.ids
        drawn = torch.rand(rows.ids.shape, device=rows.ids.device) < self.masking
        return rows.ids.masked_fill(drawn & rows.words, self.tokenizer.mask)

    def _mixed(self, output: Any) -> Tensor:
        """The top layers under learned weights, as in ELMo (Peters et al., 2018)."""
        mixed: Tensor = output[0]
        if self.mix is not None:
            layers = [layer_norm(h, h.shape[-1:]) for h in output.hidden_states[-len(self.mix) :]]
            # Scaled up so that these few weights learn as fast as the many beside them.
            weights = (8 * self.mix).softmax(0)
            mixed = (weights[None] @ torch.stack(layers).flatten(1)).view_as(mixed)
        return mixed


@torch.no_grad()  # letting the parser's gradient reshape the attention gains nothing on dev
def _shares(layers: list[Tensor], rows: TokenRows, lines: int) -> Tensor:
    """From each layer's [passage, head, token, token] to [passage, line, line, head]."""
    members = (
        rows.lines[:, None] == torch.arange(lines, device=rows.lines.device)[:, None]
    ).float()
    mean = (members / members.sum(-1, keepdim=True).clamp(min=1))[:, None]
    pooled = torch.cat([mean @ layer for layer in layers], dim=1) @ mean.mT
    return pooled.permute(0, 2, 3, 1) * rows.mask.sum(1)[:, None, None, None]
