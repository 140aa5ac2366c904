"""A network over pretrained encoders, of which only the trained weights are saved."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn

from mmddp.errors import InputError
from mmddp.hardware import reuse_freed_memory
from mmddp.model.pretrained import Pretrained


class Tuned(nn.Module):
    def place(self, device: torch.device, dtype: torch.dtype) -> None:
        """Get ready to run on a device, under autocast to `dtype`."""
        self.to(device)
        if device.type == "cpu":
            reuse_freed_memory()
        else:  # cuDNN's attention is slow on a new shape, and nearly every batch has one
            torch.backends.cuda.enable_cudnn_sdp(False)
        for encoder in self.modules():
            if isinstance(encoder, Pretrained):
                encoder.place(device, dtype)

    def freeze(self, dtype: torch.dtype) -> None:
        """Get ready to parse in `dtype`. The network can then be neither trained nor saved."""
        for encoder in list(self.modules()):
            if isinstance(encoder, Pretrained):
                encoder.freeze(dtype)
        self.requires_grad_(False).eval()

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


def restored[T: Tuned](
    build: Callable[[], T], weights: Mapping[str, Tensor], device: torch.device, dtype: torch.dtype
) -> T:
    """A saved network, ready to parse. The caller's random state is left alone."""
    with torch.random.fork_rng(devices=[]):
        network = build()
    network.load_trained_weights(weights)
    network.freeze(dtype)
    network.place(device, dtype)
    return network
