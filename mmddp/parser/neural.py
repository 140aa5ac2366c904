"""Parsing with a trained network."""

from pathlib import Path

import torch
from torch.utils._pytree import tree_map_only

from mmddp import ranks
from mmddp.config.stored import DESCRIPTION
from mmddp.console import track
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.features.batching import plan_batches
from mmddp.features.examples import Examples
from mmddp.features.media import prepare_media
from mmddp.features.store import FeatureStore
from mmddp.files import StrPath
from mmddp.hardware import autocast, find_device, find_dtype
from mmddp.model.network import Network
from mmddp.parser.base import ParseOptions, Parser
from mmddp.parser.folder import SavedModel, write_model
from mmddp.parser.graphs import WindowScores, build_graphs, split_scores
from mmddp.parser.language import check_language
from mmddp.parser.shuffling import shuffled

_REMEDY = (
    "Point --media at the files, or go without: --mask-bad-media for these clips, "
    "--mask MODALITY for a whole modality."
)


def parsing_batches(examples: Examples, device: torch.device) -> list[list[int]]:
    """A CPU is fastest while a batch fits its cache, and a GPU when it has plenty to do."""
    return plan_batches(examples.costs, 1024 if device.type == "cpu" else 8192)


class NeuralParser(Parser):
    def __init__(self, saved: SavedModel, device: str | None, precision: str) -> None:
        self._saved, self.description = saved, saved.description
        self.modalities = self.description.config.modalities
        self.device = find_device(device)
        self.dtype = find_dtype(precision, self.device.type)
        with torch.random.fork_rng(devices=[]):  # loading leaves the caller's random state alone
            self.network = Network(self.description.config, self.description.labels)
        self.network.load_trained_weights(saved.weights)
        self.network.freeze()
        self.network.place(self.device, self.dtype)

    def save(self, folder: StrPath) -> None:
        path = Path(folder).expanduser()
        if (path / DESCRIPTION).exists():
            raise InputError(f"{path}: already holds a model. Choose another folder.")
        write_model(self._saved, path)

    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        network = self.network
        if self.modalities and set(self.modalities) <= set(options.mask):
            raise InputError("every modality of this model is masked. Leave it one to read.")
        if self.description.language:
            check_language(dialogues, self.description.language)
        media = prepare_media(
            {"": dialogues},
            network.clip_encoders,
            FeatureStore(options.store),
            mask=options.mask,
            mask_bad=options.mask_bad_media,
            remedy=_REMEDY,
        )
        examples = Examples(dialogues, network.config, network.labels, network.tokenizer, media)
        for modality in examples.clips.keys() & options.shuffle:
            examples.clips[modality] = shuffled(examples.clips[modality], options.seed, modality)
        batches = ranks.share(parsing_batches(examples, self.device))
        scores: dict[int, WindowScores] = {}
        with torch.inference_mode(), autocast(self.device, self.dtype):
            for windows in track(batches, "Parsing", len(batches)):
                batch = tree_map_only(
                    torch.Tensor, lambda t: t.to(self.device), examples.batch(windows)
                )
                scores |= split_scores(examples, batch, network(batch))
        graphs = build_graphs(examples, ranks.union(scores), self.description.calibration, options)
        return list(graphs.values())
