"""A whole training run: read, train, keep the best on dev, predict and score."""

import signal
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from pytorch_lightning import Trainer
from pytorch_lightning.utilities.exceptions import SIGTERMException

from mmddp.config import Config, load_config
from mmddp.console import counted, log
from mmddp.corpora.splits import Splits, load_splits
from mmddp.evaluation import evaluate
from mmddp.files import StrPath
from mmddp.formats import write
from mmddp.hardware import precision_name
from mmddp.parser.base import ParseOptions, unparsed
from mmddp.parser.folder import read_model
from mmddp.parser.neural import NeuralParser
from mmddp.training.callbacks import RunFiles
from mmddp.training.data import DialogueData
from mmddp.training.folder import FORMAT, RunFolder
from mmddp.training.module import ParserModule
from mmddp.training.start import starting_network
from mmddp.training.trainer import build_trainer, check_settings, lightning_tamed, training_dtype


class Run(NamedTuple):
    """A finished run. `metrics` is the content of its metrics.json."""

    folder: Path
    metrics: dict[str, Any]


class _Clock:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self._started = time.perf_counter()

    def lap(self, name: str) -> None:
        self.laps[name] = round(time.perf_counter() - self._started - sum(self.laps.values()), 2)


def train(config: Config | StrPath, overrides: Iterable[str] = ()) -> Run:
    """Train from a Config, or from a preset or YAML file with `key=value` overrides.

    The same call resumes an interrupted run, and returns a finished one as it is.
    """
    if not isinstance(config, Config):
        config = load_config(config, overrides)
    elif overrides:
        raise TypeError("overrides apply to a preset or file. Pass them to load_config.")
    check_settings(config.trainer)
    clock = _Clock()
    splits = load_splits(config.data)
    folder = RunFolder(config, splits)
    clock.lap("read")
    folder.check()
    if metrics := folder.metrics():
        log.info("%s holds this run, finished.", folder.path)
        return Run(folder.path, metrics)
    try:
        with lightning_tamed():
            return Run(folder.path, _run(config, splits, folder, clock))
    except SIGTERMException:  # which would exit with status 0
        raise SystemExit(128 + signal.SIGTERM) from None
    finally:
        folder.release()


def _run(config: Config, splits: Splits, folder: RunFolder, clock: _Clock) -> dict[str, Any]:
    dtype = training_dtype(config.trainer)
    trainer = build_trainer(folder, dtype)
    torch.manual_seed(config.seed)
    network = starting_network(config, splits.dialogues["train"])
    data = DialogueData(config, splits, network, dtype)
    module = ParserModule(config, network, data)
    files = RunFiles(folder, module)
    trainer.callbacks.insert(0, files)  # type: ignore[attr-defined]

    clock.lap("load")
    resume = folder.checkpoint if folder.checkpoint.is_file() else None
    log.info(
        "%s on %s (%s, %s) in %s",
        "Resuming" if resume else "Training",
        counted(len(splits.dialogues["train"]), "dialogue"),
        config.modality_name if config.modalities else "no modality",
        precision_name(dtype),
        folder.path,
    )
    trainer.fit(module, data, ckpt_path=resume)
    if files.validated_step != trainer.global_step:  # it stopped between two validations
        trainer.validate(module, data, verbose=False)
    if not files.best:  # validation is switched off
        files.keep(trainer, None)
    clock.lap("fit")
    scores = _predict(trainer, splits, folder, precision_name(dtype))
    clock.lap("predict")

    metrics = {
        "format": FORMAT,
        "system": config.system,
        "modalities": config.modalities,
        "seed": config.seed,
        "precision": precision_name(dtype),
        "best_epoch": files.best["epoch"],
        "train_dialogues": len(splits.dialogues["train"]),
        "train_dialogues_left_out": splits.left_out,
        "train_utterances": sum(len(d.utterances) for d in splits.dialogues["train"]),
        "media": data.media_report,
        "seconds": clock.laps,
        **scores,
    }
    if trainer.is_global_zero:
        folder.finish(metrics)
    return metrics


def _predict(trainer: Trainer, splits: Splits, folder: RunFolder, precision: str) -> dict[str, Any]:
    """Parse dev and test with the model as it was saved, so that `parse` gives the same."""
    saved = read_model(folder.model) if trainer.is_global_zero else None
    saved = trainer.strategy.broadcast(saved)  # a network drive may lag behind its writer
    assert saved is not None
    parser = NeuralParser(saved, str(trainer.strategy.root_device), precision)
    data, scores = folder.config.data, {}
    options = ParseOptions(mask_bad_media=data.mask_bad_media, store=data.store)
    for split, gold in splits.dialogues.items():
        if split != "train":
            predicted = parser.predict([unparsed(dialogue) for dialogue in gold], options)
            if trainer.is_global_zero:
                write(predicted, folder.path / "predictions" / f"{split}.jsonl")
            scores[split] = evaluate(gold, predicted, folder.config.protocol)
    return scores
