"""LLaMIPa (Thompson et al., 2024): a language model writes each new utterance's links.

Each utterance has a letter. After it come its parents, nearest first, each with the relation:

    C Mary: I do => B Question-answer_pair, A Comment,
"""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

import torch
from torch import Tensor, nn

from mmddp.config import ModelConfig
from mmddp.errors import InputError
from mmddp.features.batch import NO_LABEL, Batch
from mmddp.features.media import unencoded
from mmddp.model.base import LAST_RESORT, Loss, ParsingNetwork, Scores, Term
from mmddp.model.layout import spread
from mmddp.model.loss import label_term
from mmddp.systems.llamipa.backbone import Backbone, Piece, length, words
from mmddp.systems.llamipa.reading import Reading

_TASK = "Each line of the dialogue is followed by the lines that it attaches to, and how.\n"
_UNTYPED = "Link"


class Network(ParsingNetwork):
    def __init__(self, config: ModelConfig, labels: Sequence[str], acts: Sequence[str]) -> None:
        super().__init__(config, labels)
        if config.window.reach >= len(ascii_uppercase):
            raise InputError(
                f"window.reach is {config.window.reach}, and system=llamipa has letters for up to "
                f"{len(ascii_uppercase) - 1}. Lower it."
            )
        backbone = Backbone(config)
        self.encoders = nn.ModuleDict({"text": backbone})
        self.tokenizer, self.clip_encoders = backbone.tokenizer, unencoded(config)
        # Each part is tokenized alone, so that parsing writes just the tokens that training saw.
        encode = backbone.tokenizer.encode
        self._letters = encode([f" {letter}" for letter in ascii_uppercase])
        *self._labels, self._untyped = encode([f" {label}," for label in (*labels, _UNTYPED)])
        task, self._cue, end = encode([_TASK, " =>", "\n"])
        self._task, self._end = backbone.tokenizer.opening + task, end

    @property
    def _backbone(self) -> Backbone:
        backbone = self.encoders["text"]
        assert isinstance(backbone, Backbone)
        return backbone

    def forward(self, batch: Batch) -> Scores:
        """Only the links that it writes are candidates, and their odds are those of the letters."""
        device, batch = batch.valid.device, batch.on("cpu")  # it is read an element at a time
        chances = torch.zeros_like(batch.candidates, dtype=torch.float32)
        relations = chances.new_zeros(*chances.shape, max(len(self.labels), 1))
        windows = list(self._lines(batch))
        together = len(windows) if self._backbone.skips_gaps else 1
        for start in range(0, len(windows), together):
            rows = slice(start, start + together)
            written = self._write(windows[rows], batch.owned[rows], batch.candidates[rows])
            for row, child, parent, label, chance in written:
                chances[start + row, child, parent] = chance
                relations[start + row, child, parent, label] = 1
        odds = chances.logit(1e-6)
        links = odds.masked_fill(chances == 0, -torch.inf)
        links.diagonal(dim1=1, dim2=2).fill_(LAST_RESORT)
        gates = batch.valid[..., None].expand(-1, -1, len(self.config.modalities)).float()
        return Scores(*(tensor.to(device) for tensor in (links, odds, relations, gates)))

    def loss(self, batch: Batch) -> Loss:
        # Even with nothing to learn, every weight must have a gradient.
        lessons = list(self._lessons(batch.on("cpu"))) or [([words(self._task)], {0: NO_LABEL})]
        places = [(row, place) for row, (_, targets) in enumerate(lessons) for place in targets]
        tokens = [token for _, targets in lessons for token in targets.values()]
        logits, _ = self._backbone([pieces for pieces, _ in lessons], places)
        total = label_term(logits, batch.labels.new_tensor(tokens)).total
        return {"answer": Term(total, batch.gold.tril().any(-1).sum())}

    def _lines(self, batch: Batch) -> Iterator[list[list[Piece]]]:
        """For each window, each utterance's letter, media and text."""
        assert batch.text is not None
        texts = iter(batch.text.lines())
        present = {m: spread(media.present, batch.valid) for m, media in batch.media.items()}
        clips = {modality: iter(media.items) for modality, media in batch.media.items()}
        for window, size in enumerate(batch.valid.sum(1).tolist()):
            yield [
                [
                    words(self._letter(unit)),
                    *(
                        self._backbone.clip(modality, next(clips[modality]))
                        for modality in clips
                        if present[modality][window, unit]
                    ),
                    words(next(texts).tolist()),
                ]
                for unit in range(size)
            ]

    def _letter(self, unit: int) -> list[int]:
        return self._letters[unit % len(self._letters)]

    def _write(
        self, windows: list[list[list[Piece]]], owned: Tensor, candidates: Tensor
    ) -> Iterator[tuple[int, int, int, int, float]]:
        """Each (window, child, parent, label, chance). The windows go line by line, in step."""
        reading = Reading(self._backbone, len(windows))
        for row in range(len(windows)):
            reading.add(row, [words(self._task)])
        for child in range(max(map(len, windows))):
            asked, parents = {}, {}
            for row, lines in enumerate(windows):
                if child < len(lines):
                    reading.add(row, lines[child])
                    asked[row] = len(reading.texts[row])
                if owned[row, child]:
                    reading.add(row, [words(self._cue)])
                    parents[row] = candidates[row, child, :child].nonzero()[:, 0].tolist()
            for row, parent, label, chance in self._answers(reading, parents):
                yield row, child, parent, label, chance
            for row, count in asked.items():
                if not (row in parents and self.config.llamipa.history):
                    reading.rewind(row, count)
                    reading.add(row, [words(self._end)])

    def _answers(
        self, reading: Reading, parents: dict[int, list[int]]
    ) -> Iterator[tuple[int, int, int, float]]:
        """Each (row, parent, label, chance). Nothing but a valid answer can be written."""
        names = dict(enumerate(self._labels or [self._untyped]))
        while parents:
            letters = {row: {p: self._letter(p) for p in parents[row]} for row in parents}
            chosen = reading.choose({row: {-1: self._end} | letters[row] for row in parents})
            labels = reading.choose({row: names for row in chosen if chosen[row][0] >= 0})
            for row, (label, _) in labels.items():
                parent, chance = chosen[row]
                yield row, parent, label, chance
            parents = {row: [p for p in parents[row] if p < chosen[row][0]] for row in labels}

    def _lessons(self, batch: Batch) -> Iterator[tuple[list[Piece], dict[int, int]]]:
        """Texts, each with the token that is to follow some of its positions.

        With history, one text teaches a whole window. Without, each answer needs its own.
        """
        gold, history = batch.gold.tril(), self.config.llamipa.history
        for window, lines in enumerate(self._lines(batch)):
            pieces = [words(self._task)]
            targets: dict[int, int] = {}
            for child, line in enumerate(lines):
                pieces += line
                if gold[window, child].any():
                    ids, taught = self._gold(
                        gold[window, child, :child], batch.labels[window, child]
                    )
                    start = length(pieces) - 1
                    own = {start + place: ids[place] for place in taught}
                    if history:
                        pieces, targets = [*pieces, words(ids)], targets | own
                        continue
                    yield [*pieces, words(ids)], own
                pieces.append(words(self._end))
            if targets:
                yield pieces, targets

    def _gold(self, parents: Tensor, labels: Tensor) -> tuple[list[int], list[int]]:
        """A child's answer, and the places in it that are taught. An unknown label is not."""
        parts = [(self._cue, False)]
        for parent in reversed(parents.nonzero()[:, 0].tolist()):
            typed = (label := int(labels[parent])) != NO_LABEL
            parts.append((self._letter(parent), True))
            parts.append((self._labels[label] if typed else self._untyped, typed))
        tokens = [(token, taught) for ids, taught in [*parts, (self._end, True)] for token in ids]
        return [token for token, _ in tokens], [i for i, (_, taught) in enumerate(tokens) if taught]
