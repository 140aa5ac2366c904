"""Joining an utterance's modalities into one vector."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from mmddp.config import ModelConfig
from mmddp.model.chance import side_stream
from mmddp.model.layout import window_mean


class Fusion(nn.Module):
    """Cross-modal attention (Tsai et al., 2019) with a residual, then a gated sum.

    Each modality asks the others what they have, keeps what it had itself, and is let through by
    a gate that sees the whole utterance and its dialogue.
    """

    def __init__(self, shapes: Mapping[str, tuple[int, int]], config: ModelConfig) -> None:
        """`shapes` gives each modality's number of tokens and their width."""
        super().__init__()
        width, heads = config.network.width, config.network.heads
        self.embed = nn.ModuleDict()
        for modality, shape in shapes.items():
            with side_stream(modality):
                self.embed[modality] = _TokenEmbedding(*shape, width, config.network.dropout)
        self.attend, self.gate = nn.ModuleDict(), None
        if len(shapes) > 1:
            with side_stream("fusion"):
                for modality in shapes:
                    # With a key of its own, attention is defined when all the others are absent.
                    self.attend[modality] = nn.MultiheadAttention(
                        width, heads, add_bias_kv=True, batch_first=True
                    )
                if config.fusion.gated:
                    self.gate = self._gate(width)
        self.norm = nn.LayerNorm(width)

    def _gate(self, width: int) -> nn.Module:
        """Text starts open and media nearly shut, so that media must earn its way in."""
        output = nn.Linear(width, len(self.embed))
        output.bias.data = torch.tensor([2.0 if m == "text" else -1.0 for m in self.embed])
        if "text" in self.embed:  # no gate guards what text itself takes from the others
            nn.init.zeros_(self.attend["text"].get_parameter("out_proj.weight"))
        return nn.Sequential(nn.Linear(2 * len(self.embed) * width, width), nn.GELU(), output)

    def forward(
        self, features: Mapping[str, Tensor], present: Mapping[str, Tensor], valid: Tensor
    ) -> tuple[Tensor, Tensor]:
        """From features [utterance, tokens, width] and masks [utterance], by modality, to vectors
        [utterance, width] and the gate of each modality [utterance, modality].
        """
        tokens = {}
        for modality, embed in self.embed.items():
            with side_stream(modality):
                tokens[modality] = embed(features[modality])
        streams = torch.stack([self._stream(m, tokens, present) for m in tokens], dim=1)
        gates = torch.stack([present[modality] for modality in tokens], dim=1).float()
        if self.gate is not None:
            seen = (streams * gates[..., None]).flatten(1)
            gates = (
                gates * self.gate(torch.cat([seen, window_mean(seen, valid)], 1)).float().sigmoid()
            )
        return self.norm((streams * gates[..., None]).sum(1)), gates

    def _stream(
        self, modality: str, tokens: Mapping[str, Tensor], present: Mapping[str, Tensor]
    ) -> Tensor:
        own = tokens[modality]
        if others := [other for other in tokens if other != modality]:
            keys = torch.cat([tokens[other] for other in others], dim=1)
            absent = torch.cat(
                [~present[o][:, None].expand(tokens[o].shape[:2]) for o in others], 1
            )
            own = own + self.attend[modality](own, keys, keys, absent, need_weights=False)[0]
        return own.mean(1)


class _TokenEmbedding(nn.Module):
    def __init__(self, tokens: int, features: int, width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(dropout), nn.Linear(features, width))
        self.order = nn.Parameter(0.02 * torch.randn(tokens, width))
        self.norm = nn.LayerNorm(width)

    def forward(self, features: Tensor) -> Tensor:
        embedded: Tensor = self.norm(self.project(features) + self.order)
        return embedded
