"""The local model of Asher et al. (2016): logistic regression over each pair of utterances."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
lazy from sklearn.linear_model import LogisticRegression

from mmddp.config import Config
from mmddp.config.stored import Description
from mmddp.corpora.splits import Splits, learnable_labels
from mmddp.decoding import ROOT
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.features.batch import NO_LABEL
from mmddp.features.examples import Examples
from mmddp.features.pairs import FEATURE_VALUES, STRUCTURE_FEATURES, TIMING_FEATURES, Integers
from mmddp.parser.base import ParseOptions
from mmddp.parser.folder import SavedModel
from mmddp.parser.graphs import WindowScores, build_graphs, fit_calibration
from mmddp.parser.stored import StoredParser, require_extra

# Stored weights depend on every feature, and on how it is hashed.
_BUCKETS = 2**13
_CATEGORIES = STRUCTURE_FEATURES + TIMING_FEATURES
_WIDTH = 3 * _BUCKETS + _CATEGORIES * FEATURE_VALUES
_WORD = re.compile(r"[\u3400-\u9fff]|\w+|[^\w\s]")  # a Chinese character counts as a word
_MOST_WORDS, _MOST_SHARED = 128, 4
_REGULARISATION = 10


class _Pairs(NamedTuple):
    """A window's candidates. A root is its own parent."""

    child: Integers
    parent: Integers
    features: sparse.csr_array
    gold: NDArray[np.bool_]
    labels: Integers


class LocalParser(StoredParser):
    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        examples = self.examples(dialogues, options, {})
        graphs = build_graphs(
            examples, self.scores(examples), self.description.calibration, options
        )
        return list(graphs.values())

    def scores(self, examples: Examples) -> dict[int, WindowScores]:
        weights, result = self.saved.weights["weights"].numpy(), {}
        for number, window in enumerate(examples.windows):
            child, parent, features, *_ = _pairs(examples, number)
            logits = features @ weights[:-1] + weights[-1]
            odds, relations = logits[:, 0], logits[:, 1:].argmax(1)
            gates = np.ones((len(window.children), len(self.modalities)), np.float32)
            parent = np.where(parent == child, ROOT, parent)
            acts = np.zeros(len(window.children), np.int64)
            result[number] = WindowScores(child, parent, odds, odds, relations, gates, acts)
        return result


def load(saved: SavedModel) -> LocalParser:
    shapes = {name: tuple(weight.shape) for name, weight in saved.weights.items()}
    if shapes != {"weights": (_WIDTH + 1, 1 + max(len(saved.description.labels), 1))}:
        raise InputError("the weights do not fit the labels. Use files that were saved together.")
    return LocalParser(saved)


def fit(config: Config, splits: Splits) -> SavedModel:
    require_extra("local", "sklearn")
    train, settings = splits.dialogues["train"], config.model_part()
    labels = learnable_labels(train)
    examples = Examples(train, settings, labels)
    windows = [_pairs(examples, number) for number in range(len(examples.windows))]
    features = sparse.vstack([window.features for window in windows], "csr")
    gold = np.concatenate([window.gold for window in windows])
    relations = np.concatenate([window.labels for window in windows])
    # A child whose parent is unknown, or is no candidate, says nothing of its other candidates.
    judged = np.concatenate([np.isin(w.child, w.child[w.gold]) for w in windows])
    link = _regression(features[judged], gold[judged].astype(int), 2)
    known = relations != NO_LABEL
    relation = _regression(features[known], relations[known], max(len(labels), 1))
    weights = {"weights": torch.from_numpy(np.column_stack([link[:, 1] - link[:, 0], relation]))}

    description = Description(system="local", labels=labels, config=settings)
    dev = Examples(splits.dialogues["dev"], settings, labels)
    calibration = fit_calibration(dev, LocalParser(SavedModel(description, weights)).scores(dev))
    return SavedModel(description.model_copy(update={"calibration": calibration}), weights)


def _regression(features: sparse.csr_array, targets: Integers, classes: int) -> NDArray[np.float32]:
    """[feature + bias, class]. A class that never occurs is never predicted."""
    weights, seen = np.zeros((_WIDTH + 1, classes), np.float32), np.unique(targets)
    weights[-1] = np.where(np.isin(np.arange(classes), seen), 0, -100)
    if len(seen) > 1:
        model = LogisticRegression(alpha=_REGULARISATION, max_iter=1000).fit(features, targets)
        learned = np.vstack([model.coef_.T, model.intercept_])
        weights[:, seen[-learned.shape[1] :]] = learned  # of two classes, only the second has any
    return weights


def _pairs(examples: Examples, number: int) -> _Pairs:
    window, batch = examples.windows[number], examples.batch([number])
    wanted = (batch.candidates & batch.owned[..., None])[0].numpy()
    child, parent = np.nonzero(wanted)
    categories = batch.pair_features[0].numpy()[wanted]
    said = examples.dialogues[window.dialogue].utterances
    reads = "text" in examples.config.modalities
    words = [_WORD.findall(said[u].text.casefold() * reads)[:_MOST_WORDS] for u in window.units]
    own, vocabulary = _hashed([_cues(each) for each in words]), [set(each) for each in words]
    first, last = ([each[end] if each else "" for each in words] for end in (0, -1))
    joint = [
        ["root", f"root {first[c]}"]
        if c == p
        else [
            f"shared {min(len(vocabulary[c] & vocabulary[p]), _MOST_SHARED)}",
            f"opening {first[c]} {same} {'?' in vocabulary[p]}",
            f"openings {first[c]} {first[p]}",
            f"endings {last[c]} {last[p]}",
            f"place {distance} {same} {'?' in vocabulary[c]} {'?' in vocabulary[p]}",
        ]
        for c, p, (distance, same) in zip(child, parent, categories[:, :2].tolist(), strict=True)
    ]
    linked = sparse.diags_array((child != parent).astype(np.float32))
    columns = categories + FEATURE_VALUES * np.arange(_CATEGORIES)
    blocks = [own[child], linked @ own[parent], _hashed(joint)]
    blocks.append(_rows(columns.tolist(), _CATEGORIES * FEATURE_VALUES))
    gold, labels = batch.gold[0].numpy()[wanted], batch.labels[0].numpy()[wanted]
    start = window.units.start
    return _Pairs(start + child, start + parent, sparse.hstack(blocks, "csr"), gold, labels)


def _cues(words: list[str]) -> list[str]:
    ends = [f"first {words[:1]}", f"first two {words[:2]}", f"last {words[-1:]}"]
    return [*dict.fromkeys(words), *ends, f"length {len(words).bit_length()}"]


def _hashed(rows: Sequence[Sequence[str]]) -> sparse.csr_array:
    buckets = [[crc32(cue.encode(errors="replace")) % _BUCKETS for cue in row] for row in rows]
    return _rows(buckets, _BUCKETS)


def _rows(columns: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """A matrix with a 1 in these columns of each row."""
    starts, flat = np.cumsum([0, *map(len, columns)]), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), (len(columns), width))
