"""Lightning's Trainer, from the `trainer.*` settings."""

import inspect
import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import ModelCheckpoint
from pytorch_lightning.utilities.exceptions import MisconfigurationException
from pytorch_lightning.utilities.warnings import PossibleUserWarning

from mmddp.console import stderr
from mmddp.errors import InputError, located, shown, unknown
from mmddp.hardware import find_device, find_dtype, precision_name
from mmddp.training.callbacks import WholeCheckpoints
from mmddp.training.folder import RunFolder
from mmddp.training.progress import TrainingBar

_FIXED = {"use_distributed_sampler": False, "reload_dataloaders_every_n_epochs": 1}
_OURS = ("callbacks", "plugins", "default_root_dir", *_FIXED)


def check_settings(settings: Mapping[str, Any]) -> None:
    """Check `trainer.*` against the Trainer's own signature."""
    parameters = {n: p for n, p in inspect.signature(Trainer).parameters.items() if n not in _OURS}
    for key, value in settings.items():
        if key not in parameters:
            raise unknown("key", f"trainer.{key}", [f"trainer.{name}" for name in parameters])
        kind = Any if key == "precision" else parameters[key].annotation
        try:
            adapter = TypeAdapter(kind, config=ConfigDict(arbitrary_types_allowed=True))
            adapter.validate_python(value, strict=True)
        except ValidationError as error:
            wanted = error.errors()[0]["msg"]
            raise InputError(f"trainer.{key} is {shown(value)}. {wanted}.") from None
    if settings["max_epochs"] in (None, -1) and settings.get("max_steps", -1) == -1:
        raise InputError("trainer.max_epochs has no end, which the learning-rate schedule needs.")


def training_dtype(settings: Mapping[str, Any]) -> torch.dtype:
    accelerator = settings.get("accelerator", "auto")
    device_type = find_device().type if accelerator in ("auto", "gpu") else accelerator
    with located("trainer.precision"):
        return find_dtype(settings["precision"], device_type)


def build_trainer(folder: RunFolder, dtype: torch.dtype) -> Trainer:
    settings = {
        "num_sanity_val_steps": 0,
        "log_every_n_steps": 10,
        "enable_model_summary": False,
        "enable_progress_bar": stderr.is_terminal,
        "enable_checkpointing": True,
        **folder.config.trainer,
        **_FIXED,
        "precision": precision_name(dtype),
        "logger": False,  # RunFiles adds them once the folder is ours
    }
    callbacks: list[Callback] = []
    if settings["enable_checkpointing"]:
        name = folder.checkpoint.stem
        callbacks.append(
            ModelCheckpoint(
                folder.path, name, save_on_train_epoch_end=True, enable_version_counter=False
            )
        )
    if settings["enable_progress_bar"]:
        callbacks.append(TrainingBar())
    try:
        return Trainer(
            **settings,
            callbacks=callbacks,
            plugins=[WholeCheckpoints()],
            default_root_dir=folder.path,
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"trainer: {error}") from None


@contextmanager
def lightning_tamed() -> Iterator[None]:
    """Silence Lightning's tips, and report its refusals as errors in the user's settings."""
    loggers = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]
    levels = [logger.level for logger in loggers]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=PossibleUserWarning)
        warnings.filterwarnings("ignore", "Checkpoint directory .* exists")
        warnings.filterwarnings("ignore", "Found keys that are in the model state dict")
        warnings.filterwarnings("ignore", category=FutureWarning, module="pytorch_lightning")
        for logger in loggers:
            logger.setLevel(logging.WARNING)
        try:
            yield
        except MisconfigurationException as error:
            raise InputError(f"trainer: {error}") from None
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
