"""The whole parser network: encode, fuse, add context, score pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mmddp.config import ModelConfig
from mmddp.features.batch import Batch
from mmddp.model.base import Loss, ParsingNetwork, Scores
from mmddp.model.chance import side_stream
from mmddp.model.clips import ClipEncoder
from mmddp.model.context import Context
from mmddp.model.dropout import use_quick_dropout
from mmddp.model.fusion import Fusion
from mmddp.model.layout import spread
from mmddp.model.loss import parsing_loss
from mmddp.model.pairs import Pairs
from mmddp.model.pretrained import Pretrained
from mmddp.model.text import TextEncoder
lazy from mmddp.model.audio import AudioEncoder
lazy from mmddp.model.video import VideoEncoder


class Encoded(NamedTuple):
    units: Tensor  # [window, unit, width]
    pairs: Tensor  # [pair, width], over the batch's candidates in order
    gates: Tensor  # [window, unit, modality]


class Network(ParsingNetwork):
    def __init__(
        self, config: ModelConfig, labels: Sequence[str], acts: Sequence[str] = ()
    ) -> None:
        super().__init__(config, labels, acts)
        encoders: dict[str, Pretrained] = {}
        for modality in config.modalities:
            with side_stream(modality):
                encoders[modality] = _load_encoder(modality, config)
        self.clip_encoders = {m: e for m, e in encoders.items() if isinstance(e, ClipEncoder)}
        text = encoders.get("text")
        self.tokenizer = text.tokenizer if isinstance(text, TextEncoder) else None

        self.encoders = nn.ModuleDict(encoders)
        shapes = {m: (e.tokens, e.width) for m, e in encoders.items()}
        self.fusion = Fusion(shapes, config) if shapes else None
        self.context = Context(config)
        heads = text.heads if isinstance(text, TextEncoder) else 0
        self.pairs = Pairs({m: e.width for m, e in self.clip_encoders.items()}, heads, config)
        self.link_head = head(config, 1)
        self.relation_head = head(config, max(len(labels), 1))
        self.several_head = head(config, 1) if config.pairs.several else None
        if self.several_head is not None:
            for weight in self.several_head[-1].parameters():
                nn.init.zeros_(weight)
        with side_stream("acts"):
            self.act_head = head(config, len(acts)) if acts else None
        use_quick_dropout(self)

    def forward(self, batch: Batch) -> Scores:
        return self.score(self.encode(batch), batch)

    def loss(self, batch: Batch) -> Loss:
        return parsing_loss(self(batch), batch)

    def encode(self, batch: Batch) -> Encoded:
        features, attention = {}, None
        if batch.text is not None:
            features["text"], attention = self.encoders["text"](batch.text)
        features |= {m: self.encoders[m](clips) for m, clips in batch.media.items()}
        present = self._presence(batch)
        if self.fusion is not None:
            fused, gates = self.fusion(features, present, batch.valid)
        else:  # only places, speakers and times are left to go by
            fused = batch.valid.new_zeros(len(present["text"]), self.config.network.width).float()
            gates = fused[:, :0]
        units = self.context(spread(fused, batch.valid), batch.speakers, batch.valid)
        pairs = self.pairs(units, attention, features, present, batch)
        return Encoded(units, pairs, spread(gates, batch.valid))

    def score(self, encoded: Encoded, batch: Batch) -> Scores:
        """`links` holds log-probabilities."""
        units, pairs, gates = encoded
        links = choose_parents(self.link_head(pairs), batch.candidates)
        relations = spread(self.relation_head(pairs).float(), batch.candidates)
        odds = spread(self._odds(links[batch.candidates], pairs), batch.candidates)
        acts = None if self.act_head is None else self.act_head(units).float()
        return Scores(links, odds, relations, gates, acts)

    def silence(self, modalities: Sequence[str]) -> None:
        """Zero the last weights on each path from these modalities, so they start with no say."""
        for modality in modalities:
            paths = [f"fusion.embed.{modality}.norm", f"pairs.likeness.{modality}.output"]
            paths += [f"fusion.attend.{other}.out_proj" for other in self.encoders]
            for name, weight in self.trained_weights().items():
                if name.rpartition(".")[0] in paths:
                    weight.zero_()

    def _odds(self, shares: Tensor, pairs: Tensor) -> Tensor:
        """Two parents get half of the softmax each, as two rivals do. A head tells which it is."""
        shares = shares.clamp(max=-1e-4)
        odds = shares - torch.log(-torch.expm1(shares))
        if self.several_head is None:
            return odds.detach()
        result: Tensor = odds + self.several_head(pairs).float()[:, 0]
        return result

    def _presence(self, batch: Batch) -> dict[str, Tensor]:
        """Which utterances have each modality. In training, whole windows lose one at random."""
        present = {modality: media.present for modality, media in batch.media.items()}
        if self.training and len(self.encoders) > 1:
            for modality in present:
                with side_stream(modality):
                    chance = torch.rand(len(batch.valid), 1, device=batch.valid.device)
                kept = (chance >= self.config.fusion.modality_dropout).expand_as(batch.valid)
                present[modality] = present[modality] & kept[batch.valid]
        return {"text": batch.valid[batch.valid], **present}


def choose_parents(logits: Tensor, candidates: Tensor) -> Tensor:
    """From [pair, 1] to log-probabilities over each child's candidates, [window, child, parent]."""
    # Finite, so that rows of padding give no NaN.
    return spread(logits.float()[:, 0], candidates, -1e30).log_softmax(-1)


def _load_encoder(modality: str, config: ModelConfig) -> Pretrained:
    if modality == "audio":
        return AudioEncoder(config.audio)
    if modality == "video":
        return VideoEncoder(config.video)
    return TextEncoder(config.text, config.pairs.attention)


def head(config: ModelConfig, outputs: int) -> nn.Sequential:
    width = config.network.width
    return nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))
