"""BERTLine (Bennis et al., 2023): the encoder reads each candidate pair together."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mmddp.config import ModelConfig
from mmddp.features.batch import Batch
from mmddp.model.base import LAST_RESORT, Loss, ParsingNetwork, Scores, Term
from mmddp.model.dropout import use_quick_dropout
from mmddp.model.layout import pair_ends, spread
from mmddp.model.loss import label_term, pair_loss
from mmddp.model.pairs import FEATURES_WIDTH, one_hot_features
from mmddp.model.text import TextModel

_NEGATIVES = 0.35  # the share of unlinked pairs that a training step reads


class Network(ParsingNetwork):
    """One head gives a pair's odds of a link and its relation, so both tune the encoder."""

    def __init__(self, config: ModelConfig, labels: Sequence[str], acts: Sequence[str]) -> None:
        super().__init__(config, labels)
        text = TextModel(config.text)
        self.encoders = nn.ModuleDict({"text": text})
        self.tokenizer = text.tokenizer
        outputs = 1 + max(len(labels), 1)
        width, hidden = text.model.config.hidden_size, config.bertline.hidden
        # Without it, distance and speakers could only add to what the text suggests.
        self.hidden = nn.Linear(width + FEATURES_WIDTH, hidden) if hidden else None
        self.head = nn.Sequential(
            nn.Dropout(config.network.dropout), nn.Linear(hidden or width, outputs)
        )
        self.features = nn.Parameter(torch.zeros(FEATURES_WIDTH, outputs))
        use_quick_dropout(self)

    def forward(self, batch: Batch) -> Scores:
        wanted = _pairs(batch) & batch.owned[..., None]
        logits = self._logits(batch, wanted)
        odds = spread(logits[:, 0], wanted, LAST_RESORT)
        return Scores(odds, odds, spread(logits[:, 1:], wanted), batch.valid[..., None].float())

    def loss(self, batch: Batch) -> Loss:
        drawn = torch.rand(batch.gold.shape, device=batch.gold.device) < _NEGATIVES
        wanted = _pairs(batch) & batch.gold.any(-1, keepdim=True) & (batch.gold | drawn)
        logits, linked = self._logits(batch, wanted), batch.gold[wanted]
        return {
            "link": Term(pair_loss(logits[:, 0], linked), batch.gold.any(-1).sum()),
            "relation": label_term(logits[:, 1:], batch.labels[wanted]),
        }

    def _logits(self, batch: Batch, wanted: Tensor) -> Tensor:
        """[pair, 1 + relation], over the `wanted` pairs in order."""
        assert batch.text is not None
        lines = batch.text.lines()
        ends = torch.stack(pair_ends(wanted, batch.valid), 1).tolist()
        pairs = [(lines[parent], lines[child]) for child, parent in ends]
        # One is read even if none is wanted, as every weight must have a gradient.
        vectors = self._read(pairs or [(lines[0], lines[0])])[: len(pairs)]
        # Scaled up so that these few weights learn as fast as the many beside them.
        features = 8 * one_hot_features(batch.pair_features[wanted]).float()
        if self.hidden is not None:
            vectors = self.hidden(torch.cat([vectors, features], 1)).tanh()
        logits: Tensor = self.head(vectors).float() + (features @ self.features).float()
        return logits

    def _read(self, pairs: list[tuple[Tensor, Tensor]]) -> Tensor:
        """The first token's vector for each pair of lines, read in groups of similar length."""
        text = self.encoders["text"]
        assert isinstance(text, TextModel)
        joined = [text.tokenizer.pair(*pair) for pair in pairs]
        order = torch.tensor([len(ids) for ids, _ in joined]).argsort(stable=True)
        vectors = []
        for group in order.split(text.tokenizer.call_cost // 3):  # a pair is about 30 tokens
            ids, sides = zip(*(joined[number] for number in group.tolist()), strict=True)
            inputs = {
                "input_ids": pad_sequence(list(ids), True, text.tokenizer.padding),
                "attention_mask": pad_sequence([torch.ones_like(row) for row in ids], True),
            }
            if getattr(text.model.config, "type_vocab_size", 0) > 1:
                inputs["token_type_ids"] = pad_sequence(list(sides), True)
            placed = {name: rows.to(self.features.device) for name, rows in inputs.items()}
            vectors.append(text.model(**placed)[0][:, 0])
        return torch.cat(vectors)[order.argsort()]


def _pairs(batch: Batch) -> Tensor:
    """The candidates other than "no parent"."""
    size = batch.valid.shape[1]
    return batch.candidates & ~torch.eye(size, dtype=torch.bool, device=batch.valid.device)
