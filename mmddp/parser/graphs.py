"""From the network's scores, window by window, to dialogues with links."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from mmddp.decoding import ROOT, Arcs, find_decoder
from mmddp.dialogue import Dialogue, Link
from mmddp.features.batch import Batch
from mmddp.features.examples import Examples
from mmddp.model.network import Scores
from mmddp.parser.base import ParseOptions, unparsed


class WindowScores(NamedTuple):
    """The candidate arcs of a window's children, by position in the dialogue."""

    child: NDArray[np.int64]
    parent: NDArray[np.int64]
    score: NDArray[np.float32]
    relation: NDArray[np.int64]
    gates: NDArray[np.float32]  # [child, modality]


def split_scores(examples: Examples, batch: Batch, scores: Scores) -> dict[int, WindowScores]:
    """A batch's scores by window number."""
    wanted = batch.candidates & batch.owned[..., None]
    tensors = wanted, batch.owned, scores.links, torch.argmax(scores.relations, -1), scores.gates
    rows = zip(batch.windows, *(tensor.cpu().numpy() for tensor in tensors), strict=True)
    result = {}
    for window, mask, owned, links, relations, gates in rows:
        start = examples.windows[window].units.start
        child, parent = np.nonzero(mask)
        parent = np.where(parent == child, ROOT, start + parent)
        result[window] = WindowScores(
            start + child, parent, links[mask], relations[mask], gates[owned]
        )
    return result


def build_graphs(
    examples: Examples, scores: Mapping[int, WindowScores], options: ParseOptions
) -> dict[int, Dialogue]:
    """By position, each dialogue all of whose windows have scores, with its predicted links."""
    windows = defaultdict(list)
    for number, window in enumerate(examples.windows):
        windows[window.dialogue].append(number)
    return {
        position: _graph(examples, position, [scores[n] for n in windows[position]], options)
        for position in range(len(examples.dialogues))
        if all(number in scores for number in windows[position])
    }


def _graph(
    examples: Examples, position: int, parts: list[WindowScores], options: ParseOptions
) -> Dialogue:
    dialogue = unparsed(examples.dialogues[position])
    if not parts:
        return dialogue
    whole = WindowScores(*map(np.concatenate, zip(*parts, strict=True)))
    arcs = Arcs(whole.child, whole.parent, whole.score)
    chosen = find_decoder(options.decoder or examples.config.decoder)(arcs)

    def link(arc: int) -> Link:
        parent = int(arcs.parent[arc])
        label = examples.labels[whole.relation[arc]] if examples.labels and parent != ROOT else None
        return Link(parent, int(arcs.child[arc]), label, round(math.exp(arcs.score[arc]), 6))

    notes: list[dict[str, Any]] = [{} for _ in chosen]
    if options.candidates > 0:
        for note, ranked, winner in zip(notes, arcs.ranked(), chosen, strict=True):
            others = [a for a in ranked.tolist() if a != winner and arcs.parent[a] != ROOT]
            note["candidates"] = [
                {"x": other.parent, "type": other.relation, "score": other.score}
                for other in map(link, others[: options.candidates])
            ]
    if options.gates:
        for note, gates in zip(notes, whole.gates.tolist(), strict=True):
            rounded = (round(gate, 4) for gate in gates)
            note["gates"] = dict(zip(examples.config.modalities, rounded, strict=True))
    for modality, clips in examples.clips.items():
        for note, clip in zip(notes, clips[position], strict=True):
            if clip is None:
                note.setdefault("masked", []).append(modality)

    utterances = [
        replace(utterance, extra=utterance.extra | note) if note else utterance
        for utterance, note in zip(dialogue.utterances, notes, strict=True)
    ]
    links = [link(arc) for arc in chosen if arcs.parent[arc] != ROOT]
    return replace(dialogue, utterances=utterances, links=links)
