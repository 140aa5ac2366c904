"""Parsing with a trained network."""

from functools import partial

import torch

from mmddp import ranks
from mmddp.console import track
from mmddp.dialogue import Dialogue
from mmddp.features.batching import plan_batches
from mmddp.features.examples import Examples
from mmddp.hardware import autocast, find_device, find_dtype
from mmddp.model.tuned import restored
from mmddp.parser.base import ParseOptions
from mmddp.parser.folder import SavedModel
from mmddp.parser.graphs import WindowScores, build_graphs, split_scores
from mmddp.parser.stored import StoredParser, build_network


def parsing_batches(examples: Examples, device: torch.device) -> list[list[int]]:
    """A CPU is fastest while a batch fits its cache, and a GPU when it has plenty to do."""
    return plan_batches(examples.costs, 1024 if device.type == "cpu" else 8192)


class NeuralParser(StoredParser):
    def __init__(self, saved: SavedModel, device: str | None, precision: str) -> None:
        super().__init__(saved)
        self.device = find_device(device)
        self.dtype = find_dtype(precision, self.device.type)
        build = partial(build_network, self.description)
        self.network = restored(build, saved.weights, self.device, self.dtype)

    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        examples, scores = self.scores(dialogues, options)
        return list(build_graphs(examples, scores, self.description.calibration, options).values())

    def scores(
        self, dialogues: list[Dialogue], options: ParseOptions
    ) -> tuple[Examples, dict[int, WindowScores]]:
        network = self.network
        examples = self.examples(dialogues, options, network.clip_encoders, network.tokenizer)
        batches = ranks.share(parsing_batches(examples, self.device))
        scores: dict[int, WindowScores] = {}
        with torch.inference_mode(), autocast(self.device, self.dtype):
            for windows in track(batches, "Parsing", len(batches)):
                batch = examples.batch(windows).on(self.device)
                scores |= split_scores(examples, batch, network(batch))
        return examples, ranks.union(scores)
