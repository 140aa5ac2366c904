"""The video encoder: a Vision Transformer (Dosovitskiy et al., 2021) over sampled frames."""

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import layer_norm
from transformers import AutoImageProcessor

from mmddp.config.schema import VideoConfig
from mmddp.model.clips import ClipEncoder
from mmddp.model.pretrained import from_pretrained


class VideoEncoder(ClipEncoder):
    """A frame is its class token beside its mean patch."""

    family, input_name = "ViT", "pixel_values"

    def __init__(self, config: VideoConfig) -> None:
        super().__init__(config)
        sizes = self.model.config.to_dict()
        self.width = 2 * sizes.get("hidden_size", sizes.get("num_features", 0))
        if not self.width:
            raise self.unsuitable(config)
        self.blank = torch.zeros(1, 32, 32, 3, dtype=torch.uint8)
        self._processor = from_pretrained(AutoImageProcessor, config.encoder)
        self.preprocessing = self._processor.to_json_string()

    def steps(self, clip: Tensor) -> Tensor:
        frames = [Image.fromarray(frame) for frame in clip.cpu().numpy()]
        pixels = self._processor(frames, return_tensors="pt")
        hidden = self.model(pixel_values=pixels["pixel_values"].to(clip.device))[0].float()
        if hidden.ndim != 3:
            raise self.unsuitable(self.config)
        views = torch.stack([hidden[:, 0], hidden[:, 1:].mean(1)], dim=1)
        return layer_norm(views, views.shape[-1:]).flatten(1)
