"""What a run writes while it trains: logs, the best model so far, and a point to resume from."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.loggers import CSVLogger, TensorBoardLogger
from pytorch_lightning.plugins.io import TorchCheckpointIO

from mmddp.config.stored import Description
from mmddp.console import log
from mmddp.errors import InputError
from mmddp.files import replacing
from mmddp.parser.folder import SavedModel, write_model
from mmddp.report.scores import brief
from mmddp.training.folder import RunFolder
from mmddp.training.module import ParserModule


class RunFiles(Callback):
    def __init__(self, folder: RunFolder, module: ParserModule) -> None:
        self.folder, self.module = folder, module
        self.best: dict[str, Any] = {}
        self.validated_step = -1
        self._epoch = 0

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        """This runs once the media has been read, so a job with bad clips leaves no folder."""
        if stage != "fit":
            return
        if trainer.is_global_zero:
            self.folder.claim()
        if self.folder.config.trainer.get("logger", True):
            logs = self.folder.path / "logs"
            # A resumed run gets a new CSV file, as the logger would erase the one before.
            trainer.loggers = [
                TensorBoardLogger(logs, "tensorboard", "", default_hp_metric=False),
                CSVLogger(logs, "csv"),
            ]

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking:
            return
        self.validated_step = trainer.global_step
        scores = self.module.dev_scores
        # The fullest measure that dev's annotation supports.
        measures = [scores[name][m] for name in ("link_rel", "link") for m in ("f1", "recall")]
        score = next(value for value in measures if value is not None)
        if improved := not self.best or score > self.best["score"]:
            self.keep(trainer, score)
        log.info("Epoch %d: dev %s%s", self._epoch, brief(scores), " (best)" * improved)

    def keep(self, trainer: Trainer, score: float | None) -> None:
        """Make the current weights the run's model."""
        self.best = {"score": score, "epoch": self._epoch}
        if trainer.is_global_zero:
            network = self.module.network
            description = Description(
                system=self.folder.config.system,
                labels=network.labels,
                acts=tuple(network.acts),
                config=network.config,
                calibration=self.module.calibration,
            )
            write_model(SavedModel(description, network.trained_weights()), self.folder.model)

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best, "validated_step": self.validated_step}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best, self.validated_step = state_dict["best"], state_dict["validated_step"]

    def on_train_batch_start(self, trainer: Trainer, *_: Any) -> None:
        """Lightning skips the start-of-epoch hook in the epoch that it resumes."""
        self._epoch = trainer.current_epoch + 1


class WholeCheckpoints(TorchCheckpointIO):
    """Checkpoints that are never half written, and that run no code when loaded."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        with replacing(Path(path)) as scratch, scratch.open("wb") as file:
            try:
                torch.save(checkpoint, file)
            except RuntimeError as error:  # torch wraps the OSError of a full disk
                raise error.__context__ or error from None

    def load_checkpoint(
        self, path: Any, map_location: Callable[..., Any] | None = None, weights_only: Any = True
    ) -> dict[str, Any]:
        try:
            checkpoint: dict[str, Any] = torch.load(path, "cpu", weights_only=True)
        except OSError, EOFError, RuntimeError, pickle.UnpicklingError:
            raise InputError(f"{path}: is damaged. Delete it to train from the start.") from None
        return checkpoint
