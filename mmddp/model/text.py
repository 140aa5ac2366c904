"""The text encoder."""

from typing import Any

import torch
from torch import Tensor
from transformers import AutoTokenizer

from mmddp.config.schema import TextConfig
from mmddp.features.batch import TextBatch
from mmddp.features.tokens import Tokenizer
from mmddp.model.pretrained import Pretrained, from_pretrained


class TextEncoder(Pretrained):
    """An utterance is its mean token beside its first word, which is often a connective."""

    family, input_name = "RoBERTa", "input_ids"

    def __init__(self, config: TextConfig) -> None:
        super().__init__(config)
        self.tokens, self.width = 1, 2 * self.model.config.hidden_size
        # A "</s>" that somebody typed is text, not a separator.
        tokenizer = from_pretrained(AutoTokenizer, config.encoder, split_special_tokens=True)
        # RoBERTa reserves two of its positions.
        positions = getattr(self.model.config, "max_position_embeddings", 514) - 2
        self.tokenizer = Tokenizer(config, tokenizer, min(positions, 512))

    def adjust(self, architecture: Any) -> None:
        # It costs a tenth of a training step on a CPU, and dev F1 is the same without it.
        architecture.attention_probs_dropout_prob = 0.0

    def forward(self, text: TextBatch) -> Tensor:
        """[utterance, 1, width]"""
        hidden = torch.cat(
            [
                self.model(input_ids=ids, attention_mask=mask)[0].flatten(0, 1)
                for ids, mask in text.rows
            ]
        )
        start, first_word, end = text.spans.unbind(1)
        positions = torch.arange(len(hidden), device=hidden.device)
        inside = (positions >= start[:, None]) & (positions < end[:, None])
        mean = (inside.to(hidden.dtype) @ hidden).float() / (end - start)[:, None]
        return torch.cat([mean, hidden[first_word].float()], dim=1)[:, None]
