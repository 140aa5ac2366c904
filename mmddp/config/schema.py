"""Every setting, with its type, range and default. docs/configuration.md explains them."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from mmddp.config.systems import MAIN_NETWORK, WITH_ACTS, System, cannot_read

Modality = Literal["text", "audio", "video"]
Tuning = Literal["frozen", "lora", "full"]
Share = Annotated[float, Field(ge=0, lt=1)]
Files = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

# Each is a single token for RoBERTa and for English BERT.
_ALIASES = (
    "John Mary David Sarah Paul Anna James Laura Peter Emma Tom Lisa Alex Kate Sam Jane "
    "Chris Amy Ben Maria Eric Susan Kevin Alice Brian Helen Adam Karen Steve Julia Mike Nancy"
)


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True
    )


class EncoderConfig(Section):
    encoder: str
    tuning: Tuning = "frozen"
    lora_rank: PositiveInt = 16
    lora_depth: Annotated[float, Field(gt=0, le=1)] = 0.66


class TextConfig(EncoderConfig):
    encoder: str = "FacebookAI/roberta-base"
    tuning: Tuning = "lora"
    scope: Literal["dialogue", "utterance"] = "dialogue"
    aliases: list[str] = _ALIASES.split()
    max_tokens: Annotated[int, Field(ge=4)] = 128
    mix: PositiveInt = 8
    masking: Share = 0.08


class AudioConfig(EncoderConfig):
    encoder: str = "facebook/wav2vec2-base-960h"
    layers: Annotated[list[PositiveInt], Field(min_length=1)] = [1, 3]
    tokens: PositiveInt = 4
    max_seconds: Annotated[float, Field(ge=0.5)] = 20


class VideoConfig(EncoderConfig):
    encoder: str = "google/vit-base-patch16-224"
    fps: PositiveFloat = 1
    max_frames: PositiveInt = 16
    tokens: PositiveInt = 4


class NetworkConfig(Section):
    width: PositiveInt = 256
    heads: PositiveInt = 4
    dropout: Share = 0.1

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width {self.width} must be a multiple of heads {self.heads}")
        return self


class FusionConfig(Section):
    gated: bool = True
    modality_dropout: Share = 0.15


class ContextConfig(Section):
    layers: NonNegativeInt = 1
    speakers: bool = True


class PairsConfig(Section):
    layers: NonNegativeInt = 1
    product: bool = True
    structure: bool = True
    attention: bool = True
    timing: bool = True
    likeness: bool = True
    likeness_noise: NonNegativeFloat = 0.8
    several: bool = True


class WindowConfig(Section):
    size: Annotated[int, Field(ge=2, le=512)] = 64
    reach: PositiveInt = 20
    ahead: NonNegativeInt = 3

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.size <= self.reach + self.ahead:
            raise ValueError(
                f"size {self.size} must exceed reach {self.reach} plus ahead {self.ahead}"
            )
        return self


class PromptConfig(Section):
    model: str | None = None
    shots: NonNegativeInt = 0
    temperature: NonNegativeFloat | None = 0
    retries: NonNegativeInt = 4
    timeout: PositiveFloat = 300
    concurrency: Annotated[int, Field(ge=1, le=256)] = 4


class BertlineConfig(Section):
    hidden: NonNegativeInt = 0


class LlamipaConfig(Section):
    history: bool = True


class ModelConfig(Section):
    """The settings that define a parser, which are saved with its weights."""

    modalities: list[Modality] = ["text"]
    text: TextConfig = TextConfig()
    audio: AudioConfig = AudioConfig()
    video: VideoConfig = VideoConfig()
    network: NetworkConfig = NetworkConfig()
    fusion: FusionConfig = FusionConfig()
    context: ContextConfig = ContextConfig()
    pairs: PairsConfig = PairsConfig()
    window: WindowConfig = WindowConfig()
    prompt: PromptConfig = PromptConfig()
    bertline: BertlineConfig = BertlineConfig()
    llamipa: LlamipaConfig = LlamipaConfig()
    decoder: Literal["greedy", "mst", "dag", "ilp"] = "mst"

    @field_validator("modalities", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if not (names := re.findall(r"[^\s,+]+", value.lower())):
            raise ValueError("is empty. Name some of text, audio and video, or write none")
        return [] if names == ["none"] else names

    @field_validator("modalities")
    @classmethod
    def _order(cls, value: list[Modality]) -> list[Modality]:
        return [modality for modality in get_args(Modality) if modality in value]

    @property
    def modality_name(self) -> str:
        return "+".join(self.modalities) or "none"

    @property
    def media_modalities(self) -> list[str]:
        return [modality for modality in self.modalities if modality != "text"]


class Calibration(Section):
    """A link's confidence is the logistic function of `scale` times its log-odds, plus `bias`."""

    scale: PositiveFloat = 1
    bias: float = 0


class DataConfig(Section):
    root: str = "."
    train: Files | None = None
    dev: Files | None = None
    test: Files | None = None
    auxiliary: Files | None = None
    media: str | None = None
    columns: dict[str, str] = {}
    mask_bad_media: bool = False
    store: str | None = None
    shards: PositiveInt = 1


class OptimizerConfig(Section):
    lr: PositiveFloat = 5e-4
    lora_lr: PositiveFloat = 4e-4
    full_lr: PositiveFloat = 4e-5
    weight_decay: NonNegativeFloat = 0.01
    warmup: Share = 0.08
    batch_tokens: PositiveInt = 600


class Config(ModelConfig):
    """The settings of a training run."""

    name: str = "run"
    system: System = "default"
    init: str | None = None
    acts: bool = False
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    output: str | None = None
    protocol: Literal["links", "shi", "rooted", "moddp"] = "links"
    data: DataConfig = DataConfig()
    optimizer: OptimizerConfig = OptimizerConfig()
    trainer: dict[str, Any] = {}

    @field_validator("trainer")
    @classmethod
    def _trainer_defaults(cls, value: dict[str, Any]) -> dict[str, Any]:
        return {"max_epochs": 6, "gradient_clip_val": 1.0, "precision": "auto", **value}

    @model_validator(mode="after")
    def _suits_system(self) -> Self:
        system = self.system
        if lack := cannot_read(system, self.modalities):
            raise ValueError(f"system={system} {lack}")
        if system not in MAIN_NETWORK and self.init is not None:
            raise ValueError(f"system={system} cannot start from a model. Drop init")
        if system not in WITH_ACTS and self.acts:
            raise ValueError(f"system={system} has no head for dialogue acts. Drop acts")
        if system != "rltst" and self.data.auxiliary:
            raise ValueError(f"system={system} has no second task. Drop data.auxiliary")
        if system == "rltst" and not self.data.auxiliary:
            raise ValueError("system=rltst needs dialogues for its second task. Set data.auxiliary")
        return self

    def model_part(self) -> ModelConfig:
        return ModelConfig(**{name: getattr(self, name) for name in ModelConfig.model_fields})
