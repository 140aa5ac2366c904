"""Letting a language model read on, and choose among the continuations that are allowed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from torch import Tensor

from mmddp.systems.llamipa.backbone import Backbone, Piece, has_media, length, words

T = TypeVar("T")


class Reading:
    """A text that grows at its end. What the model has read of it is not read again."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self.pieces: list[Piece] = []
        self._read = 0
        self._cache: Any = None

    def add(self, pieces: Iterable[Piece]) -> None:
        self.pieces += pieces

    def rewind(self, count: int) -> None:
        """Forget all but the first `count` pieces."""
        if self._read > count:
            self._cache.crop(-length(self.pieces[count : self._read]))
            self._read = count
        del self.pieces[count:]

    def choose(self, options: Mapping[T, Sequence[int]]) -> tuple[T, float]:
        """Write one option, token by token, and give its probability among the options.

        No option's tokens may be the start of another's. The model is asked only where they part.
        """
        left, chance, written = dict(options), 1.0, 0
        for place in range(max(map(len, options.values()))):
            tokens = sorted({ids[place] for ids in left.values() if len(ids) > place})
            if len(tokens) > 1:
                self._write(next(iter(left.values()))[written:place])
                written = place
                best = self._next_logits()[tokens].softmax(0).max(0)
                left = {k: ids for k, ids in left.items() if ids[place] == tokens[best.indices]}
                chance *= best.values.item()
        choice, ids = next(iter(left.items()))
        self._write(ids[written:])
        return choice, chance

    def _write(self, ids: Sequence[int]) -> None:
        self.add([words(ids)] if ids else [])

    def _next_logits(self) -> Tensor:
        if has_media(self.pieces[self._read :]):  # models place media only in a first pass
            self._read, self._cache = 0, None
        logits, self._cache = self._backbone([self.pieces[self._read :]], [(0, -1)], self._cache)
        self._read = len(self.pieces)
        return logits[0]
