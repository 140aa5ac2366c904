"""Loading a Hugging Face model, and choosing which of its weights train."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import torch
from torch import nn
from transformers import AutoConfig, AutoModel, Conv1D
from transformers.utils import logging
lazy from peft import LoraConfig, inject_adapter_in_model

from mmddp.config.schema import EncoderConfig
from mmddp.errors import InputError


def from_pretrained(kind: Any, name: str, **options: Any) -> Any:
    """`kind.from_pretrained`, quietly, without running the repository's code."""
    try:
        with _quiet():
            return kind.from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # the libraries below raise a dozen unrelated types
        reason = (str(error).strip() or repr(error)).splitlines()[0]
        raise InputError(
            f"the encoder {name!r} cannot be loaded: {reason}\n"
            "Give a Hugging Face model id or a folder, and check the connection."
        ) from None


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    previous = logging.set_tqdm_hook(
        lambda factory, args, options: factory(*args, **options | _bar_options(options))
    )
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(previous)


def _bar_options(options: dict[str, Any]) -> dict[str, Any]:
    """Downloads keep their progress bars, and reading weights from disk does not."""
    return {"disable": True} if options.get("desc") == "Loading weights" else {}


class Pretrained(nn.Module):
    """An encoder that turns each utterance into [tokens, width] features."""

    family: str
    input_name: str
    tokens: int
    width: int

    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.tuning = config.tuning
        architecture = from_pretrained(AutoConfig, config.encoder)
        self.adjust(architecture)
        self.model: Any = self.load(config.encoder, architecture)
        if self.model.main_input_name != self.input_name or architecture.is_encoder_decoder:
            raise self.unsuitable(config)
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None  # unused, which DDP does not allow
        self.model.requires_grad_(self.tuning == "full")
        if self.tuning == "lora":
            self._add_adapters(config)
        for parameter in self.model.parameters():
            if parameter.requires_grad:  # whatever precision the checkpoint has
                parameter.data = parameter.data.float()

    def adjust(self, architecture: Any) -> None:
        """Change the model's own config before it is built."""

    def load(self, name: str, architecture: Any) -> Any:
        return from_pretrained(AutoModel, name, config=architecture, dtype=torch.float32)

    def adapted_part(self) -> nn.Module:
        """The part of the model that gets LoRA."""
        part: nn.Module = self.model
        return part

    def unsuitable(self, config: EncoderConfig) -> InputError:
        return InputError(f"{config.encoder!r} is not an encoder like {self.family}. Choose one.")

    def train(self, mode: bool = True) -> Self:
        return super().train(mode and self.tuning != "frozen")

    def freeze(self, dtype: torch.dtype) -> None:
        """End training. LoRA is folded into the weights, so that it costs nothing to run."""
        for name, module in list(self.model.named_modules()):
            if hasattr(module, "lora_A"):
                module.float().merge()  # a checkpoint's bf16 would round off what was learned
                self.model.set_submodule(name, module.get_base_layer().to(dtype))
        self.tuning = "frozen"
        self.requires_grad_(False).eval()

    def place(self, device: torch.device, dtype: torch.dtype) -> None:
        """Keep weights that do not train in the dtype they run in, to save casting every step."""
        self.to(device)
        if device.type == "cpu":  # where the fused kernel is the slower one at these lengths
            self.attend_eagerly()
        for parameter in self.model.parameters():
            if not parameter.requires_grad:
                parameter.data = parameter.data.to(dtype)

    def attend_eagerly(self) -> None:
        with _quiet():
            self.model.set_attn_implementation("eager")

    def _add_adapters(self, config: EncoderConfig) -> None:
        """Adapt the upper layers, so that the backward pass can stop short of the lower ones."""
        layer_of = {
            name: next((int(part) for part in name.split(".") if part.isdigit()), 0)
            for name, module in self.adapted_part().named_modules()
            if type(module) in (nn.Linear, Conv1D)  # the second is GPT-2's linear layer
        }
        lowest = int((1 - config.lora_depth) * (1 + max(layer_of.values())))
        targets = [name for name, layer in layer_of.items() if layer >= lowest]
        rank = config.lora_rank
        inject_adapter_in_model(
            LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), self.adapted_part()
        )
        for module in self.model.modules():
            if hasattr(module, "lora_A"):
                module.cast_input_dtype_enabled = False  # autocast sees to it
