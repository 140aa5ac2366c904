"""The whole parser network: encode, fuse, add context, score pairs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mmddp.config import ModelConfig
from mmddp.errors import InputError
from mmddp.features.batch import Batch
from mmddp.features.tokens import Tokenizer
from mmddp.hardware import reuse_freed_memory
from mmddp.model.chance import side_stream
from mmddp.model.clips import ClipEncoder
from mmddp.model.context import Context
from mmddp.model.dropout import use_quick_dropout
from mmddp.model.fusion import Fusion
from mmddp.model.layout import spread
from mmddp.model.pairs import Pairs
from mmddp.model.pretrained import Pretrained
from mmddp.model.text import TextEncoder


class Scores(NamedTuple):
    links: Tensor  # [window, child, parent]: log-probabilities over each child's candidates
    odds: Tensor  # [window, child, parent]: log-odds that the pair is one of the child's links
    relations: Tensor  # [window, child, parent, relation]: logits
    gates: Tensor  # [window, unit, modality]


class Network(nn.Module):
    def __init__(self, config: ModelConfig, labels: Sequence[str]) -> None:
        super().__init__()
        self.config, self.labels = config, list(labels)
        encoders: dict[str, Pretrained] = {}
        for modality in config.modalities:
            with side_stream(modality):
                encoders[modality] = _load_encoder(modality, config)
        self.clip_encoders = {m: e for m, e in encoders.items() if isinstance(e, ClipEncoder)}
        text = encoders.get("text")
        self.tokenizer: Tokenizer | None = text.tokenizer if isinstance(text, TextEncoder) else None

        self.encoders = nn.ModuleDict(encoders)
        shapes = {m: (e.tokens, e.width) for m, e in encoders.items()}
        self.fusion = Fusion(shapes, config) if shapes else None
        self.context = Context(config)
        self.pairs = Pairs({m: e.width for m, e in self.clip_encoders.items()}, config)
        self.link_head = _head(config, 1)
        self.relation_head = _head(config, max(len(labels), 1))
        self.several_head = _head(config, 1) if config.pairs.several else None
        if self.several_head is not None:
            for weight in self.several_head[-1].parameters():
                nn.init.zeros_(weight)
        use_quick_dropout(self)

    def forward(self, batch: Batch) -> Scores:
        inputs = {"text": batch.text, **batch.media}
        features = {m: encoder(inputs[m]) for m, encoder in self.encoders.items()}
        present = self._presence(batch)
        if self.fusion is not None:
            fused, gates = self.fusion(features, present, batch.valid)
        else:  # only places, speakers and times are left to go by
            fused = batch.valid.new_zeros(len(present["text"]), self.config.network.width).float()
            gates = fused[:, :0]
        units = self.context(spread(fused, batch.valid), batch.speakers, batch.valid)
        pairs = self.pairs(units, features, present, batch)
        # Finite, so that rows of padding give no NaN.
        links = spread(self.link_head(pairs).float()[:, 0], batch.candidates, -1e30)
        links = links.log_softmax(-1)
        relations = spread(self.relation_head(pairs).float(), batch.candidates)
        odds = spread(self._odds(links[batch.candidates], pairs), batch.candidates)
        return Scores(links, odds, relations, spread(gates, batch.valid))

    def place(self, device: torch.device, dtype: torch.dtype) -> None:
        """Get ready to run on a device, under autocast to `dtype`."""
        self.to(device)
        if device.type == "cpu":
            reuse_freed_memory()
        for encoder in self.modules():
            if isinstance(encoder, Pretrained):
                encoder.place(device, dtype)

    def freeze(self) -> None:
        """Get ready to parse. After this the network can be neither trained nor saved."""
        for encoder in list(self.modules()):
            if isinstance(encoder, Pretrained):
                encoder.freeze()
        self.requires_grad_(False).eval()

    def silence(self, modalities: Sequence[str]) -> None:
        """Zero the last weights on each path from these modalities, so they start with no say."""
        for modality in modalities:
            paths = [f"fusion.embed.{modality}.norm", f"pairs.likeness.{modality}.output"]
            paths += [f"fusion.attend.{other}.out_proj" for other in self.encoders]
            for name, weight in self.trained_weights().items():
                if name.rpartition(".")[0] in paths:
                    weight.zero_()

    def trained_weights(self) -> dict[str, Tensor]:
        """All that a saved model needs beside its pretrained encoders."""
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def load_trained_weights(self, weights: Mapping[str, Tensor]) -> None:
        expected = {name: weight.shape for name, weight in self.trained_weights().items()}
        found = {name: weight.shape for name, weight in weights.items()}
        if misfits := sorted(name for name, _ in expected.items() ^ found.items()):
            raise InputError(
                f"the weights do not fit the settings and encoders, starting at {misfits[0]}. "
                "Use the files and encoders that were saved together."
            )
        self.load_state_dict(weights, strict=False)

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


def _load_encoder(modality: str, config: ModelConfig) -> Pretrained:
    """The imports are here so that text alone does not wait for torchaudio and torchvision."""
    if modality == "audio":
        from mmddp.model.audio import AudioEncoder

        return AudioEncoder(config.audio)
    if modality == "video":
        from mmddp.model.video import VideoEncoder

        return VideoEncoder(config.video)
    return TextEncoder(config.text)


def _head(config: ModelConfig, outputs: int) -> nn.Sequential:
    width = config.network.width
    return nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))
