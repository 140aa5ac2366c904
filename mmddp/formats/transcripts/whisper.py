"""The JSON of Whisper and WhisperX."""

from collections.abc import Sequence

from mmddp.dialogue import Dialogue, Utterance
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.transcripts.assembly import assembled


def find_segments(records: Sequence[object]) -> object:
    """The segments of a transcription, which may be saved alone. None for any other JSON."""
    first = _lowered(records[0]) if records else {}
    if "edus" in first:
        return None
    if "segments" in first and len(records) == 1:
        return first["segments"]
    return list(records) if {"text", "start"} <= first.keys() else None


def read(segments: object, source: Source) -> list[Dialogue]:
    return assembled(values.each("segments", segments, _utterance), source)


def _utterance(record: object) -> Utterance:
    segment = _lowered(record)
    speaker = segment.get("speaker")
    return Utterance(
        values.words("text", segment.get("text")),
        None if speaker is None else values.words("speaker", speaker),
        values.seconds("start", segment.get("start")),
        values.seconds("end", segment.get("end")),
    )


def _lowered(record: object) -> dict[str, object]:
    return {k.strip().lower(): v for k, v in record.items()} if isinstance(record, dict) else {}
