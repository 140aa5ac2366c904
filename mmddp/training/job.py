"""A whole training run: read, train, keep the best on dev, predict and score."""

import signal
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pytorch_lightning.utilities.exceptions import SIGTERMException

from mmddp import ranks
from mmddp.config import Config, load_config
from mmddp.config.systems import WITHOUT_NETWORK
from mmddp.console import log
from mmddp.corpora.splits import Splits, load_splits
from mmddp.evaluation import evaluate
from mmddp.files import StrPath
from mmddp.formats import write
from mmddp.parser.base import INVALID, ParseOptions
from mmddp.training.fitting import Clock, fit_network, fit_system
from mmddp.training.folder import FORMAT, RunFolder
from mmddp.training.trainer import check_settings, lightning_tamed


class Run(NamedTuple):
    """A finished run. `metrics` is the content of its metrics.json."""

    folder: Path
    metrics: dict[str, Any]


def train(config: Config | StrPath, overrides: Iterable[str] = ()) -> Run:
    """Train from a Config, or from a preset or YAML file with `key=value` overrides.

    The same call resumes an interrupted run, and returns a finished one as it is.
    """
    if not isinstance(config, Config):
        config = load_config(config, overrides)
    elif overrides:
        raise TypeError("overrides apply to a preset or file. Pass them to load_config.")
    check_settings(config.trainer)
    clock = Clock()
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


def _run(config: Config, splits: Splits, folder: RunFolder, clock: Clock) -> dict[str, Any]:
    fit = fit_system if config.system in WITHOUT_NETWORK else fit_network
    fitted = fit(config, splits, folder, clock)
    writes = ranks.rank_and_size()[0] == 0
    options = ParseOptions(mask_bad_media=config.data.mask_bad_media, store=config.data.store)
    scores, invalid = {}, {}
    for split, gold in splits.dialogues.items():
        if split != "train":
            predicted = fitted.parser.predict(list(map(fitted.parser.blank, gold)), options)
            if writes:
                write(predicted, folder.path / "predictions" / f"{split}.jsonl")
            scores[split] = evaluate(gold, predicted, config.protocol)
            invalid[split] = sum(INVALID in u.extra for d in predicted for u in d.utterances)
    clock.lap("predict")

    metrics = {
        "format": FORMAT,
        "system": config.system,
        "modalities": config.modalities,
        "seed": config.seed,
        "precision": fitted.precision,
        "best_epoch": fitted.best_epoch,
        "train_dialogues": len(splits.dialogues["train"]),
        "train_dialogues_left_out": splits.left_out,
        "train_utterances": sum(len(d.utterances) for d in splits.dialogues["train"]),
        "media": fitted.media,
        "invalid_answers": invalid,
        "seconds": clock.laps,
        **scores,
    }
    if writes:
        folder.finish(metrics)
    return metrics
