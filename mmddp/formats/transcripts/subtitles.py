"""SubRip, WebVTT and SubStation Alpha files."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pysubs2
import webvtt

from mmddp.dialogue import Dialogue, Seconds
from mmddp.errors import InputError, located, shown
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.transcripts.assembly import assembled
from mmddp.formats.transcripts.cues import Cue, utterances

_TIMING = re.compile(r"(\d[\d:.,]*)\s*(?:-{1,3}|[–—])\s?>\s*(\S*).*")
_STAMP = re.compile(r"\d+:\d\d")
_NOT_A_CUE = re.compile(r"NOTE(\s|$)|(STYLE|REGION)$")
_LIKE_TIMING = re.compile(r"(?<=--)>|(?<=\d:\d\d):(?![\d.]*>)")  # in text, and so to be escaped


def read_srt(source: Source) -> list[Dialogue]:
    # The library takes each cue's last number for the next one's index.
    text = "".join(f"{block}\n\n0\n" for block in _blocks(source.lines()))
    events = pysubs2.SSAFile.from_string(text, "srt", keep_html_tags=True)
    cues = [Cue(event.start / 1000, event.end / 1000, event.text) for event in events]
    return assembled(utterances(cues), source)


def read_vtt(source: Source) -> list[Dialogue]:
    captions = webvtt.from_string("\n\n".join(["WEBVTT", *_blocks(source.lines())]))
    cues = [Cue(*_span(c.start, c.end), "\n".join(c.lines)) for c in captions]
    return assembled(utterances(cues), source)


def read_ass(source: Source) -> list[Dialogue]:
    cues: list[Cue] = []
    for number, line in enumerate(source.lines(), start=1):
        kind, _, fields = line.partition(":")
        if kind.strip().lower() == "dialogue":
            with located(f"line {number}"):
                cues += _event(fields)
    return assembled(utterances(cues), source)


def _event(fields: str) -> Iterator[Cue]:
    """Read alone, so that an error has a line. Its times may be in any spelling."""
    if len(parts := fields.split(",", 9)) < 10:
        raise InputError(f"has {len(parts)} of an event's 10 fields: {shown(fields)}. Complete it.")
    span = _span(parts[1], parts[2])
    event = pysubs2.SSAEvent(text=parts[9])
    if not event.is_drawing:
        yield Cue(*span, event.plaintext, parts[4].strip() or None)


def _span(start: str, end: str) -> tuple[Seconds, Seconds]:
    first, last = values.seconds("the start", start), values.seconds("the end", end)
    if first is None or last is None or last < first:
        raise InputError(f"the cue runs from {shown(start)} to {shown(end)}. Correct the times.")
    return first, last


def _blocks(lines: Sequence[str]) -> list[str]:
    """Each cue with its times in the standard spelling.

    Both libraries pass quietly over a cue whose times they cannot read, and over text that a
    stray blank line parts from its cue.
    """
    blocks: list[list[str]] = []
    inside = False
    filled = [(number, line) for number, line in enumerate(lines, start=1) if line]
    for (number, line), (following, after) in pairwise([*filled, (0, "")]):
        opens = number == 1 or not lines[number - 2]
        if timing := _timing(line):
            with located(f"line {number}"):
                blocks.append([" --> ".join(map(_clock, _span(timing[1], timing[2])))])
            inside = True
        elif opens and _NOT_A_CUE.match(line):
            inside = False
        elif "-->" in line and _STAMP.search(line):
            raise InputError(f"line {number}: {shown(line)} is not `start --> end`. Correct it.")
        elif inside:
            adjoins = following == number + 1
            is_id = (opens and adjoins) or (line.isdecimal() and (opens or adjoins))
            if not (is_id and _timing(after)):
                blocks[-1].append(_LIKE_TIMING.sub(lambda mark: f"&#{ord(mark[0])};", line))
    if not blocks:
        raise InputError("has no cues, which start with `start --> end`. Check its extension.")
    return ["\n".join(block) for block in blocks]


def _timing(line: str) -> re.Match[str] | None:
    return _TIMING.fullmatch(line) if _STAMP.match(line) or "-->" in line else None


def _clock(seconds: Seconds) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
