"""The audio encoder: layers of Wav2Vec2 (Baevski et al., 2020), with pitch and energy."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torchaudio.functional import detect_pitch_frequency
from transformers import AutoFeatureExtractor

from mmddp.config.schema import AudioConfig
from mmddp.errors import InputError
from mmddp.media.audio import SAMPLE_RATE, SHORTEST
from mmddp.model.clips import ClipEncoder
from mmddp.model.pretrained import from_pretrained

_PROSODY_WIDTH = 4
_PITCH_RATE = 4000  # enough for a voice, and a sixteenth of the work


class AudioEncoder(ClipEncoder):
    family, input_name = "Wav2Vec2", "input_values"
    config: AudioConfig

    def __init__(self, config: AudioConfig) -> None:
        super().__init__(config)
        self.width = len(config.layers) * self.model.config.hidden_size + _PROSODY_WIDTH
        self.blank = torch.zeros(round(SHORTEST * SAMPLE_RATE))
        self._normalize = from_pretrained(AutoFeatureExtractor, config.encoder).do_normalize
        self.preprocessing = f"normalize={self._normalize}"

    def adjust(self, architecture: Any) -> None:
        """Leave out the layers above those that are read, and pre-training's random masking."""
        depth = max(self.config.layers)
        if depth > getattr(architecture, "num_hidden_layers", depth):
            raise InputError(
                f"audio.layers has {depth}, but {self.config.encoder} has "
                f"{architecture.num_hidden_layers} layers. Choose lower ones."
            )
        architecture.num_hidden_layers = depth
        architecture.mask_time_prob = architecture.mask_feature_prob = architecture.layerdrop = 0.0

    def steps(self, clip: Tensor) -> Tensor:
        wave = F.layer_norm(clip, clip.shape, eps=1e-7) if self._normalize else clip
        output = self.model(wave[None], output_hidden_states=True)
        states = [*output.hidden_states[: max(self.config.layers)], output.last_hidden_state]
        layers = [
            F.layer_norm(states[i][0].float(), states[i].shape[-1:]) for i in self.config.layers
        ]
        with torch.autocast(clip.device.type, enabled=False):
            return torch.cat([*layers, prosody(clip, len(layers[0]))], dim=1)


def prosody(wave: Tensor, steps: int) -> Tensor:
    """[steps, 4]: pitch in octaves and energy in bels, each also relative to the clip's own."""
    slow = F.avg_pool1d(wave[None], SAMPLE_RATE // _PITCH_RATE)
    hertz = detect_pitch_frequency(slow, _PITCH_RATE, win_length=5, freq_low=65, freq_high=500)
    pitch = F.adaptive_avg_pool1d(torch.log2(hertz / 160), steps)[0]
    power = F.adaptive_avg_pool1d(wave[None].square(), steps)[0]
    energy = torch.log10(power + 1e-7) + 3
    loud = power >= power.max() / 100  # the pitch of silence is noise
    relative = (pitch - pitch[loud].mean()) * loud
    return torch.stack([pitch * loud, relative, energy, energy - energy.mean()], dim=1)
