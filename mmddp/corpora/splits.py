"""A run's train, dev and test dialogues, and the labels to learn from them."""

import glob
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mmddp.config.schema import DataConfig
from mmddp.console import counted, log
from mmddp.corpora.catalogue import CORPORA
from mmddp.dialogue import RELATIONS, Dialogue, mark_partial, relation_key
from mmddp.errors import InputError
from mmddp.evaluation.statistics import content
from mmddp.formats import find_files, read
from mmddp.media.clips import attach_media


@dataclass(frozen=True)
class Splits:
    """`dialogues` has the keys train, dev and, unless it is switched off, test."""

    dialogues: dict[str, list[Dialogue]]
    files: list[Path]
    left_out: int
    auxiliary: list[Dialogue]


def load_splits(data: DataConfig) -> Splits:
    """Read the splits, leaving out of train any dialogue that dev or test also has."""
    files = {split: _files(data, split) for split in ("train", "dev", "test")}
    dialogues = {
        split: [d for path in paths for d in _read(path, data)]
        for split, paths in files.items()
        if paths
    }
    held_out = {content(d) for split in ("dev", "test") for d in dialogues.get(split, [])}
    train = [dialogue for dialogue in dialogues["train"] if content(dialogue) not in held_out]
    left_out = len(dialogues["train"]) - len(train)
    if not any(dialogue.links for dialogue in train):
        raise InputError(
            "every labelled dialogue in data.train is also in data.dev or data.test, which leaves "
            "nothing to train on. Give separate splits."
        )
    if left_out:
        log.warning("Left out of training: %s also in dev or test.", counted(left_out, "dialogue"))
    others = _files(data, "auxiliary")
    auxiliary = [d for d in read(others, columns=data.columns) if content(d) not in held_out]
    paths = [path for group in [*files.values(), others] for path in group]
    return Splits(dialogues | {"train": train}, paths, left_out, auxiliary)


def learnable_labels(train: Sequence[Dialogue]) -> list[str]:
    """The SDRT relations that occur, then the corpus's own. One that occurs once is a stray."""
    labels = [label for dialogue in train for label in dialogue.pairs().values() if label]
    counts = Counter(map(relation_key, labels))
    spellings = {relation_key(label): label for label in reversed(labels)}
    own = [label for key, label in spellings.items() if counts[key] > 1 and label not in RELATIONS]
    return [relation for relation in RELATIONS if counts[relation_key(relation)]] + sorted(own)


def learnable_acts(train: Sequence[Dialogue]) -> list[str]:
    acts = [u.act() for dialogue in train for u in dialogue.utterances if u.act()]
    if not acts:
        raise InputError('acts is true, but no utterance in data.train has an "act". Drop acts.')
    return sorted({act.casefold(): act for act in reversed(acts)}.values())


def _read(path: Path, data: DataConfig) -> list[Dialogue]:
    dialogues = mark_partial(read(path, columns=data.columns))
    if not any(dialogue.links for dialogue in dialogues):
        raise InputError(f"{path}: has no links. Training and scoring need labelled dialogues.")
    if partial := sum(bool(dialogue.partial) for dialogue in dialogues):
        log.warning("%s: %s with partial annotation.", path, counted(partial, "dialogue"))
    return attach_media(dialogues, data.media)


def _files(data: DataConfig, split: str) -> list[Path]:
    """Names and glob patterns are looked for under `data.root`, then in the working folder."""
    names = getattr(data, split) or []
    if not names and split in ("train", "dev"):
        raise InputError(f"data.{split} is not set. Set it to a file of labelled dialogues.")
    root = Path(data.root).expanduser()
    files: list[Path] = []
    for name in names:
        matches = _matches(root, name) or _matches(Path(), name)
        if not matches and split == "test" and "*" in name:
            log.warning("No file matches %s, so there is no test score.", root / name)
        elif not matches:
            corpus = (root / name).parent.name
            fetch = f", or run `mmddp fetch {corpus}`" if corpus in CORPORA else ""
            raise InputError(
                f"data.{split}: {root / name} does not exist. Set data.root or data.{split}{fetch}."
            )
        files += find_files(matches)
    return files


def _matches(folder: Path, name: str) -> list[Path]:
    path = Path(name).expanduser()
    if (folder / path).exists():
        return [folder / path]
    return [folder / match for match in sorted(glob.glob(str(path), root_dir=folder))]  # noqa: PTH207
