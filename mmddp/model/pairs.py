"""A vector for each candidate link."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from mmddp.config import ModelConfig
from mmddp.features.batch import Batch
from mmddp.features.pairs import FEATURE_VALUES, STRUCTURE_FEATURES, TIMING_FEATURES
from mmddp.model.chance import side_stream
from mmddp.model.layout import pair_ends, spread, window_mean
from mmddp.model.text import Attention

FEATURES_WIDTH = (STRUCTURE_FEATURES + TIMING_FEATURES) * (FEATURE_VALUES - 1)
_LIKENESS_VIEWS, _LIKENESS_WIDTH = 4, 16


def one_hot_features(categories: Tensor) -> Tensor:
    """From [pair, feature] to [pair, FEATURES_WIDTH]. An unknown feature is all zeros."""
    known = torch.arange(1, FEATURE_VALUES, device=categories.device)
    return (categories[..., None] == known).flatten(1)


class Pairs(nn.Module):
    def __init__(
        self, media_widths: Mapping[str, int], text_heads: int, config: ModelConfig
    ) -> None:
        super().__init__()
        width = config.network.width
        self.child, self.parent = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.root = nn.Parameter(torch.zeros(width))
        self.product = nn.Linear(width, 2 * width) if config.pairs.product else None
        # Zeros, so that a feature which training never saw, such as timing, has no effect.
        self.features = nn.Parameter(torch.zeros(FEATURES_WIDTH, width))
        self.attention = nn.Parameter(torch.zeros(2 * text_heads, width)) if text_heads else None
        self.dropout = nn.Dropout(config.network.dropout)
        with side_stream("likeness"):
            self.likeness = nn.ModuleDict(
                {m: _Likeness(w, config) for m, w in media_widths.items() if config.pairs.likeness}
            )
        self.layers = nn.ModuleList(PairAttention(config) for _ in range(config.pairs.layers))
        self.norm = nn.LayerNorm(width)

    def forward(
        self,
        units: Tensor,
        attention: Attention | None,
        media: Mapping[str, Tensor],
        present: Mapping[str, Tensor],
        batch: Batch,
    ) -> Tensor:
        """From [window, unit, width] to [pair, width], over `batch.candidates` in order."""
        child, parent = pair_ends(batch.candidates, batch.valid)
        units = units[batch.valid]
        pairs = self.child(units).index_select(0, child) + self.parent(units).index_select(
            0, parent
        )
        if self.product is not None:
            left, right = self.product(units).chunk(2, dim=1)
            pairs = pairs + left.index_select(0, child) * right.index_select(0, parent)
        chosen = one_hot_features(batch.pair_features[batch.candidates]).to(pairs.dtype)
        # Scaled up so that these few weights learn as fast as the many beside them.
        pairs = pairs + 8 * (chosen @ self.features + (child == parent)[:, None] * self.root)
        if attention is not None:
            pairs = pairs + self.dropout(attention.between(child, parent)) @ self.attention
        for modality, likeness in self.likeness.items():
            with side_stream(modality):
                pairs = pairs + likeness(media[modality], present[modality], batch)
        pairs = F.gelu(pairs)
        for layer in self.layers:
            pairs = layer(pairs, batch.candidates)
        result: Tensor = self.norm(pairs)
        return result


class _Likeness(nn.Module):
    """How alike two utterances sound or look: cosines of their features, raw and projected.

    The window's mean is taken off first, since what all its clips share tells none apart.
    In training the projection sees its input through noise. Otherwise it memorises the links by
    the small details of their clips, and irrelevant media costs accuracy.
    """

    def __init__(self, features: int, config: ModelConfig) -> None:
        super().__init__()
        self.noise = config.pairs.likeness_noise
        self.project = nn.Linear(features, _LIKENESS_VIEWS * _LIKENESS_WIDTH, bias=False)
        self.output = nn.Linear(1 + _LIKENESS_VIEWS, config.network.width, bias=False)
        # Small, or cosines that mean nothing would jostle the scores until training tames them.
        nn.init.normal_(self.output.weight, std=0.05)

    def forward(self, features: Tensor, present: Tensor, batch: Batch) -> Tensor:
        clips = features.mean(1)
        clips = (clips - window_mean(clips, batch.valid, present)) * present[:, None]
        noisy = clips
        if self.training:  # the features are layer-normalised, so one scale suits any encoder
            noisy = clips + self.noise * torch.randn_like(clips) * present[:, None]
        cosines = []
        for view in (clips, *self.project(noisy).float().chunk(_LIKENESS_VIEWS, dim=1)):
            unit = spread(F.normalize(view, eps=1e-2), batch.valid)
            cosines.append((unit @ unit.mT)[batch.candidates])
        result: Tensor = self.output(torch.stack(cosines, dim=1))
        return result


class PairAttention(nn.Module):
    """Each pair attends to the pairs with its child, and to the pairs with its parent.

    This is axial attention (Ho et al., 2019) over the child-by-parent table, with half of the
    width for each axis.
    """

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width, self.heads = config.network.width, max(config.network.heads // 2, 1)
        inner = max(width // (2 * self.heads), 1) * self.heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 6 * inner))
        self.output = nn.Linear(2 * inner, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, width), nn.GELU(), nn.Linear(width, width)
        )
        self.dropout = nn.Dropout(config.network.dropout)

    def forward(self, pairs: Tensor, candidates: Tensor) -> Tensor:
        by_child, by_parent = spread(self.project(pairs), candidates).chunk(2, dim=-1)
        rows = self._attend(by_child, candidates)
        columns = self._attend(by_parent.transpose(1, 2), candidates.mT).transpose(1, 2)
        pairs = pairs + self.output(torch.cat([rows[candidates], columns[candidates]], dim=1))
        result: Tensor = pairs + self.dropout(self.feed(pairs))
        return result

    def _attend(self, table: Tensor, mask: Tensor) -> Tensor:
        """Attention within each row of [window, row, column, query + key + value]."""
        windows, size = mask.shape[:2]
        split = table.reshape(windows * size, size, 3, self.heads, -1)
        query, key, value = split.permute(2, 0, 3, 1, 4)
        mask = mask | torch.eye(size, dtype=torch.bool, device=mask.device)  # rows of padding
        result = F.scaled_dot_product_attention(query, key, value, mask.reshape(-1, 1, 1, size))
        return result.transpose(1, 2).reshape(windows, size, size, -1)
