"""Moving between flat lists of utterances or pairs and their padded places in a batch."""

from torch import Tensor


def spread(flat: Tensor, mask: Tensor, fill: float = 0) -> Tensor:
    """The inverse of `padded[mask]`, with `fill` elsewhere."""
    padded = flat.new_full((*mask.shape, *flat.shape[1:]), fill)
    return padded.index_put_((mask,), flat)


def pair_ends(pairs: Tensor, valid: Tensor) -> tuple[Tensor, Tensor]:
    """The child and the parent of each pair in a mask, as places in the flat list of utterances."""
    places = valid.flatten().cumsum(0).view_as(valid) - 1
    window, child, parent = pairs.nonzero(as_tuple=True)
    return places[window, child], places[window, parent]


def window_mean(flat: Tensor, valid: Tensor, present: Tensor | None = None) -> Tensor:
    """For each utterance of [utterance, width], the mean over those present in its window."""
    weights = (valid if present is None else spread(present, valid))[..., None]
    mean = (spread(flat, valid) * weights).sum(1) / weights.sum(1).clamp(min=1)
    return mean[:, None].expand(*valid.shape, -1)[valid]
