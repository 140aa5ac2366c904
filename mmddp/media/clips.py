"""Where an utterance's audio and video are."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mmddp.dialogue import Dialogue, Seconds, Utterance
from mmddp.errors import InputError, unknown
from mmddp.files import StrPath

Span = tuple[Seconds, Seconds]

_FIELD = re.compile(r"\{(\w*)\}")


class BadClip(InputError):
    """Media that is missing or cannot be decoded. The message says why."""


class NoStream(BadClip):
    """A file that has no sound, or no picture, at all."""


class Clip(NamedTuple):
    """A span of a file, or all of it."""

    path: Path
    span: Span | None = None

    def place(self) -> tuple[Path, tuple[Seconds, ...]]:
        """A key that sorts clips by file and time."""
        return self.path, self.span or ()


def attach_media(dialogues: Sequence[Dialogue], media: StrPath | None) -> list[Dialogue]:
    """Point dialogues at `media`, in place of any that they name.

    It is a recording, or a pattern: with `{dialogue}` for one recording a dialogue, or with
    `{utterance}` for one clip an utterance.
    """
    if media is None:
        return list(dialogues)
    pattern = str(Path(media).expanduser().absolute())
    for field in _FIELD.findall(str(media)):
        if field not in ("dialogue", "utterance"):
            raise unknown("field in the media pattern", field, ["dialogue", "utterance"])
    attached = [_attach(dialogue, position, pattern) for position, dialogue in enumerate(dialogues)]
    if "{utterance}" in pattern:
        paths = [u.video for dialogue in attached for u in dialogue.utterances]
        if len(set(paths)) < len(paths):
            raise InputError(
                f"the media pattern {media} gives several utterances the same clip. "
                "Put {dialogue} in it, and give each dialogue its own id."
            )
    return attached


def _attach(dialogue: Dialogue, position: int, pattern: str) -> Dialogue:
    pattern = pattern.replace("{dialogue}", dialogue.name(position))
    if "{utterance}" not in pattern:
        utterances = [replace(u, audio=None, video=None) for u in dialogue.utterances]
        return replace(dialogue, utterances=utterances, media=Path(pattern))
    utterances = []
    for index, utterance in enumerate(dialogue.utterances):
        name = index if utterance.id is None else utterance.id
        clip = Path(pattern.replace("{utterance}", str(name)))
        utterances.append(replace(utterance, audio=clip, video=clip))
    return replace(dialogue, utterances=utterances, media=None)


def find_clips(dialogue: Dialogue, modality: str) -> list[Clip | BadClip]:
    """Each utterance's clip for "audio" or "video", or the reason that it has none.

    A file of an utterance's own is used whole, as its times may be positions in something longer
    (MELD's are). A file that utterances with different times share is a recording.
    """
    own = [u.video if modality == "video" else u.audio for u in dialogue.utterances]
    if modality == "audio" and dialogue.media is None:
        own = [path or u.video for path, u in zip(own, dialogue.utterances, strict=True)]
    times = defaultdict(set)
    for path, utterance in zip(own, dialogue.utterances, strict=True):
        times[path].add((utterance.start, utterance.end))
    return [
        Clip(Path(path)) if path and len(times[path]) == 1 else _span(u, path or dialogue.media)
        for path, u in zip(own, dialogue.utterances, strict=True)
    ]


def _span(utterance: Utterance, recording: Path | None) -> Clip | BadClip:
    if recording is None:
        return BadClip("names no media file")
    if utterance.start is None or utterance.end is None:
        return BadClip(f"has no start and end to find it in {recording}")
    return Clip(Path(recording), (utterance.start, utterance.end))
