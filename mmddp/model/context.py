"""Letting utterances see each other."""

import torch
from torch import Tensor, nn

from mmddp.config import ModelConfig


class Context(nn.Module):
    """Transformers over all, same-speaker and other-speaker utterances, mixed by learned weights.

    Follows the interaction module of MODDP (Gong et al., 2024).
    """

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width, self.heads = config.network.width, config.network.heads
        self.views = nn.ModuleList(
            nn.ModuleList(
                nn.TransformerEncoderLayer(
                    width,
                    self.heads,
                    2 * width,
                    config.network.dropout,
                    "gelu",
                    batch_first=True,
                    norm_first=True,
                )
                for _ in range(config.context.layers)
            )
            for _ in range(3 if config.context.speakers else 1)
        )
        self.mix = nn.Parameter(torch.zeros(len(self.views)))
        self.norm = nn.LayerNorm(width)

    def forward(self, units: Tensor, speakers: Tensor, valid: Tensor) -> Tensor:
        """[window, unit, width] to the same."""
        _, size, width = units.shape
        units = units + _positions(size, width, units.device)
        known = speakers >= 0
        compared = known[:, :, None] & known[:, None]
        same = speakers[:, :, None] == speakers[:, None]
        itself = torch.eye(size, dtype=torch.bool, device=units.device)
        masks = torch.ones_like(same), compared & same, compared & ~same

        mixed = torch.zeros_like(units)
        for layers, mask, weight in zip(self.views, masks, self.mix.softmax(0), strict=False):
            hidden = ~((mask & valid[:, None]) | itself).repeat_interleave(self.heads, dim=0)
            view = units
            for layer in layers.children():
                view = layer(view, hidden)
            mixed = mixed + weight * view
        result: Tensor = self.norm(mixed)
        return result


def _positions(size: int, width: int, device: torch.device) -> Tensor:
    """Sinusoids [size, width] (Vaswani et al., 2017), with wavelengths that suit a window."""
    channels = torch.arange(width, device=device)
    angles = torch.arange(size, device=device)[:, None] * 2 * 100 ** (-(channels // 2) * 2 / width)
    return torch.sin(angles + channels % 2 * torch.pi / 2)
