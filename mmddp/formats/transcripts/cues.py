"""From subtitle cues to utterances: who speaks, and where a cue holds more than one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mmddp.dialogue import Seconds, Utterance
from mmddp.formats.transcripts import names
from mmddp.formats.transcripts.markup import voices

_MARK = re.compile(r"(?:>>+|[-‐–—](?![-\d]))\s*")
_NEXT_IN_LINE = re.compile(r"(?<=[.!?…])\s(?=[-‐–—]\s?\S)|\s(?=>>)")
_ENDED = re.compile(r"(?<!\.\.)[.!?。！？][\"'”’)\]]?$")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪♫].*")
_WORD_TIME = re.compile(r"<[\d:]+\.\d+><c")


class Cue(NamedTuple):
    start: Seconds
    end: Seconds
    text: str
    speaker: str | None = None


class _Run(NamedTuple):
    cue: Cue
    voice: str | None
    lines: list[str]


def utterances(cues: Sequence[Cue]) -> list[Utterance]:
    ordered = sorted(cues, key=lambda cue: cue.start)
    runs = [_Run(c, voice or c.speaker, lines) for c in ordered for voice, lines in voices(c.text)]
    runs = _unrolled(runs)
    turns = [turn for run in runs for turn in _turns(run)]
    speakers = names.find_names([run.lines[0] for run, _ in turns if not run.voice])
    # Where some cues have a voice, a prefix on the few others is no evidence of a habit.
    if 2 * sum(bool(run.voice) for run in runs) > len(runs):
        speakers = set()
    said = [(utterance, marked) for run, marked in turns for utterance in _named(run, speakers)]
    return _with_voices_held(said)


def _unrolled(runs: list[_Run]) -> list[_Run]:
    """YouTube's captions scroll, so that each cue opens with the end of the one before."""
    repeats = [
        _overlap(a.lines, b.lines) if b.cue.start - a.cue.end < 0.02 else 0
        for a, b in pairwise(runs)
    ]
    scrolled = sum(0 < n < len(run.lines) for n, run in zip(repeats, runs[1:], strict=True))
    if scrolled < max(len(runs) / 4, 2) and not any(_WORD_TIME.search(r.cue.text) for r in runs):
        return runs
    trimmed = (r._replace(lines=r.lines[n:]) for r, n in zip(runs, [0, *repeats], strict=True))
    return [run for run in trimmed if run.lines]


def _overlap(earlier: list[str], later: list[str]) -> int:
    return next((n for n in (3, 2, 1) if n <= len(later) and earlier[-n:] == later[:n]), 0)


def _turns(run: _Run) -> Iterator[tuple[_Run, bool]]:
    """Each part that a dash or `>>` opens, and whether one did.

    A lone dash that carries on a sentence is punctuation.
    """
    lines = [
        part
        for line in run.lines
        for part in (_NEXT_IN_LINE.split(line) if _MARK.match(line) or ">>" in line else [line])
    ]
    several = sum(bool(_MARK.match(line)) for line in lines) > 1
    turns: list[tuple[list[str], bool]] = []
    for before, line in pairwise(["", *lines]):
        mark = _MARK.match(line)
        if mark and (several or not before or line[0] == ">" or _ENDED.search(before)):
            turns.append(([line[mark.end() :]], True))
        elif turns:
            turns[-1][0].append(line)
        else:
            turns.append(([line], False))
    for place, (own, marked) in enumerate(turns):
        yield run._replace(voice=None if place else run.voice, lines=own), marked


def _named(run: _Run, speakers: set[str]) -> Iterator[Utterance]:
    """The run's utterances, each of which a line that names a speaker opens."""
    parts: list[tuple[str | None, list[str]]] = [(run.voice, [])]
    for line in run.lines:
        name, text = names.split_prefix(line) or ("", "")
        # Once a cue's first line has a name, a second line needs only to look like one.
        follows = len(parts) > 1 and name and names.is_proper(name)
        if not run.voice and (names.key(name) in speakers or follows):
            parts.append((name, [text]))
        else:
            parts[-1][1].append(line)
    for speaker, lines in parts:
        if lines:
            yield Utterance(" ".join(lines), speaker, run.cue.start, run.cue.end)


def _with_voices_held(said: list[tuple[Utterance, bool]]) -> list[Utterance]:
    """Some files name a speaker only where the speaker changes, and there a name holds on.

    Such a file is known by named sentences that run on into cues without a name. In any other, a
    cue without a name is by an unknown speaker.
    """
    held, voice, run_on, renamed = [], None, 0, 0
    for (before, _), (utterance, marked) in pairwise([(Utterance(""), False), *said]):
        if utterance.speaker or marked:
            renamed += bool(utterance.speaker) and utterance.speaker == before.speaker
            voice = utterance.speaker
        elif voice and not _SOUND.fullmatch(utterance.text):
            carries_on = utterance.text[:1].islower() or utterance.text.startswith(("...", "…"))
            run_on += carries_on and not _ENDED.search(before.text)
            utterance = replace(utterance, speaker=voice)
        held.append(utterance)
    return held if run_on >= max(2, 2 * renamed) else [utterance for utterance, _ in said]
