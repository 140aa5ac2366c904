"""Getting the words out of a subtitle's tags and codes."""

import html
import re

_VOICE = re.compile(r"<v(?:\.[\w.-]*)?\s+([^<>]*)>|</v>", re.IGNORECASE)
_BREAK = re.compile(r"\\N|<(?i:br)\s?/?>")
_CODES = re.compile(
    r"""<rt>[^<>]*(</rt>)?                                      # the reading of ruby text
    | </?[a-z][\w.:-]*(\s+[\w:-]+=("[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?>
    | <lang\s[^<>]*> | <[\d:]+:\d\d[.,]\d+>
    | \{(\\|[a-z]:)[^{}]*\}                                     # SubStation and MicroDVD styles
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\ufeff]")


def voices(text: str) -> list[tuple[str | None, list[str]]]:
    """A cue's lines of plain text, in runs that each have their `<v>` speaker or None."""
    parts = [None, *_VOICE.split(_BREAK.sub("\n", text))]
    runs = []
    for voice, marked in zip(parts[::2], parts[1::2], strict=True):
        lines = [_plain(line) for line in _CODES.sub("", marked or "").split("\n")]
        if any(lines):
            runs.append(((voice and _plain(voice)) or None, [line for line in lines if line]))
    return runs


def _plain(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text.replace("\\h", " "))
    return " ".join(_INVISIBLE.sub("", text).split())
