"""Run by test_distributed.py as one process or several: `rank_probe.py FOLDER [KEY=VALUE ...]`.

Saves the first step's gradients, the dev scores and the predictions of an untrained network.
"""

import sys
from dataclasses import replace
from pathlib import Path

import torch
from pytorch_lightning import Callback
from torch.utils.data import DataLoader

from mmddp import ranks, read
from mmddp.corpora.splits import Splits, learnable_labels
from mmddp.model.network import Network
from mmddp.parser.neural import NeuralParser
from mmddp.training.data import DialogueData
from mmddp.training.folder import RunFolder
from mmddp.training.module import ParserModule
from mmddp.training.trainer import build_trainer, lightning_tamed
from tests.support import CORPUS, saved_model, tiny_config


class OneStep(DialogueData):
    """Both training dialogues in one step, however many processes share them."""

    def train_dataloader(self):
        return DataLoader([self.examples["train"].batch(ranks.share([0, 1]))], batch_size=None)


class Gradients(Callback):
    def on_before_optimizer_step(self, trainer, module, optimizer):
        self.found = {n: p.grad.clone() for n, p in module.named_parameters() if p.requires_grad}


@lightning_tamed()
def probe(folder, overrides):
    settings = [
        "audio.tuning=lora",
        "fusion.modality_dropout=0",
        "pairs.likeness_noise=0",
        "text.masking=0",
        "data.mask_bad_media=true",
    ]
    settings += ["trainer.max_epochs=1", "trainer.enable_checkpointing=false"]
    config = tiny_config(*settings, f"data.store={folder}/store", f"output={folder}", *overrides)
    corpus = read(CORPUS / "train.jsonl")
    # The second is longer, and has no media. Dev is odd in size and fills several batches.
    train = [corpus[1], replace(corpus[0], media=None)]
    splits = Splits({"train": train, "dev": corpus[1:]}, [], 0, [])

    torch.manual_seed(0)
    network = Network(config.model_part(), learnable_labels(corpus))
    for layer in network.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0
        for name in ("dropout", "attention_dropout"):
            if isinstance(getattr(layer, name, None), float):
                setattr(layer, name, 0.0)
    weights = {name: weight.clone() for name, weight in network.trained_weights().items()}
    data = OneStep(config, splits, network, torch.float32)
    module, gradients = ParserModule(config, network, data), Gradients()
    trainer = build_trainer(RunFolder(config, splits), torch.float32)
    trainer.callbacks.append(gradients)

    trainer.validate(module, data, verbose=False)
    result = {"dev": module.dev_scores, "dev_batches": len(data.val_dataloader())}
    trainer.fit(module, data)
    parser = NeuralParser(saved_model(network, weights), "cpu", "32")
    parsed = parser.parse(splits.dialogues["dev"], store=folder / "store")
    result["graphs"] = [(d.id, [(k.parent, k.child, k.relation) for k in d.links]) for d in parsed]
    torch.save(result | {"gradients": gradients.found}, folder / f"{trainer.global_rank}.pt")


if __name__ == "__main__":
    probe(Path(sys.argv[1]), sys.argv[2:])
