"""Getting a run's model into its folder: by Lightning, or by a system's own means."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import torch

from mmddp.config import Config
from mmddp.console import counted, log
from mmddp.corpora.splits import Splits
from mmddp.dialogue.cutting import linked_pairs
from mmddp.errors import InputError
from mmddp.hardware import precision_name
from mmddp.launch import is_first_process
from mmddp.parser import Parser
from mmddp.parser.folder import read_model, write_model
from mmddp.parser.stored import open_parser, system_module
from mmddp.training.callbacks import RunFiles
from mmddp.training.data import DialogueData
from mmddp.training.folder import RunFolder
from mmddp.training.module import ParserModule
from mmddp.training.start import starting_network
from mmddp.training.trainer import build_trainer, training_dtype


class Clock:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self._started = time.perf_counter()

    def lap(self, name: str) -> None:
        self.laps[name] = round(time.perf_counter() - self._started - sum(self.laps.values()), 2)


class Fitted(NamedTuple):
    """The parser is the model as it was saved, so that `parse` gives the same as the run."""

    parser: Parser
    precision: str
    best_epoch: int | None
    media: dict[str, Any]


def fit_network(config: Config, splits: Splits, folder: RunFolder, clock: Clock) -> Fitted:
    dtype = training_dtype(config.trainer)
    trainer = build_trainer(folder, dtype)
    torch.manual_seed(config.seed)
    if config.system == "relations":
        pairs = {split: linked_pairs(whole) for split, whole in splits.dialogues.items()}
        splits = replace(splits, dialogues=pairs)
    resume = folder.checkpoint if folder.checkpoint.is_file() else None
    network = starting_network(config, splits.dialogues["train"], resumed=bool(resume))
    if splits.auxiliary:
        network.learn_also_from(splits.auxiliary)
    data = DialogueData(config, splits, network, dtype)
    module = ParserModule(config, network, data)
    files = RunFiles(folder, module)
    trainer.callbacks.insert(0, files)  # type: ignore[attr-defined]

    clock.lap("load")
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

    saved = read_model(folder.model) if trainer.is_global_zero else None
    saved = trainer.strategy.broadcast(saved)  # a network drive may lag behind its writer
    assert saved is not None
    parser = open_parser(saved, str(trainer.strategy.root_device), precision_name(dtype))
    return Fitted(parser, precision_name(dtype), files.best["epoch"], data.media_report)


def fit_system(config: Config, splits: Splits, folder: RunFolder, clock: Clock) -> Fitted:
    if not is_first_process():
        raise InputError(f"system={config.system} runs in one process. Start it without torchrun.")
    system = system_module(config.system)
    saved = system.fit(config, splits)
    folder.claim()
    write_model(saved, folder.model)
    clock.lap("fit")
    return Fitted(system.load(saved), precision_name(torch.float32), None, {})
