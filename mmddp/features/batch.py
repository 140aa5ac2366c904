"""What the network reads.

A batch is a set of windows, padded to `unit` utterances. Pair tensors are [window, child, parent],
and their diagonal stands for "no parent". `utterance` runs over the unpadded utterances of all
windows in order. In every mask, True means valid.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

NO_LABEL = -1


class TokenRows(NamedTuple):
    """Passages of similar length, padded together."""

    ids: Tensor  # [passage, token]
    mask: Tensor  # [passage, token]
    lines: Tensor  # [passage, token]: which of the passage's utterances it is of, or -1
    words: Tensor  # [passage, token]: whether it is of what was said, and not of the name before


class TextBatch(NamedTuple):
    """Positions count through every token of `rows`, padding included."""

    rows: list[TokenRows]
    spans: Tensor  # [utterance, 3]: its first token, its first word's token, and its end
    homes: Tensor  # [utterance, 2]: its passage, counting through `rows`, and its line there

    def lines(self) -> list[Tensor]:
        """Each utterance's tokens, on the CPU, where small tensors are quick to put together."""
        ids = torch.cat([row.ids.flatten() for row in self.rows]).cpu()
        return [ids[start:end] for start, _, end in self.spans.tolist()]


class MediaBatch(NamedTuple):
    present: Tensor  # [utterance]
    items: list[Tensor]  # for each one present, stored features or, for a live encoder, its clip


class Batch(NamedTuple):
    windows: list[int]
    valid: Tensor  # [window, unit]
    owned: Tensor  # [window, unit]: the children that this window decides
    speakers: Tensor  # [window, unit], negative if unknown
    acts: Tensor  # [window, unit], NO_LABEL where there is none to learn
    candidates: Tensor  # [window, child, parent]
    pair_features: Tensor  # [window, child, parent, feature]
    gold: Tensor  # [window, child, parent]
    labels: Tensor  # [window, child, parent], NO_LABEL where there is none to learn
    text: TextBatch | None
    media: dict[str, MediaBatch]

    def on(self, device: torch.device | str) -> Batch:
        moved: Batch = tree_map_only(Tensor, lambda tensor: tensor.to(device), self)
        return moved
