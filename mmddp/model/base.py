"""What training and parsing ask of a network, whichever system's it is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from torch import Tensor

from mmddp.config import ModelConfig
from mmddp.dialogue import Dialogue
from mmddp.features.batch import Batch
from mmddp.features.media import Extractor
from mmddp.features.tokens import Tokenizer
from mmddp.model.tuned import Tuned

LAST_RESORT = -1e4
"""The score of "no parent" where any link is better."""


class Scores(NamedTuple):
    """A pair whose `links` is minus infinity is ruled out, and no decoder sees it."""

    links: Tensor  # [window, child, parent]: ranks each child's candidates
    odds: Tensor  # [window, child, parent]: log-odds that the pair is one of the child's links
    relations: Tensor  # [window, child, parent, relation]: logits
    gates: Tensor  # [window, unit, modality]
    acts: Tensor | None = None  # [window, unit, act]: logits


class Term(NamedTuple):
    """A part of the loss. Sum and count are apart, to be averaged over several processes."""

    total: Tensor
    items: Tensor
    weight: float = 1


Loss = dict[str, Term]


class ParsingNetwork(Tuned):
    def __init__(
        self, config: ModelConfig, labels: Sequence[str], acts: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.config, self.labels, self.acts = config, list(labels), list(acts)
        self.tokenizer: Tokenizer | None = None
        self.clip_encoders: Mapping[str, Extractor] = {}

    def forward(self, batch: Batch) -> Scores:
        raise NotImplementedError

    def loss(self, batch: Batch) -> Loss:
        raise NotImplementedError

    def learn_also_from(self, dialogues: Sequence[Dialogue]) -> None:
        """Take the dialogues of `data.auxiliary`, for a second task."""
        raise NotImplementedError
