"""The training loss."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from mmddp.features.batch import NO_LABEL, Batch
from mmddp.model.network import Scores

TERMS = {"link": 1.0, "relation": 1.0, "several": 0.5}
"""The parts of the loss, and their weights."""


class Loss(NamedTuple):
    """Sums, kept apart from their counts so that they can be averaged over several processes."""

    totals: Tensor  # [3]: in the order of TERMS
    counts: Tensor  # [3]


def parsing_loss(scores: Scores, batch: Batch) -> Loss:
    """Cross-entropy of each child's parent, shared among its gold parents, and of each label.

    The third part asks of each pair alone whether it is a link, which is what finds second parents.
    A child with no gold parent among its candidates adds nothing.
    """
    parents = batch.gold.sum(-1, keepdim=True)
    links = -(scores.links / parents.clamp(min=1))[batch.gold].sum()
    labelled = batch.gold & (batch.labels != NO_LABEL)
    relations = cross_entropy(scores.relations[labelled], batch.labels[labelled], reduction="sum")
    judged = batch.candidates & (parents > 0)
    several = binary_cross_entropy_with_logits(
        scores.odds[judged], batch.gold[judged].float(), reduction="sum"
    )
    counts = torch.stack([(parents > 0).sum(), labelled.sum(), (parents > 0).sum()])
    return Loss(torch.stack([links, relations, several]), counts.float())
