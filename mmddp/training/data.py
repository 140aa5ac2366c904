"""The DataModule."""

from dataclasses import dataclass
from multiprocessing import get_all_start_methods
from typing import Any

import numpy as np
import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, Dataset

from mmddp import ranks
from mmddp.config import Config
from mmddp.corpora.splits import Splits
from mmddp.errors import InputError
from mmddp.features.batch import Batch
from mmddp.features.batching import plan_batches
from mmddp.features.examples import Examples
from mmddp.features.media import prepare_media
from mmddp.features.store import FeatureStore
from mmddp.model.base import ParsingNetwork
from mmddp.parser.neural import parsing_batches

_REMEDY = (
    "Set data.media or repair the files. To go without these clips, set data.mask_bad_media=true; "
    "for text alone, modalities=[text]."
)


@dataclass
class _Batches(Dataset[Batch]):
    examples: Examples
    seed: list[int] | None

    def __getitem__(self, windows: Any) -> Batch:
        return self.examples.batch(windows, self.seed)


class DialogueData(LightningDataModule):
    def __init__(
        self, config: Config, splits: Splits, network: ParsingNetwork, dtype: torch.dtype
    ) -> None:
        super().__init__()
        self.config, self.splits, self.network, self.dtype = config, splits, network, dtype
        self.examples: dict[str, Examples] = {}
        self.media_report: dict[str, dict[str, dict[str, int]]] = {}

    def setup(self, stage: str) -> None:
        """Read the media of every split, so that a bad test clip stops the job before it trains."""
        if self.examples:
            return
        network, data = self.network, self.config.data
        network.place(self._device, self.dtype)
        media = prepare_media(
            self.splits.dialogues,
            network.clip_encoders,
            FeatureStore(data.store),
            mask_bad=data.mask_bad_media,
            remedy=_REMEDY,
        )
        for split, dialogues in self.splits.dialogues.items():
            self.media_report[split] = {}
            for modality, source in media.items():
                clips = [clip for dialogue in dialogues for clip in source.usable(dialogue)]
                if not (read := [clip for clip in clips if clip]):
                    raise InputError(
                        f"no {modality} could be read for {split}, so its score would not be "
                        f"multimodal. Set data.media, or take {modality} out of modalities."
                    )
                self.media_report[split][modality] = {
                    "read": len(read),
                    "masked": len(clips) - len(read),
                    "shortened": sum(source.shortened[clip] for clip in read),
                }
        self.examples = {
            split: Examples(
                dialogues, network.config, network.labels, network.tokenizer, media, network.acts
            )
            for split, dialogues in self.splits.dialogues.items()
            if split != "test"
        }

    def train_dataloader(self) -> DataLoader[Batch]:
        """The current epoch's batches. The Trainer asks again for each epoch."""
        assert self.trainer is not None
        shards = self.config.data.shards
        passes, shard = divmod(self.trainer.current_epoch, shards)
        examples, seed = self.examples["train"], [self.config.seed, passes]
        useful = np.flatnonzero([examples.teaches(i) for i in range(len(examples.windows))])
        plan = plan_batches(examples.costs[useful], self.config.optimizer.batch_tokens, seed)
        if shards > len(plan):
            raise InputError(f"data.shards is {shards}, over the {len(plan)} batches. Lower it.")
        batches = [useful[batch].tolist() for batch in plan[shard::shards]]
        return self._loader(_Batches(examples, seed), batches)

    def val_dataloader(self) -> DataLoader[Batch]:
        """The batches are the same for any number of processes, and so the scores are too."""
        examples = self.examples["dev"]
        return self._loader(_Batches(examples, None), parsing_batches(examples, self._device))

    @property
    def _device(self) -> torch.device:
        assert self.trainer is not None
        return self.trainer.strategy.root_device

    def _loader(self, batches: _Batches, plan: list[list[int]]) -> DataLoader[Batch]:
        on_gpu = self._device.type == "cuda"
        # On a CPU, the cores are better spent on the network. A worker that is not forked would
        # import the user's script again, and with it start another training.
        forks = on_gpu and "fork" in get_all_start_methods()
        return DataLoader(
            batches,
            batch_size=None,
            sampler=ranks.even_share(plan),
            num_workers=2 if forks else 0,
            multiprocessing_context="fork" if forks else None,
            pin_memory=on_gpu,
        )
