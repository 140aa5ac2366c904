"""One progress bar for the whole of training."""

from typing import Any

from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.callbacks import ProgressBar
from rich.progress import Progress

from mmddp.console import stderr


class TrainingBar(ProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self._bar = Progress(console=stderr, transient=True)
        self._task = self._bar.add_task("Training")

    def enable(self) -> None:
        self._bar.disable = False

    def disable(self) -> None:
        self._bar.disable = True

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        total = trainer.estimated_stepping_batches
        self._bar.reset(self._task, total=total, completed=trainer.global_step)
        self._bar.start()

    def on_train_batch_end(self, trainer: Trainer, module: Any, outputs: Any, *_: Any) -> None:
        description = f"Epoch {trainer.current_epoch + 1}, loss {outputs['loss']:.2f}"
        self._bar.update(self._task, completed=trainer.global_step, description=description)

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._bar.stop()

    def on_exception(self, *_: Any) -> None:
        self._bar.stop()
