"""Dropout that is quick on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Cuts each random 64-bit word into four draws.

    On a CPU, torch's own spends a word on each element, in one thread, which takes a sixth of a
    training step.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p and input.is_cpu):
            return super().forward(input)
        words = torch.empty((input.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.int16)[: input.numel()].view(input.shape)
        kept = draws >= int(self.p * 2**16) - 2**15
        return input * kept.to(input.dtype).div_(1 - self.p)


def use_quick_dropout(model: nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if type(module) is nn.Dropout:
            model.set_submodule(name, Dropout(module.p).train(module.training))
