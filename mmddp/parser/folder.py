"""The model folder: model.json, and the trained weights as safetensors."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from mmddp.config import ModelConfig, validated
from mmddp.config.schema import Section
from mmddp.console import log
from mmddp.errors import InputError, located, shown
from mmddp.files import StrPath, read_text, write_bytes, write_text

FORMAT = 1
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"


class SavedModel(NamedTuple):
    config: ModelConfig
    labels: list[str]
    weights: dict[str, Tensor]


class _Description(Section):
    format: int
    labels: list[str]
    config: ModelConfig


def find_model(model: StrPath) -> Path:
    """The model folder that a run folder, model folder or Hub id stands for."""
    path = Path(model).expanduser()
    if (path / DESCRIPTION).is_file():
        return path
    if (path / "model" / DESCRIPTION).is_file():
        if not (path / "metrics.json").exists():
            log.warning("%s has not finished, so this is its best model so far.", path)
        return path / "model"
    fix = "Give a run folder, a model folder, a Hub id or `last`."
    if path.exists():
        raise InputError(f"{path}: holds no {DESCRIPTION}. {fix}")
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(model)) or path.parent.is_dir():
        raise InputError(f"{path}: no such folder. {fix}")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(str(model), allow_patterns=[DESCRIPTION, WEIGHTS]))
    except Exception:  # the Hub client and its HTTP library raise many unrelated types
        raise InputError(f"{model}: no such folder, nor a model the Hub will give. {fix}") from None


def read_model(folder: Path) -> SavedModel:
    with located(folder / DESCRIPTION):
        try:
            record = json.loads(read_text(folder / DESCRIPTION))
            version = record["format"]
        except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
            raise InputError("is damaged or incomplete. Copy the model again.") from None
        if version != FORMAT:
            raise InputError(
                f"has format {shown(version)}, and this mmddp reads format {FORMAT}. Upgrade mmddp."
            )
        description = validated(_Description, record)
    try:
        weights = load((folder / WEIGHTS).read_bytes())
    except (OSError, SafetensorError):
        raise InputError(
            f"{folder / WEIGHTS}: is missing or incomplete. Copy the model again."
        ) from None
    return SavedModel(anchor_encoders(description.config, folder), description.labels, weights)


def write_model(model: SavedModel, folder: Path) -> None:
    """The description goes last, so a folder that has one has its weights too."""
    config = anchor_encoders(model.config, Path())
    description = _Description(format=FORMAT, labels=model.labels, config=config)
    weights = {name: weight.cpu().contiguous() for name, weight in model.weights.items()}
    write_bytes(folder / WEIGHTS, save(weights))
    write_text(folder / DESCRIPTION, description.model_dump_json(indent=2) + "\n")


def anchor_encoders(config: ModelConfig, folder: Path) -> ModelConfig:
    """The config with absolute paths for the encoders that are folders, relative to `folder`."""
    sections = {}
    for modality in config.modalities:
        section = getattr(config, modality)
        if (path := folder / section.encoder).is_dir():
            sections[str(modality)] = section.model_copy(update={"encoder": str(path.resolve())})
    return config.model_copy(update=sections)
