"""Plain transcripts: `Name: text`, with wrapped lines and optional time stamps."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from mmddp.console import counted, log
from mmddp.dialogue import Dialogue, Utterance
from mmddp.errors import located
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.transcripts import names
from mmddp.formats.transcripts.assembly import assembled

_TIME = r"(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,6})?(?: ?[AaPp][Mm]\b)?"
_SPAN = rf"(?P<start>{_TIME})(?:\s?(?:-->|[-–—])\s?(?P<end>{_TIME}))?"
_BRACKETED = rf"[\[(]{_SPAN}[\])]"
_LEADING = re.compile(rf"(?P<bracket>[\[(])?{_SPAN}[\])]?(?:\s[-–—|]\s|:?\s|$)\s*(?P<rest>.*)")
_AFTER_NAME = re.compile(rf"(?P<name>[^:]{{1,60}}?)\s?{_BRACKETED}\s?:\s*(?P<rest>.*)")
_AFTER_COLON = re.compile(rf"(?P<name>[^:]{{1,60}}):\s?{_BRACKETED}\s*(?P<rest>.*)")
# Teams, Otter and Zoom put the name and the time on a line above the text.
_HEADING = re.compile(rf"\[?(?P<name>[^:\]]{{1,60}}?)\]?\s[\[(]?{_SPAN}[\])]?")
_NICK = re.compile(r"<[@+ ]?([^\s<>]{1,40})>\s(.*)")  # IRC


class _Line(NamedTuple):
    number: int
    whole: str
    rest: str  # without its time stamp
    span: tuple[str, str | None] | None = None
    stamped: bool = False  # whether the time is surely a stamp, and not a wrapped line's first word


@dataclass
class _Said:
    number: int
    speaker: str | None
    span: tuple[str, str | None] | None
    parts: list[str] = field(default_factory=list)


def read(source: Source) -> list[Dialogue]:
    lines = [
        _read_line(n, " ".join(text.split())) for n, text in enumerate(source.lines(), 1) if text
    ]
    speakers = names.find_names([line.rest for line in lines if line.rest])
    timed = 2 * sum(line.span is not None for line in lines) > len(lines)
    said: list[_Said] = []
    for line in lines:
        name, text = names.split_prefix(line.rest) or ("", "")
        if names.key(name) in speakers:
            waiting = said and said[-1].speaker is None and not any(said[-1].parts)
            span = line.span or (said.pop().span if waiting else None)  # a time on the line above
            said.append(_Said(line.number, name, span, [text]))
        elif line.span and (line.stamped or timed):
            said.append(_Said(line.number, None, line.span, [line.rest]))
        elif said and (said[-1].speaker or said[-1].span):
            said[-1].parts.append(line.whole)
        else:
            said.append(_Said(line.number, None, None, [line.whole]))
    return assembled(map(_utterance, _without_title(said, source)), source)


def _read_line(number: int, text: str) -> _Line:
    rest, span, stamped = text, None, False
    if match := _LEADING.fullmatch(text):
        rest, stamped = match["rest"], bool(match["bracket"] or not match["rest"])
    elif match := _AFTER_NAME.fullmatch(text) or _AFTER_COLON.fullmatch(text):
        rest = f"{match['name']}: {match['rest']}"
    elif (match := _HEADING.fullmatch(text)) and names.is_proper(match["name"]):
        rest = f"{match['name']}:"
    else:
        match = None
    if match:
        span = match["start"], match["end"]
    if nick := _NICK.fullmatch(rest):
        rest = f"{nick[1]}: {nick[2]}"
    return _Line(number, text, rest, span, stamped)


def _without_title(said: list[_Said], source: Source) -> list[_Said]:
    first = next((place for place, item in enumerate(said) if item.speaker or item.span), 0)
    if first:
        title = counted(first, "line")
        log.warning("%s: passed over %s before the first speaker or time.", source.path, title)
    return said[first:]


def _utterance(said: _Said) -> Utterance:
    with located(f"line {said.number}"):
        start, end = (values.seconds("the time", time) for time in said.span or (None, None))
        return Utterance(" ".join(said.parts), said.speaker, start, end)
