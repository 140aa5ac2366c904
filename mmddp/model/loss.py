"""The training loss."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from mmddp.features.batch import NO_LABEL, Batch
from mmddp.model.network import Scores


class Loss(NamedTuple):
    """Sums, kept apart from their counts so that they can be averaged over several processes."""

    totals: Tensor  # [2]: links, relations
    counts: Tensor  # [2]


def parsing_loss(scores: Scores, batch: Batch) -> Loss:
    """Cross-entropy of each child's parent, shared among its gold parents, and of each label.

    A child with no gold parent among its candidates adds nothing.
    """
    parents = batch.gold.sum(-1, keepdim=True)
    links = -(scores.links / parents.clamp(min=1))[batch.gold].sum()
    labelled = batch.gold & (batch.labels != NO_LABEL)
    relations = cross_entropy(scores.relations[labelled], batch.labels[labelled], reduction="sum")
    counts = torch.stack([(parents > 0).sum(), labelled.sum()])
    return Loss(torch.stack([links, relations]), counts.float())
