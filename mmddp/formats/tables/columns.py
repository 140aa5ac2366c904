"""Which column of a table holds which field."""

import re
from collections.abc import Mapping, Sequence

from mmddp.errors import unknown

# Each field's column names, without case or punctuation. The first that a table has is used.
_TIMES = ["", "time", "s", "sec", "seconds", "times", "ms", "timems"]
COLUMNS = {
    "dialogue": [
        *(f"{word}{end}" for word in ("dialogue", "dialog", "conversation") for end in ("", "id")),
        "diaid",
    ],
    "index": ["index", "idx"],
    "id": ["id", "utteranceid", "uttid", "eduid"],
    "speaker": ["speaker", "speakername", "speakerid", "character", "participant", "name", "who"],
    "text": [
        *["text", "utterance", "edu", "transcript", "transcription"],
        *["sentence", "message", "content"],
    ],
    "start": [f"{word}{unit}" for word in ("start", "begin") for unit in _TIMES],
    "end": [f"{word}{unit}" for word in ("end", "stop") for unit in _TIMES],
    "parent": ["parent", "parents", "parentid", "parentindex", "head"],
    "relation": ["relation", "relations", "relationtype", "rel", "label", "type"],
    "score": ["score", "confidence"],
    "audio": ["audio"],
    "video": ["video"],
    "media": ["media"],
    "partial": ["partial"],
    "exact": ["mmddp"],
}


def folded(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def check_fields(columns: Mapping[str, str]) -> None:
    for field in columns:
        if field not in COLUMNS:
            raise unknown("field to name a column for", field, COLUMNS)


def find_fields(header: Sequence[str], columns: Mapping[str, str]) -> dict[str, int]:
    """The column of each field that the header has. `columns` holds the user's own names."""
    names = [folded(name) for name in header]
    claimed = {folded(name) for name in columns.values()}
    found = {}
    for field, usual in COLUMNS.items():
        free = [folded(columns[field])] if field in columns else usual
        if field in ("relation", "score") and "parent" not in found:
            free = free[:1]  # without links, a `label` or a `confidence` is of something else
        for name in free:
            if name in names and (field in columns or name not in claimed):
                found[field] = names.index(name)
                break
    return found
