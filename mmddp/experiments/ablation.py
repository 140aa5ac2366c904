"""Training every variant with every seed, and running each model's controls."""

import gc
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from mmddp.config import Config, load_config, validated
from mmddp.console import counted, log
from mmddp.corpora.splits import load_splits
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.evaluation.scores import Scorer
from mmddp.experiments.analysis import Failure, Outcome, analyse
from mmddp.experiments.grid import Variant, offered_subsets, plan_variants
from mmddp.files import StrPath
from mmddp.formats import read, write
from mmddp.launch import is_first_process
from mmddp.parser import Parser
from mmddp.report.ablation import ablation_report
from mmddp.report.folder import check_folder, write_report
from mmddp.report.text import file_stem
lazy from mmddp.ranks import rank_and_size
lazy from mmddp.training import train


class Ablation(NamedTuple):
    """`results` is the content of the folder's results.json."""

    folder: Path
    results: dict[str, Any]


def ablate(
    config: StrPath,
    overrides: Iterable[str] = (),
    *,
    modalities: Iterable[str] | None = None,
    seeds: int | Iterable[int] = 3,
    vary: Mapping[str, Iterable[object]] | None = None,
) -> Ablation:
    """Train a grid of runs, and write a report that compares them.

    Finished runs are kept. A run that fails is listed under "failures", and the rest go on.

    Args:
        config: A preset or YAML file, to which the `key=value` overrides apply.
        modalities: Subsets such as "text+audio" or "none". The default is all of them or, with
            `vary`, the config's own.
        seeds: The seeds, or how many to use from the config's own.
        vary: Config keys, each with the values to try.
    """
    overrides = list(overrides)
    base = load_config(config, overrides)
    seeds = range(base.seed, base.seed + seeds) if isinstance(seeds, int) else seeds
    seeds = list(dict.fromkeys(validated(Config, {"seed": seed}).seed for seed in seeds))
    subsets = [modalities] if isinstance(modalities, str) else modalities
    if subsets is None and vary:
        subsets = [base.modality_name]
    elif subsets is None:
        subsets = offered_subsets(base, load_splits(base.data).dialogues["train"])
    variants = plan_variants(config, overrides, subsets, vary or {})
    if not (variants and seeds):
        raise InputError("there is nothing to train. Give at least one seed and one subset.")
    folder = _folder(base)
    check_folder(folder)
    split, gold = _gold(variants)
    scorer = Scorer(gold[variants[0].name], base.protocol)

    outcomes: list[Outcome] = []
    failures: list[Failure] = []
    # Seed by seed, so that the first runs to finish already fill the table.
    runs = [(variant, seed) for seed in seeds for variant in variants]
    for number, (variant, seed) in enumerate(runs, start=1):
        log.info("Run %d of %d: %s, seed %d", number, len(runs), variant.name, seed)
        place = Path("runs", file_stem(variant.name), f"seed-{seed}")
        settings = variant.config.model_copy(update={"seed": seed, "output": str(folder / place)})
        try:
            predictions = _run(settings, split, gold[variant.name])
            cases = {control: scorer.cases(graphs) for control, graphs in predictions.items()}
            outcomes.append(Outcome(variant, seed, place.as_posix(), cases))
        except Exception as error:  # whatever it is, it must not cost the other runs
            if _processes() > 1 and not isinstance(error, InputError):
                raise  # the other processes may not have failed, and would wait for this one
            reason = str(error) if isinstance(error, InputError) else repr(error)
            log.error("%s, seed %d failed: %s", variant.name, seed, reason)
            failures.append(Failure(variant.name, seed, reason))
    if not outcomes:
        raise InputError(f"{counted(len(runs), 'run')} of {len(runs)} failed: {failures[0].reason}")

    results = {"name": base.name, "split": split}
    results |= analyse(scorer, variants, outcomes, failures, seeds)
    if is_first_process():
        write_report(ablation_report(results), folder)
    return Ablation(folder, results)


def _folder(base: Config) -> Path:
    """By default, one for each set of settings, to which seeds and subsets can be added."""
    settings = base.model_dump_json(exclude={"seed", "modalities"}, exclude_defaults=True)
    default = f"lightning_logs/{base.name}-ablation-{crc32(settings.encode()):08x}"
    return Path(base.output or default).expanduser()


def _processes() -> int:
    return rank_and_size()[1]


def _gold(variants: Sequence[Variant]) -> tuple[str, dict[str, list[Dialogue]]]:
    """The split to score, and each variant's copy of it. Only their media may differ."""
    loaded, gold = {}, {}
    for variant in variants:
        key = variant.config.data.model_dump_json()
        if key not in loaded:
            dialogues = load_splits(variant.config.data).dialogues
            split = "test" if "test" in dialogues else "dev"
            graphs = [([u.text for u in d.utterances], d.pairs()) for d in dialogues[split]]
            loaded[key] = (split, graphs), dialogues[split]
        content, gold[variant.name] = loaded[key]
        if content != next(iter(loaded.values()))[0]:
            raise InputError(
                f"{variant.name} would be scored on other dialogues than {variants[0].name}, so "
                "they cannot be compared. Give every run the same texts and links to score on."
            )
    return split, gold


def _run(config: Config, split: str, gold: list[Dialogue]) -> dict[str | None, list[Dialogue]]:
    """A run's predictions by what was shuffled, which is None for the plain ones."""
    run = train(config)
    controls = [[str(modality)] for modality in config.modalities]
    if len(config.media_modalities) > 1:  # either may make up for the loss of the other
        controls.append(config.media_modalities)
    predictions: dict[str | None, list[Dialogue]] = {}
    parser = None
    for shuffle in controls:
        name = "+".join(shuffle)
        path = run.folder / "controls" / f"{split}-shuffled-{name}.jsonl"
        if path.is_file():
            predictions[name] = read(path)
            continue
        device = "cpu" if config.trainer.get("accelerator") == "cpu" else None
        parser = parser or Parser.load(
            run.folder, device=device, precision=run.metrics["precision"]
        )
        predictions[name] = parser.parse(
            gold,
            mask_bad_media=config.data.mask_bad_media,
            store=config.data.store,
            shuffle=shuffle,
            seed=config.seed,
        )
        if is_first_process():
            write(predictions[name], path)
    if parser is not None:
        del parser
        gc.collect()  # a Trainer's cycles hold its encoders, which the next run needs room for
    return {None: read(run.folder / "predictions" / f"{split}.jsonl"), **predictions}
