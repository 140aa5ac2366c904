"""The network that a run starts from: a new one, or one that takes over a saved model."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from mmddp.config import Config
from mmddp.config.stored import Description, anchor_encoders, find_model
from mmddp.corpora.splits import learnable_acts, learnable_labels
from mmddp.dialogue import Dialogue, relation_key
from mmddp.errors import InputError, located, shown
from mmddp.model.base import ParsingNetwork
from mmddp.model.network import Network
from mmddp.parser.folder import read_model
from mmddp.parser.stored import build_network

# The settings that give weights their shape or their meaning.
_ENCODER_KEYS = ["encoder", "tuning", "lora_rank", "lora_depth"]
_KEYS = {
    "network": ["width", "heads"],
    "context": ["layers", "speakers"],
    "pairs": ["layers", "product"],
    "text": [*_ENCODER_KEYS, "mix"],
    "audio": [*_ENCODER_KEYS, "layers", "tokens"],
    "video": [*_ENCODER_KEYS, "tokens"],
}
_LABEL_ROWS = "relation_head.2."
_ACT_ROWS = "act_head.2."
_GATE = "fusion.gate."


def starting_network(
    config: Config, train: Sequence[Dialogue], resumed: bool = False
) -> ParsingNetwork:
    """A resumed run takes only its labels from `init`, as its checkpoint holds every weight."""
    later = Description(
        system=config.system,
        labels=learnable_labels(train),
        acts=tuple(learnable_acts(train) if config.acts else ()),
        config=config.model_part(),
    )
    if config.init is None:
        return build_network(later)
    with located(f"init={config.init}"):
        earlier, weights = read_model(find_model(config.init))
        if not resumed:
            _check_fit(earlier, later)
        # Labels that the data lacks are kept, since a small corpus lacks the rare ones by chance.
        known = set(map(relation_key, earlier.labels))
        labels = earlier.labels + [k for k in later.labels if relation_key(k) not in known]
        network = Network(later.config, labels, later.acts)
        if not resumed:
            _take_over(network, earlier, weights)
    return network


def _check_fit(earlier: Description, later: Description) -> None:
    theirs, ours = earlier.config, anchor_encoders(later, Path()).config
    shared = [modality for modality in ours.modalities if modality in theirs.modalities]
    for section in ("network", "context", "pairs", *shared):
        for key in _KEYS[section]:
            stored, given = (getattr(getattr(c, section), key) for c in (theirs, ours))
            if stored != given:
                raise InputError(
                    f"has {section}.{key}={shown(stored)}, and this run has {shown(given)}. "
                    "Use the model's setting, or start from another model."
                )


@torch.no_grad()
def _take_over(network: Network, earlier: Description, weights: dict[str, Tensor]) -> None:
    ours, theirs = network.config.modalities, earlier.config.modalities
    if set(ours) & set(theirs):
        network.silence([modality for modality in ours if modality not in theirs])
    for name, weight in network.trained_weights().items():
        if name not in weights:
            continue
        stored = weights[name]
        if name.startswith(_LABEL_ROWS):
            count = len(earlier.labels)
            weight, stored = weight[:count], stored[:count]
        elif name.startswith(_ACT_ROWS) and tuple(network.acts) != earlier.acts:
            continue
        elif name.startswith(_GATE) and ours != theirs:
            continue  # it has a row and columns for each modality
        if weight.shape != stored.shape:
            raise InputError(f"its weight {name} does not fit its settings. Copy the model again.")
        weight.copy_(stored)
