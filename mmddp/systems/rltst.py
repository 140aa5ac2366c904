"""RLTST (Fan et al., 2023): parsing, learned together with addressee recognition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from mmddp.config import ModelConfig
from mmddp.dialogue import Dialogue, Link
from mmddp.errors import InputError
from mmddp.features.batch import Batch
from mmddp.features.examples import Examples
from mmddp.features.speakers import Cast
from mmddp.model import network
from mmddp.model.base import Loss, Scores, Term
from mmddp.model.dropout import use_quick_dropout
from mmddp.model.pairs import PairAttention

_SAMPLES = 2  # offered to the policy in each step
_CONTEXT = 6  # utterances before the one whose addressee is sought
_WEIGHT = 0.3  # of the second task
_EXPLORATION = 0.1  # the policy takes either action at least this often


class Network(network.Network):
    """The main network's pair layers are the shared structure. Each task adds a private one."""

    def __init__(self, config: ModelConfig, labels: Sequence[str], acts: Sequence[str]) -> None:
        super().__init__(config, labels, acts)
        width = config.network.width
        self.private = nn.ModuleDict({t: PairAttention(config) for t in ("parsing", "addressee")})
        self.private_norm = nn.LayerNorm(width, elementwise_affine=False)
        self.addressee_head = network.head(config, 1)
        self.policy = nn.Linear(width, 1)
        use_quick_dropout(self)

    def learn_also_from(self, dialogues: Sequence[Dialogue]) -> None:
        context = min(_CONTEXT, self.config.window.reach)
        samples = [sample for d in dialogues for sample in addressed(d, context)]
        if not samples:
            raise InputError(
                "nobody in data.auxiliary names an earlier speaker, so it has no addressees to "
                "learn. Give dialogues with names, such as Molweni's."
            )
        self._samples = Examples(samples, self.config, [], self.tokenizer)

    def forward(self, batch: Batch) -> Scores:
        encoded = self.encode(batch)
        pairs = self._private("parsing", encoded.pairs, batch)
        return self.score(encoded._replace(pairs=pairs), batch)

    def loss(self, batch: Batch) -> Loss:
        """A policy keeps or drops each addressee sample, and learns by REINFORCE.

        A kept sample's reward is the cosine of its gradient with parsing's, which to first order
        says whether a step on it lowers the parsing loss.
        """
        loss = super().loss(batch)
        parsing = self._shared_gradient(loss["link"].total + loss["relation"].total)
        drawn = torch.randint(len(self._samples.windows), [_SAMPLES]).tolist()
        errors, states = self._addressee_errors(self._samples.batch(drawn).on(parsing.device))
        chances = self.policy(states.detach()).float()[:, 0].sigmoid()
        chances = _EXPLORATION + (1 - 2 * _EXPLORATION) * chances
        kept = torch.bernoulli(chances.detach())
        gradients = torch.stack([self._shared_gradient(error) for error in errors])
        rewards = kept * cosine_similarity(gradients, parsing[None])
        offered = kept.new_tensor(_SAMPLES)
        return loss | {
            "addressee": Term((kept * errors).sum(), offered, _WEIGHT),
            "policy": Term(-(rewards * chances.log()).sum(), offered),
        }

    def _private(self, task: str, pairs: Tensor, batch: Batch) -> Tensor:
        result: Tensor = self.private_norm(self.private[task](pairs, batch.candidates))
        return result

    def _addressee_errors(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """For each sample, the loss of pointing to any line of the addressee, and its vector."""
        units, pairs, _ = self.encode(batch)
        logits = self.addressee_head(self._private("addressee", pairs, batch))
        asked = batch.gold.any(-1)
        chosen = network.choose_parents(logits, batch.candidates)[asked]
        return -chosen.masked_fill(~batch.gold[asked], -torch.inf).logsumexp(-1), units[asked]

    def _shared_gradient(self, loss: Tensor) -> Tensor:
        with torch.autocast(loss.device.type, enabled=False):
            parts = torch.autograd.grad(loss, list(self.pairs.parameters()), retain_graph=True)
        return torch.cat([part.flatten() for part in parts])


def addressed(dialogue: Dialogue, context: int) -> Iterator[Dialogue]:
    """Excerpts that end where one earlier speaker is named, with links to that speaker's lines.

    The name is taken out, since it is the answer.
    """
    cast = Cast(dialogue)
    for unit, utterance in enumerate(dialogue.utterances):
        start = max(unit - context, 0)
        earlier = cast.speakers[start:unit]
        named = cast.mentions(utterance.text) - {cast.speakers[unit]}
        if len(named) == 1 and named <= set(earlier):
            unnamed = replace(utterance, text=cast.disguise(utterance.text, [""]))
            links = [Link(i, unit - start) for i, speaker in enumerate(earlier) if speaker in named]
            yield Dialogue([*dialogue.utterances[start:unit], unnamed], links, partial=True)
