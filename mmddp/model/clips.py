"""What the audio and video encoders have in common."""

import hashlib
import json

import torch
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool1d

from mmddp.config.schema import AudioConfig, EncoderConfig, VideoConfig
from mmddp.features.batch import MediaBatch
from mmddp.hardware import autocast
from mmddp.model.pretrained import Pretrained


class ClipEncoder(Pretrained):
    """Encodes one clip at a time, as padding would change Wav2Vec2's output even under a mask."""

    blank: Tensor
    """A clip with nothing in it."""

    def __init__(self, config: AudioConfig | VideoConfig) -> None:
        self.config = config
        super().__init__(config)
        self.tokens = config.tokens
        self.fingerprint: str | None = None
        self.preprocessing = ""
        self._placement = torch.device("cpu"), torch.float32

    def steps(self, clip: Tensor) -> Tensor:
        """The clip's features over time, as [step, width]."""
        raise NotImplementedError

    def encode(self, clip: Tensor) -> Tensor:
        """[tokens, width]: the means of equal stretches of the clip."""
        return adaptive_avg_pool1d(self.steps(clip).float().T, self.tokens).T

    def extract(self, clip: Tensor) -> Tensor:
        """The clip's features for the store."""
        device, dtype = self._placement
        with torch.inference_mode(), autocast(device, dtype):
            return self.encode(clip.to(device)).cpu()

    def place(self, device: torch.device, dtype: torch.dtype) -> None:
        super().place(device, dtype)
        self._placement = device, dtype
        if self.tuning == "frozen":
            self.fingerprint = self._fingerprint()

    def forward(self, media: MediaBatch) -> Tensor:
        """[utterance, tokens, width], with zeros where a clip is absent."""
        device = media.present.device
        features = torch.zeros(len(media.present), self.tokens, self.width, device=device)
        live = self.fingerprint is None
        if media.items:
            features[media.present] = torch.stack(
                [self.encode(i) if live else i for i in media.items]
            )
        elif self.training:  # DDP needs a gradient for every weight, even in a batch without clips
            features = features + 0 * self.encode(self.blank.to(device))
        return features

    def _fingerprint(self) -> str:
        architecture = self.model.config.to_dict()
        for key in ("_name_or_path", "transformers_version"):
            architecture.pop(key, None)
        settings = self.config.model_dump(exclude=set(EncoderConfig.model_fields))
        described = json.dumps([architecture, settings, self.preprocessing], default=str)
        digest = hashlib.sha256(described.encode())
        for weight in self.model.state_dict().values():
            digest.update(weight.cpu().flatten().view(torch.uint8).numpy().data)
        return digest.hexdigest()
