"""A causal language model, which may also hear and see."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    MODEL_FOR_MULTIMODAL_LM_MAPPING,
    AutoModelForCausalLM,
    AutoModelForMultimodalLM,
    AutoProcessor,
    DynamicCache,
    DynamicLayer,
)

from mmddp.config import ModelConfig
from mmddp.errors import InputError
from mmddp.media.audio import SAMPLE_RATE
from mmddp.model.pretrained import Pretrained, from_pretrained
from mmddp.model.text import load_tokenizer

Piece = dict[str, Tensor]
"""A stretch of the model's input: `input_ids` [1, token], and whatever its media adds."""

_KINDS = {"audio": ("audio", "feature_extractor"), "video": ("image", "image_processor")}
_TOKEN_KINDS = "mm_token_type_ids"


def words(ids: Sequence[int]) -> Piece:
    return {"input_ids": torch.tensor([ids], dtype=torch.long)}


def length(pieces: Sequence[Piece]) -> int:
    return sum(piece["input_ids"].shape[1] for piece in pieces)


def has_media(pieces: Sequence[Piece]) -> bool:
    return any(len(piece) > 1 for piece in pieces)


class Memory(NamedTuple):
    """What a model has read of some texts."""

    cache: Any
    filled: Tensor  # [text, slot of the cache]: false for padding, and for what is forgotten

    def keeping(self, row: int, tokens: int) -> Memory:
        """With only the first tokens of one text. The cache is changed in place."""
        filled = self.filled.clone()
        filled[row] &= filled[row].cumsum(0) <= tokens
        used = int(filled.any(0).nonzero().max()) + 1
        self.cache.crop(used - filled.shape[1])
        return Memory(self.cache, filled[:, :used])


class Backbone(Pretrained):
    family, input_name = "Llama", "input_ids"

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config.text)
        name, architecture = config.text.encoder, self.model.config.get_text_config()
        self.tokenizer = load_tokenizer(config.text, architecture)
        self._positions = getattr(architecture, "max_position_embeddings", torch.inf)
        self._processor = from_pretrained(AutoProcessor, name) if config.media_modalities else None
        self._placeholders = {m: self._placeholder(m, name) for m in config.media_modalities}
        # Texts read side by side leave gaps in the cache, which media, sliding windows and
        # recurrent layers would count.
        self.skips_gaps = (
            not config.media_modalities
            and hasattr(architecture, "rope_parameters")
            and {type(part) for part in DynamicCache(config=architecture).layers} == {DynamicLayer}
        )

    def load(self, name: str, architecture: Any) -> Any:
        """In the checkpoint's own precision, which halves what a large model needs to load."""
        if type(architecture) in MODEL_FOR_MASKED_LM_MAPPING:  # it would see its own answers
            raise InputError(f"{name!r} is not a causal language model like Llama. Choose one.")
        multimodal = type(architecture) in MODEL_FOR_MULTIMODAL_LM_MAPPING
        kind = AutoModelForMultimodalLM if multimodal else AutoModelForCausalLM
        model = from_pretrained(kind, name, config=architecture, dtype="auto")
        return getattr(model, "thinker", model)  # the rest of Qwen2.5-Omni only speaks

    def adjust(self, architecture: Any) -> None:
        architecture.enable_audio_output = False

    def adapted_part(self) -> nn.Module:
        decoder: nn.Module = self.model.get_decoder()
        return decoder

    def clip(self, modality: str, content: Tensor) -> Piece:
        """A waveform or some frames, as the model's own processor prepares them."""
        assert self._processor is not None
        array, text = content.cpu().numpy(), self._placeholders[modality]
        if modality == "audio":
            # Silence fills a clip that is too short to be given a token.
            wave = nn.functional.pad(content, (0, max(SAMPLE_RATE // 4 - len(content), 0)))
            media = {"audio": [wave.cpu().numpy()], "sampling_rate": SAMPLE_RATE}
        else:
            media = {"images": list(array), "input_data_format": "channels_last"}
            text *= len(array)
        piece = self._processor(text=[text], **media, add_special_tokens=False, return_tensors="pt")
        return {key: value for key, value in piece.items() if key != "attention_mask"}

    def forward(
        self,
        texts: Sequence[Sequence[Piece]],
        places: Sequence[tuple[int, int]],
        memory: Memory | None = None,
    ) -> tuple[Tensor, Memory]:
        """The logits [place, vocabulary] of what follows each (text, position)."""
        inputs = _joined(texts, self.tokenizer.padding)
        cache, filled = None, inputs["attention_mask"].bool()
        if memory is not None:
            added = inputs.pop("attention_mask").shape[1]
            cache, filled = memory.cache, torch.cat([memory.filled, filled], dim=1)
            if not filled.all():
                positions = filled.cumsum(1)[:, -added:] - 1
                inputs |= {"attention_mask": filled, "position_ids": positions}
        if filled.sum(1).max() > self._positions:
            raise InputError(
                f"a window takes over {self._positions:,} tokens, which is all that the backbone "
                "reads. Lower window.size, text.max_tokens or video.max_frames."
            )
        inputs = {key: value.to(self.model.device) for key, value in inputs.items()}
        # Logits for the whole vocabulary are dear, so the output layer sees only these places.
        head, (rows, columns) = self.model.get_output_embeddings(), torch.tensor(places).T
        with head.register_forward_pre_hook(lambda _, hidden: hidden[0][rows, columns][None]):
            output = self.model(**inputs, cache=cache, use_cache=not self.training)
        return output.logits[0].float(), Memory(output.cache, filled)

    def _placeholder(self, modality: str, name: str) -> str:
        """What the model's chat template writes where a clip goes."""
        kind, part = _KINDS[modality]
        if not hasattr(self._processor, part):
            raise InputError(
                f"{name!r} takes no {modality}. Set text.encoder to a model that does, or take "
                f"{modality} out of modalities."
            )
        assert self._processor is not None
        mark = {"type": "text", "text": "\0"}
        message = {"role": "user", "content": [mark, {"type": kind, kind: ""}, mark]}
        text: str = self._processor.apply_chat_template([message], tokenize=False)
        return text.split("\0")[1]


def _joined(texts: Sequence[Sequence[Piece]], padding: int) -> Piece:
    """Each text's tokens make a row, and all the media is stacked in order."""

    def rows(tokens: Callable[[Piece], Tensor], fill: int = 0) -> Tensor:
        return pad_sequence([torch.cat([tokens(p)[0] for p in text]) for text in texts], True, fill)

    pieces = [piece for text in texts for piece in text]
    keys = {key for piece in pieces for key in piece} - {"input_ids", _TOKEN_KINDS}
    joined = {key: torch.cat([piece[key] for piece in pieces if key in piece]) for key in keys}
    joined["input_ids"] = rows(lambda piece: piece["input_ids"], padding)
    joined["attention_mask"] = rows(lambda piece: torch.ones_like(piece["input_ids"]))
    if any(_TOKEN_KINDS in piece for piece in pieces):
        joined[_TOKEN_KINDS] = rows(lambda piece: piece.get(_TOKEN_KINDS, 0 * piece["input_ids"]))
    return joined
