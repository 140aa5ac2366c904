"""Letting a language model read on, and choose among the continuations that are allowed."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from torch import Tensor

from mmddp.systems.llamipa.backbone import Backbone, Memory, Piece, has_media, length, words


class Reading:
    """Texts that grow at their ends, side by side. What has been read is not read again."""

    def __init__(self, backbone: Backbone, count: int) -> None:
        self._backbone = backbone
        self.texts: list[list[Piece]] = [[] for _ in range(count)]
        self._read = [0] * count
        self._memory: Memory | None = None

    def add(self, row: int, pieces: Iterable[Piece]) -> None:
        self.texts[row] += pieces

    def rewind(self, row: int, count: int) -> None:
        """Forget all but the first `count` pieces of a text."""
        del self.texts[row][count:]
        if self._memory is not None and self._read[row] > count:
            self._memory = self._memory.keeping(row, length(self.texts[row]))
            self._read[row] = count

    def choose(
        self, options: Mapping[int, Mapping[int, Sequence[int]]]
    ) -> dict[int, tuple[int, float]]:
        """Write one of each row's options, and give its key and its probability among them.

        No option's tokens may be the start of another's. The model is asked only where they part.
        """
        left, chances = dict(options), dict.fromkeys(options, 1.0)
        while forks := {row: fork for row in left if (fork := self._write_to_fork(row, left))}:
            logits = self._next_logits()
            for row, tokens in forks.items():
                best = logits[row, tokens].softmax(0).max(0)
                left[row] = {k: i for k, i in left[row].items() if i[0] == tokens[best.indices]}
                chances[row] *= best.values.item()
        return {row: (next(iter(left[row])), chances[row]) for row in options}

    def _write_to_fork(self, row: int, left: dict[int, Mapping[int, Sequence[int]]]) -> list[int]:
        """Move the tokens that a row's options share into its text. Gives those that come next."""
        columns = [sorted(set(column)) for column in zip(*left[row].values(), strict=False)]
        shared = [column[0] for column in takewhile(lambda column: len(column) == 1, columns)]
        self.add(row, [words(shared)])
        left[row] = {key: ids[len(shared) :] for key, ids in left[row].items()}
        return columns[len(shared)] if len(shared) < len(columns) else []

    def _next_logits(self) -> Tensor:
        """[row, vocabulary]. A row means nothing unless its text has grown."""
        if any(map(has_media, self._unread())):  # models place media only in a first pass
            self._read, self._memory = [0] * len(self.texts), None
        unread = self._unread()
        ends = [(row, length(pieces) - 1) for row, pieces in enumerate(unread)]
        logits, self._memory = self._backbone(unread, ends, self._memory)
        self._read = list(map(len, self.texts))
        return logits.cpu()

    def _unread(self) -> list[list[Piece]]:
        return [[words([]), *text[n:]] for text, n in zip(self.texts, self._read, strict=True)]
