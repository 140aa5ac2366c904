"""Where an utterance's audio and video are."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from mmddp.dialogue import Dialogue, Seconds, Utterance
from mmddp.errors import InputError, located, unknown
from mmddp.files import StrPath

Span = tuple[Seconds, Seconds]

_FIELD = re.compile(r"\{([\w ]*)\}")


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
    `{utterance}` for one clip an utterance. Any other field is an extra key, such as `{episode}`.
    """
    if media is None:
        return list(dialogues)
    pattern = Path(media).expanduser()
    attached = []
    for position, dialogue in enumerate(dialogues):
        with located(dialogue.title(position)):
            attached.append(_attach(dialogue, position, pattern))
    if "{utterance}" in str(pattern):
        paths = [u.video for dialogue in attached for u in dialogue.utterances]
        if len(set(paths)) < len(paths):
            raise InputError(
                f"the media pattern {media} gives several utterances the same clip. "
                "Put {dialogue} in it, and give each dialogue its own id."
            )
    return attached


def _attach(dialogue: Dialogue, position: int, pattern: Path) -> Dialogue:
    def path(index: int, utterance: Utterance) -> Path:
        fields = {
            key.casefold(): value for key, value in (dialogue.extra | utterance.extra).items()
        }
        fields["dialogue"] = dialogue.name(position)
        fields["utterance"] = index if utterance.id is None else utterance.id

        def fill(field: re.Match[str]) -> str:
            if field[1].casefold() not in fields:
                raise unknown("field in the media pattern", field[1], fields)
            return str(fields[field[1].casefold()])

        return Path(_FIELD.sub(fill, str(pattern))).absolute()

    said = dialogue.utterances
    if set(_FIELD.findall(str(pattern))) <= {"dialogue"}:
        paths = [path(0, Utterance(""))]
    else:
        paths = [path(*pair) for pair in enumerate(said)]
    if "{utterance}" not in str(pattern) and len(set(paths)) == 1:
        utterances = [replace(u, audio=None, video=None) for u in said]
        return replace(dialogue, utterances=utterances, media=paths[0])
    utterances = [replace(u, audio=own, video=own) for u, own in zip(said, paths, strict=True)]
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
        Clip(Path(path)) if path and len(times[path]) == 1 else _span(span, path or dialogue.media)
        for path, span in zip(own, _spans(dialogue), strict=True)
    ]


def _spans(dialogue: Dialogue) -> list[Span | None]:
    """An utterance with only a start lasts until the next start, and the last one has no end."""
    starts = [*sorted({u.start for u in dialogue.utterances if u.start is not None}), math.inf]
    following = dict(pairwise(starts))
    return [
        None if u.start is None else (u.start, following[u.start] if u.end is None else u.end)
        for u in dialogue.utterances
    ]


def _span(span: Span | None, recording: Path | None) -> Clip | BadClip:
    if recording is None:
        return BadClip("names no media file")
    if span is None:
        return BadClip(f"has no start and end to find it in {recording}")
    return Clip(Path(recording), span)
