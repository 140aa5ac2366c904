"""The data behind the viewer, whose page, style and script are in assets/."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mmddp.dialogue import Dialogue, mark_partial, relation_key
from mmddp.media.clips import BadClip, Clip, find_clips
from mmddp.report.lanes import assign_lanes
from mmddp.report.pages import fill
from mmddp.report.text import utterance_notes

_MOST_LANES = 12


def page(dialogues: Sequence[Dialogue], folder: Path, gold: Sequence[Dialogue] | None) -> str:
    """Thumbnails are in the page. Media is played from its files, by paths from `folder`."""
    clips = [{kind: find_clips(d, kind) for kind in ("audio", "video")} for d in dialogues]
    pictures = {}
    if filmed := {clip for each in clips for clip in each["video"] if isinstance(clip, Clip)}:
        from mmddp.report.thumbnails import thumbnails

        pictures = thumbnails(filmed)
    labels: dict[str, tuple[int, str]] = {}

    @cache
    def address(path: Path) -> str:
        return "./" + quote(os.fsencode(Path(os.path.relpath(path, folder)).as_posix()))

    def playable(clip: Clip | BadClip) -> list[object] | None:
        return [address(clip.path), *(clip.span or ())] if isinstance(clip, Clip) else None

    def utterances(position: int) -> list[dict[str, Any]]:
        records = []
        for u, audio, video in zip(
            dialogues[position].utterances, *clips[position].values(), strict=True
        ):
            picture = pictures.get(video) if isinstance(video, Clip) else None
            record = {
                "speaker": u.speaker,
                "start": u.start,
                "notes": utterance_notes(u) or None,
                "picture": picture,
                "sound": playable(audio),
                "film": playable(video) if picture else None,
            }
            records.append({"text": u.text} | {k: v for k, v in record.items() if v is not None})
        return records

    def number(label: str | None) -> int | None:
        return labels.setdefault(relation_key(label), (len(labels), label))[0] if label else None

    def links(dialogue: Dialogue) -> list[list[object]]:
        kept = dialogue.distinct_links()
        lanes = zip(kept, assign_lanes(kept, _MOST_LANES), strict=True)
        return [[k.parent, k.child, number(k.relation), k.score, lane] for k, lane in lanes]

    records: list[dict[str, Any]] = [
        {"name": dialogue.name(position), "units": utterances(position), "links": links(dialogue)}
        for position, dialogue in enumerate(dialogues)
    ]
    for record, dialogue in zip(records, mark_partial(gold or ()), strict=False):
        if dialogue.links:
            record |= {"gold": links(dialogue), "partial": bool(dialogue.partial)}
    return fill(
        "viewer.html", data={"relations": [n for _, n in labels.values()], "dialogues": records}
    )
