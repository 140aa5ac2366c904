"""Letting a language model read on, and choose among the continuations that are allowed."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from torch import Tensor

from mmddp.systems.llamipa.backbone import Backbone, Memory, Piece, has_media, length, words

type Options = Mapping[int, Sequence[int]]
"""The tokens of each continuation, by its key."""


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

    def choose(self, options: Mapping[int, Options]) -> dict[int, tuple[int, float]]:
        """Write one of each row's options, and give its key and its probability among them.

        The model is asked only where they part. Of options that never do, the first is given.
        """
        left, chances = dict(options), dict.fromkeys(options, 1.0)
        while True:
            for row in left:
                shared, left[row] = _without_common_start(left[row])
                self.add(row, [words(shared)])
            if not (undecided := [row for row in left if all(left[row].values())]):
                return {row: (next(iter(left[row])), chances[row]) for row in left}
            logits = self._next_logits()
            for row in undecided:
                tokens = sorted({ids[0] for ids in left[row].values()})
                best = logits[row, tokens].softmax(0).max(0)
                left[row] = {k: i for k, i in left[row].items() if i[0] == tokens[best.indices]}
                chances[row] *= best.values.item()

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


def _without_common_start(options: Options) -> tuple[list[int], Options]:
    """The tokens that all the options begin with, and the rest of each."""
    columns = zip(*options.values(), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    return shared, {key: ids[len(shared) :] for key, ids in options.items()}
