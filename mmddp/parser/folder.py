"""The model folder: model.json, and the trained weights as safetensors."""

from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from mmddp.config.stored import DESCRIPTION, WEIGHTS, Description, anchor_encoders, read_description
from mmddp.errors import InputError
from mmddp.files import write_bytes, write_text


class SavedModel(NamedTuple):
    description: Description
    weights: dict[str, Tensor]


def read_model(folder: Path) -> SavedModel:
    description = read_description(folder)
    try:
        return SavedModel(description, load((folder / WEIGHTS).read_bytes()))
    except OSError, SafetensorError:
        raise InputError(
            f"{folder / WEIGHTS}: is missing or incomplete. Copy the model again."
        ) from None


def write_model(model: SavedModel, folder: Path) -> None:
    """The description goes last, so a folder that has one has its weights too."""
    description = anchor_encoders(model.description, Path())
    weights = {name: weight.cpu().contiguous() for name, weight in model.weights.items()}
    write_bytes(folder / WEIGHTS, save(weights))
    write_text(folder / DESCRIPTION, description.model_dump_json(indent=2) + "\n")
