"""The LightningModule."""

from typing import Any

import numpy as np
import torch
from pytorch_lightning import LightningModule
from torch import Tensor
from torch.nn.utils import clip_grad_norm_, clip_grad_value_

from mmddp import ranks
from mmddp.config import Config
from mmddp.config.schema import Calibration
from mmddp.errors import InputError
from mmddp.evaluation.counts import Counts, Score
from mmddp.evaluation.scores import headline
from mmddp.features.batch import Batch
from mmddp.hardware import release_freed_memory
from mmddp.model.base import ParsingNetwork
from mmddp.parser.base import ParseOptions
from mmddp.parser.graphs import WindowScores, build_graphs, fit_calibration, split_scores
from mmddp.training.data import DialogueData
from mmddp.training.metric import GraphCounts


class ParserModule(LightningModule):
    def __init__(self, config: Config, network: ParsingNetwork, data: DialogueData) -> None:
        super().__init__()
        self.config, self.network, self.data = config, network, data
        self.metric = GraphCounts(config.protocol)
        self.dev_scores: dict[str, Score] = {}
        self.calibration = Calibration()
        self._windows: dict[int, WindowScores] = {}
        self.strict_loading = False  # checkpoints hold only the weights that train
        self.train()

    def on_train_batch_start(self, batch: Batch, batch_idx: int) -> None:
        """Each step has its own random stream, so that a resumed run repeats an unbroken one."""
        place = [self.config.seed, self.current_epoch, batch_idx, self.global_rank]
        entropy = np.random.SeedSequence(place)
        torch.manual_seed(int(entropy.generate_state(1)[0]))

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        terms = self.network.loss(batch)
        counts = torch.stack([term.items for term in terms.values()]).float()
        # Dividing by the mean count makes DDP's mean gradient that of the combined batch.
        counts = self.trainer.strategy.reduce(counts, reduce_op="mean")
        totals = torch.stack([term.total for term in terms.values()])
        losses = totals / counts.clamp(min=1 / self.trainer.world_size)
        self.log_dict({f"train/{name}_loss": losses[i] for i, name in enumerate(terms)})
        loss: Tensor = (losses * losses.new_tensor([t.weight for t in terms.values()])).sum()
        if not loss.isfinite():
            raise InputError(f"the loss is {loss}, so training has diverged. Lower optimizer.lr.")
        return loss

    def on_before_zero_grad(self, optimizer: torch.optim.Optimizer) -> None:
        if self.global_step % 32 == 31:  # seldom enough that faulting it back in costs little
            release_freed_memory()

    def validation_step(self, batch: Batch, batch_idx: int) -> None:
        self._windows |= split_scores(self.data.examples["dev"], batch, self.network(batch))

    def on_validation_epoch_end(self) -> None:
        examples = self.data.examples["dev"]
        windows, self._windows = ranks.union(self._windows), {}
        self.calibration = fit_calibration(examples, windows)
        graphs = build_graphs(examples, windows, self.calibration, ParseOptions())
        self.metric.update([(examples.dialogues[i], graphs[i]) for i in ranks.share(list(graphs))])
        link, link_rel = (Counts(*row) for row in self.metric.compute().tolist())
        self.metric.reset()
        self.dev_scores = headline(examples.dialogues, link, link_rel)
        for name, score in self.dev_scores.items():
            for measure, value in score.items():
                if value is not None:
                    self.log(f"dev/{name}_{measure}", value, sync_dist=True, reduce_fx="max")

    def configure_optimizers(self) -> Any:
        settings = self.config.optimizer
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, weight in self.network.named_parameters():
            if weight.requires_grad:
                encoder_lr = settings.lora_lr if "lora_" in name else settings.full_lr
                lr = encoder_lr if ".model." in name else settings.lr
                decay = settings.weight_decay if weight.ndim > 1 else 0
                groups.setdefault((lr, decay), []).append(weight)
        optimizer = torch.optim.AdamW(
            [{"params": w, "lr": lr, "weight_decay": decay} for (lr, decay), w in groups.items()],
            # In fp16, a fused step would unscale the gradients only after they are clipped.
            fused=self.data.dtype != torch.float16,
        )
        steps = max(self.trainer.estimated_stepping_batches, 1)
        warmup = max(settings.warmup * steps, 1)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: max(min((step + 1) / warmup, (steps - step) / steps), 0)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def configure_gradient_clipping(
        self,
        optimizer: torch.optim.Optimizer,
        gradient_clip_val: float | None = None,
        gradient_clip_algorithm: str | None = None,
    ) -> None:
        """Lightning's own refuses every fused optimizer, even where nothing is scaled."""
        if gradient_clip_val:
            clip = clip_grad_value_ if gradient_clip_algorithm == "value" else clip_grad_norm_
            clip(
                [w for group in optimizer.param_groups for w in group["params"]], gradient_clip_val
            )

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        weights = self.network.trained_weights()
        checkpoint["state_dict"] = {f"network.{name}": weight for name, weight in weights.items()}
