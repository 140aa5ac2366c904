"""From the network's scores, window by window, to dialogues with links."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from mmddp.config.schema import Calibration
from mmddp.decoding import ROOT, Arcs, find_decoder
from mmddp.decoding.calibration import calibrate, confidence
from mmddp.dialogue import PREDICTED_ACT, Dialogue, Link
from mmddp.features.batch import Batch
from mmddp.features.examples import Examples
from mmddp.model.base import Scores
from mmddp.parser.base import ParseOptions, unparsed


class WindowScores(NamedTuple):
    """The candidate arcs of a window's children, by position in the dialogue."""

    child: NDArray[np.int64]
    parent: NDArray[np.int64]
    score: NDArray[np.float32]
    odds: NDArray[np.float32]
    relation: NDArray[np.int64]
    gates: NDArray[np.float32]  # [child, modality]
    acts: NDArray[np.int64]  # [child]


def split_scores(examples: Examples, batch: Batch, scores: Scores) -> dict[int, WindowScores]:
    """A batch's scores by window number."""
    wanted = batch.candidates & batch.owned[..., None] & ~scores.links.isneginf()
    likeliest = torch.argmax(scores.relations, -1)
    best_acts = torch.zeros_like(batch.acts) if scores.acts is None else scores.acts.argmax(-1)
    tensors = wanted, batch.owned, scores.links, scores.odds, likeliest, scores.gates, best_acts
    rows = zip(batch.windows, *(tensor.cpu().numpy() for tensor in tensors), strict=True)
    result = {}
    for window, mask, owned, links, odds, relations, gates, acts in rows:
        start = examples.windows[window].units.start
        child, parent = np.nonzero(mask)
        parent = np.where(parent == child, ROOT, start + parent)
        of_arcs, of_children = (
            (links[mask], odds[mask], relations[mask]),
            (gates[owned], acts[owned]),
        )
        result[window] = WindowScores(start + child, parent, *of_arcs, *of_children)
    return result


def fit_calibration(examples: Examples, scores: Mapping[int, WindowScores]) -> Calibration:
    """Fit to gold links. Under partial annotation, only a child that has one tells anything."""
    gold = [set(dialogue.pairs()) for dialogue in examples.dialogues]
    attached = [{child for _, child in pairs} for pairs in gold]
    odds, linked = [], []
    for number, window in sorted(scores.items()):
        position = examples.windows[number].dialogue
        partial = examples.dialogues[position].partial
        arcs = zip(window.parent.tolist(), window.child.tolist(), window.odds, strict=True)
        for parent, child, value in arcs:
            if parent != ROOT and (not partial or child in attached[position]):
                odds.append(value)
                linked.append((parent, child) in gold[position])
    return calibrate(np.array(odds, np.float32), np.array(linked, bool))


def build_graphs(
    examples: Examples,
    scores: Mapping[int, WindowScores],
    calibration: Calibration,
    options: ParseOptions,
) -> dict[int, Dialogue]:
    """By position, each dialogue all of whose windows have scores, with its predicted links."""
    windows = defaultdict(list)
    for number, window in enumerate(examples.windows):
        windows[window.dialogue].append(number)
    return {
        position: _graph(
            examples, position, [scores[n] for n in windows[position]], calibration, options
        )
        for position in range(len(examples.dialogues))
        if all(number in scores for number in windows[position])
    }


def _graph(
    examples: Examples,
    position: int,
    parts: list[WindowScores],
    calibration: Calibration,
    options: ParseOptions,
) -> Dialogue:
    if not parts:
        return unparsed(examples.dialogues[position])
    whole = WindowScores(*map(np.concatenate, zip(*parts, strict=True)))
    speakers = np.array(examples.casts[position].speakers)
    arcs = Arcs(
        whole.child, whole.parent, whole.score, confidence(whole.odds, calibration), speakers
    )
    chosen = find_decoder(options.decoder or examples.config.decoder)(arcs)

    def link(arc: int) -> Link:
        parent = int(arcs.parent[arc])
        label = examples.labels[whole.relation[arc]] if examples.labels and parent != ROOT else None
        return Link(parent, int(arcs.child[arc]), label, round(float(arcs.confidence[arc]), 6))

    notes: list[dict[str, Any]] = [{} for _ in speakers]
    if options.candidates > 0:
        taken = set(chosen)
        for note, ranked in zip(notes, arcs.ranked(), strict=True):
            others = [a for a in ranked.tolist() if a not in taken and arcs.parent[a] != ROOT]
            others.sort(key=lambda arc: -arcs.confidence[arc])
            note["candidates"] = [
                {"x": other.parent, "type": other.relation, "score": other.score}
                for other in map(link, others[: options.candidates])
            ]
    if options.gates:
        for note, gates in zip(notes, whole.gates.tolist(), strict=True):
            rounded = (round(gate, 4) for gate in gates)
            note["gates"] = dict(zip(examples.config.modalities, rounded, strict=True))
    if examples.acts:
        for note, act in zip(notes, whole.acts.tolist(), strict=True):
            note[PREDICTED_ACT] = examples.acts[act]
    links = [link(arc) for arc in chosen if arcs.parent[arc] != ROOT]
    return replace(noted(examples, position, notes), links=links)


def noted(examples: Examples, position: int, notes: list[dict[str, Any]]) -> Dialogue:
    """A dialogue without links, whose utterances have these notes and name any masked media."""
    for modality, clips in examples.clips.items():
        for note, clip in zip(notes, clips[position], strict=True):
            if clip is None:
                note.setdefault("masked", []).append(modality)
    dialogue = unparsed(examples.dialogues[position])
    utterances = [
        replace(utterance, extra=utterance.extra | note) if note else utterance
        for utterance, note in zip(dialogue.utterances, notes, strict=True)
    ]
    return replace(dialogue, utterances=utterances)
