"""The data behind the viewer, whose page, style and scripts are in assets/."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mmddp.dialogue import VOTES, Dialogue, Link, mark_partial, relation_key
from mmddp.dialogue.definitions import DEFINITIONS
from mmddp.files import relative_path
from mmddp.media.clips import BadClip, Clip, find_clips
from mmddp.report.pages import fill
from mmddp.report.text import utterance_notes, vote_summary
lazy from mmddp.report.thumbnails import thumbnails

_Clips = Mapping[str, Sequence[Clip | BadClip]]


def page(
    dialogues: Sequence[Dialogue],
    records: Sequence[str],
    folder: Path,
    gold: Sequence[Dialogue] | None,
) -> str:
    """Thumbnails are in the page. Media is played from its files, by paths from `folder`.

    `records` are the dialogues without their links, for the page to save. They and the links'
    extra keys stay JSON text, as JavaScript would round their large numbers.
    """
    clips = [{kind: find_clips(d, kind) for kind in ("audio", "video")} for d in dialogues]
    pictures = {}
    if filmed := {clip for each in clips for clip in each["video"] if isinstance(clip, Clip)}:
        pictures = thumbnails(filmed)
    labels = {relation_key(name): (number, name) for number, name in enumerate(DEFINITIONS)}

    def row(link: Link) -> list[object]:
        label, number = link.relation, None
        if label:
            number = labels.setdefault(relation_key(label), (len(labels), label))[0]
        return [link.parent, link.child, number, link.score, *_extras(link)]

    shown: list[dict[str, Any]] = [
        {
            "name": dialogue.name(position),
            "record": records[position],
            "links": [row(link) for link in dialogue.distinct_links()],
        }
        for position, dialogue in enumerate(dialogues)
    ]
    digest = sha256(json.dumps(shown).encode()).hexdigest()  # what the browser keeps edits under
    for entry, dialogue, own in zip(shown, dialogues, clips, strict=True):
        entry["units"] = _units(dialogue, own, pictures, folder)
    for entry, dialogue in zip(shown, mark_partial(gold or ()), strict=False):
        if dialogue.links:
            entry["gold"] = [row(link) for link in dialogue.distinct_links()]
            entry["partial"] = bool(dialogue.partial)
    relations = [name for _, name in labels.values()]
    data = {"relations": relations, "definitions": [*DEFINITIONS.values()], "dialogues": shown}
    return fill("viewer.html", data=data | {"digest": digest})


def _extras(link: Link) -> list[str]:
    """The link's extra keys, and if it is disputed, the votes as JSON and in words."""
    extra = dict(link.extra)
    votes = [extra.pop(VOTES)] if VOTES in extra else []
    texts = [json.dumps(extra)] if link.extra else []
    return texts + [json.dumps({VOTES: v}) for v in votes] + [vote_summary(v) for v in votes]


def _units(
    dialogue: Dialogue, clips: _Clips, pictures: Mapping[Clip, str], folder: Path
) -> list[dict[str, Any]]:
    @cache
    def address(path: Path) -> str:
        return "./" + quote(os.fsencode(relative_path(path, folder) or ""))

    def playable(clip: Clip | BadClip) -> list[object] | None:
        if not isinstance(clip, Clip):
            return None
        return [address(clip.path), *filter(math.isfinite, clip.span or ())]

    units = []
    for u, audio, video in zip(dialogue.utterances, *clips.values(), strict=True):
        picture = pictures.get(video) if isinstance(video, Clip) else None
        unit = {
            "speaker": u.speaker,
            "start": u.start,
            "notes": utterance_notes(u) or None,
            "picture": picture,
            "sound": playable(audio),
            "film": playable(video) if picture else None,
        }
        units.append({"text": u.text} | {k: v for k, v in unit.items() if v is not None})
    return units
