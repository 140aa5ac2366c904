"""What the transcript readers share."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mmddp.dialogue import Dialogue, Utterance
from mmddp.errors import InputError
from mmddp.formats.source import Source


def assembled(
    utterances: Iterable[Utterance], source: Source, media: Path | None = None
) -> list[Dialogue]:
    """The file's one dialogue, named after it. A speaker keeps the letter case first seen."""
    spellings: dict[str, str] = {}
    said = []
    for utterance in utterances:
        if text := " ".join(utterance.text.split()):
            name = " ".join((utterance.speaker or "").split())
            speaker = spellings.setdefault(name.casefold(), name) or None
            said.append(replace(utterance, text=text, speaker=speaker))
    if not said:
        raise InputError("holds no utterances. Check that it is the transcript, and is whole.")
    return [Dialogue(said, id=source.path.stem, media=media)]


def by_time(utterances: Iterable[Utterance]) -> list[Utterance]:
    return sorted(utterances, key=lambda utterance: utterance.start or 0)
