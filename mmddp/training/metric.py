"""Link and Link&Rel as a torchmetrics metric."""

from collections.abc import Iterable

import torch
from torchmetrics import Metric

from mmddp.dialogue import Dialogue
from mmddp.evaluation.counts import Counts, cases, tally


class GraphCounts(Metric):
    """Sums the counts of `evaluation` over batches and processes, since F1 cannot be averaged."""

    full_state_update = False
    counts: torch.Tensor

    def __init__(self, protocol: str) -> None:
        super().__init__()
        self.protocol = protocol
        self.add_state("counts", torch.zeros(2, len(Counts._fields), dtype=torch.long), "sum")

    def update(self, graphs: Iterable[tuple[Dialogue, Dialogue]]) -> None:
        """Add (gold, predicted) dialogues."""
        result = tally(cases(((gold, ours.pairs()) for gold, ours in graphs), self.protocol))
        self.counts = self.counts + self.counts.new_tensor([result.link, result.link_rel])

    def compute(self) -> torch.Tensor:
        """The rows are the `Counts` of Link and of Link&Rel."""
        return self.counts
