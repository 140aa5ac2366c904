"""Who speaks, who is mentioned, and the aliases that keep names from being memorised."""

import re
from collections import Counter
from collections.abc import Sequence

from mmddp.dialogue import Dialogue

UNKNOWN = -1

_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_NAME = 3  # a speaker called A or I is not mentioned by every "a" or "I"


class Cast:
    """A dialogue's speakers, numbered in order of first appearance."""

    def __init__(self, dialogue: Dialogue) -> None:
        names = [(u.speaker or "").casefold() for u in dialogue.utterances]
        numbers = {name: i for i, name in enumerate(dict.fromkeys(filter(None, names)))}
        self.speakers = [numbers.get(name, UNKNOWN) for name in names]
        # "rennoc1" is also called "rennoc", and "Ann Lee" "Ann", unless another speaker is too.
        short = {name: re.split(r"\s|[\d_]+$", name)[0] for name in numbers}
        uses = Counter(short.values())
        called = {short[name]: i for name, i in numbers.items() if uses[short[name]] == 1} | numbers
        self._called = {name: i for name, i in called.items() if len(name) >= _SHORTEST_NAME}

    def mentions(self, text: str) -> set[int]:
        return {self._called[w] for w in _WORD.findall(text.casefold()) if w in self._called}

    def disguise(self, text: str, aliases: Sequence[str]) -> str:
        """The text with each mention of a speaker replaced by that speaker's alias."""

        def swap(word: re.Match[str]) -> str:
            speaker = self._called.get(word[0].casefold())
            return word[0] if speaker is None else alias(speaker, aliases)

        return _WORD.sub(swap, text)


def alias(speaker: int, aliases: Sequence[str]) -> str:
    return aliases[speaker % len(aliases)]
