"""The training loss."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from mmddp.features.batch import NO_LABEL, Batch
from mmddp.model.base import Loss, Scores, Term


def parsing_loss(scores: Scores, batch: Batch) -> Loss:
    """Cross-entropy of each child's parent, shared among its gold parents, and of each label.

    The third part asks of each pair alone whether it is a link, which is what finds second parents.
    A child with no gold parent among its candidates adds nothing.
    """
    parents = batch.gold.sum(-1, keepdim=True)
    children = (parents > 0).sum()
    judged = batch.candidates & (parents > 0)
    loss = {
        "link": Term(-(scores.links / parents.clamp(min=1))[batch.gold].sum(), children),
        "relation": label_term(scores.relations[batch.gold], batch.labels[batch.gold]),
        "several": Term(pair_loss(scores.odds[judged], batch.gold[judged]), children, 0.5),
    }
    if scores.acts is not None:
        loss["act"] = label_term(scores.acts[batch.owned], batch.acts[batch.owned])
    return loss


def label_term(logits: Tensor, labels: Tensor) -> Term:
    total = cross_entropy(logits.float(), labels, ignore_index=NO_LABEL, reduction="sum")
    return Term(total, (labels != NO_LABEL).sum())


def pair_loss(odds: Tensor, linked: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(odds.float(), linked.float(), reduction="sum")
