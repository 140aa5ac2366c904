"""The dialogue file: the field's usual JSON, as an array or as JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mmddp.dialogue import Dialogue, Link, Utterance
from mmddp.dialogue.records import known_fields
from mmddp.errors import InputError, shown
from mmddp.files import relative_path
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.transcripts import whisper

Record = dict[str, Any]

_DIALOGUE_KEYS = frozenset(["id", "media", "partial", "edus", "relations"])
_UTTERANCE_KEYS = frozenset(["id", "speaker", "text", "start", "end", "audio", "video"])
_LINK_KEYS = frozenset(["x", "y", "type", "score"])
_CONTENT = re.compile(r"\S")


def read(source: Source) -> list[Dialogue]:
    """Either layout is read under either extension, as STAC's `.json` files hold JSON Lines."""
    records, folder = list(_records(source.text())), source.folder
    if (segments := whisper.find_segments(records)) is not None:
        return whisper.read(segments, source)
    dialogues: list[Dialogue] = []
    for record in records:
        try:
            dialogues.append(_dialogue(record, folder))
        except InputError as error:
            given = record.get("id") if isinstance(record, dict) else None
            name = "" if given is None else f" (id {shown(given)})"
            raise InputError(f"dialogue {len(dialogues)}{name}: {error}") from None
    return dialogues


def dumps(dialogues: Sequence[Dialogue], folder: Path) -> str:
    return "[\n" + ",\n".join(_line(dialogue, folder) for dialogue in dialogues) + "\n]\n"


def dumps_lines(dialogues: Sequence[Dialogue], folder: Path) -> str:
    return "".join(_line(dialogue, folder) + "\n" for dialogue in dialogues)


def _records(text: str) -> Iterator[object]:
    decoder, end = json.JSONDecoder(), 0
    while start := _CONTENT.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            near = text[max(error.pos - 20, 0) : error.pos + 20]
            raise InputError(
                f"line {error.lineno}, column {error.colno}: not valid JSON near {shown(near)} "
                f"({error.msg.removesuffix(' at')}). Correct it, or check that the file is whole."
            ) from None
        except RecursionError:
            raise InputError(values.TOO_DEEP) from None
        except ValueError:
            raise InputError("a number has thousands of digits. Put it in quotes.") from None
        yield from value if isinstance(value, list) else [value]


def _dialogue(record: object, folder: Path) -> Dialogue:
    known, extra = _split(record, _DIALOGUE_KEYS)
    if not isinstance(partial := known.get("partial"), bool | None):
        raise values.wrong("partial", partial, "true or false")
    return Dialogue(
        values.each("edus", known.get("edus"), lambda item: _utterance(item, folder)),
        values.each("relations", known.get("relations") or [], _link),
        values.identifier(known.get("id")),
        values.media_path("media", known.get("media"), folder),
        partial,
        extra,
    )


def _utterance(record: object, folder: Path) -> Utterance:
    known, extra = _split(record, _UTTERANCE_KEYS)
    speaker = known.get("speaker")
    return Utterance(
        values.words("text", known.get("text")),
        None if speaker is None else values.words("speaker", speaker).strip(),
        values.seconds("start", known.get("start")),
        values.seconds("end", known.get("end")),
        values.media_path("audio", known.get("audio"), folder),
        values.media_path("video", known.get("video"), folder),
        values.identifier(known.get("id")),
        extra,
    )


def _link(record: object) -> Link:
    known, extra = _split(record, _LINK_KEYS)
    return Link(
        values.index("x", known.get("x")),
        values.index("y", known.get("y")),
        values.relation("type", known.get("type")),
        values.number("score", known.get("score")),
        extra,
    )


def _split(record: object, keys: frozenset[str]) -> tuple[Record, Record]:
    """The entries under `keys`, in any letter case, and the rest."""
    if not isinstance(record, dict):
        raise values.wrong("the entry", record, f"an object with keys among {sorted(keys)}")
    if record.keys() <= keys:
        return record, {}
    known, extra = {}, {}
    for key, value in record.items():
        folded = key.strip().lower()
        if key in keys or (folded in keys and folded not in record):
            known[folded] = value
        else:
            values.check_nesting(value)
            extra[key] = value
    return known, extra


def _line(dialogue: Dialogue, folder: Path) -> str:
    record = unlinked_record(dialogue, folder)
    record["relations"] = [_link_record(link) for link in dialogue.links]
    return json.dumps(record, ensure_ascii=False)


def unlinked_record(dialogue: Dialogue, folder: Path) -> Record:
    edus = [
        known_fields(
            u.extra,
            id=u.id,
            speaker=u.speaker,
            text=u.text,
            start=u.start,
            end=u.end,
            audio=relative_path(u.audio, folder),
            video=relative_path(u.video, folder),
        )
        for u in dialogue.utterances
    ]
    media = relative_path(dialogue.media, folder)
    return known_fields(
        dialogue.extra, id=dialogue.id, media=media, partial=dialogue.partial, edus=edus
    )


def _link_record(link: Link) -> Record:
    return known_fields(
        link.extra, x=link.parent, y=link.child, type=link.relation, score=link.score
    )
