"""Train the segmenter that comes with mmddp on STAC's turns, and score it.

Usage: python scripts/train_segmenter.py DATA WEIGHTS [--split dev|test]

DATA holds stac/. WEIGHTS is trained unless it exists; mmddp/default/segmenter.safetensors is the
included one. A turn is a speaker's consecutive units, joined by spaces.
"""

import argparse
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import torch
from default_mixture import load_corpus
from safetensors.torch import save

from mmddp import Dialogue
from mmddp.evaluation.counts import Counts
from mmddp.features.batching import plan_batches
from mmddp.files import write_bytes
from mmddp.hardware import autocast, find_device, find_dtype
from mmddp.model.loss import pair_loss
from mmddp.model.segmenter import Segmenter, stretches
from mmddp.parser.segmenting import find_beginnings

EPOCHS, RATE, WORDS_PER_BATCH = 3, 1.5e-3, 200


def turns(dialogues: list[Dialogue]) -> tuple[list[list[str]], list[list[bool]]]:
    """Each turn's words, and whether each but the first begins a unit."""
    words, begun = [], []
    for dialogue in dialogues:
        for _, said in groupby(dialogue.utterances, lambda utterance: utterance.speaker):
            units = [utterance.text.split() for utterance in said]
            words.append([word for unit in units for word in unit])
            begun.append([place == 0 for unit in units for place in range(len(unit))][1:])
    return words, begun


def train(dialogues: list[Dialogue], weights: Path) -> None:
    torch.manual_seed(0)
    network, device = Segmenter().train(), find_device()
    dtype = find_dtype("auto", device.type)
    network.place(device, dtype)
    words, begun = turns(dialogues)
    parts, flags = list(stretches(words)), list(map(iter, begun))
    gold = [torch.tensor([next(flags[part.turn]) for _ in part.decided]) for part in parts]
    costs = np.array([len(part.words) for part in parts])
    plan = [b for epoch in range(EPOCHS) for b in plan_batches(costs, WORDS_PER_BATCH, [epoch])]
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, RATE, len(plan), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in plan:
        with autocast(device, dtype):
            odds = torch.cat(network([parts[number] for number in batch]))
        wanted = torch.cat([gold[number] for number in batch]).to(device)
        (pair_loss(odds, wanted) / WORDS_PER_BATCH).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    write_bytes(weights, save({n: w.half().cpu() for n, w in network.trained_weights().items()}))


def report(name: str, gold: list[list[bool]], predicted: list[list[bool]]) -> None:
    def inner(flags: list[bool]) -> list[int]:
        return [place for place, begins in enumerate(flags, start=1) if begins]

    def f1(items) -> float:
        ours, theirs = (
            {(turn, item) for turn, flags in enumerate(side) for item in items(flags)}
            for side in (predicted, gold)
        )
        right = len(ours & theirs)
        return Counts(len(theirs), right, len(ours), right).score()["f1"]

    words = 100 * np.mean(np.concatenate(gold) == np.concatenate(predicted))
    whole = 100 * np.mean([ours == theirs for ours, theirs in zip(predicted, gold, strict=True)])
    units = f1(lambda flags: pairwise([0, *inner(flags), len(flags) + 1]))
    print(
        f"{name}: word accuracy {words:.1f}, boundary F1 {f1(inner):.1f}, unit F1 {units:.1f}, "
        f"whole turns {whole:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    arguments = parser.parse_args()
    splits = load_corpus(arguments.data, "stac")
    if not arguments.weights.exists():
        train(splits["train"], arguments.weights)
    words, gold = turns(splits[arguments.split])
    report("No splitting", gold, [[False] * len(flags) for flags in gold])
    report("After . ? !", gold, [[word[-1] in ".?!" for word in turn[:-1]] for turn in words])
    report("Segmenter", gold, find_beginnings(words, None, "auto", arguments.weights))


if __name__ == "__main__":
    main()
