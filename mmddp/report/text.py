"""Users' text, made safe to show, and the wording that every drawing shares."""

import re
from html import escape
from zlib import crc32

from rich.cells import cell_len

from mmddp.dialogue import Link, Utterance

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def xml_text(text: str) -> str:
    """The text as XML, without the control characters that XML forbids."""
    return escape(_CONTROL.sub("\ufffd", text))


def one_line(text: str) -> str:
    """The text without line breaks, or the control characters that terminals obey."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def guard(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def file_stem(name: str) -> str:
    """A short name that any file system takes. Different names get different ones."""
    stem = re.sub(r"[^a-z0-9+=,._-]+", "_", name.lower())
    return (
        name
        if stem == name and len(stem) <= 80
        else f"{stem[:80]}-{crc32(ascii(name).encode()):08x}"
    )


def wrap(text: str, width: int) -> list[str]:
    """The text in lines of at most `width` letters, or half as many Chinese characters."""
    text = one_line(text)
    if not text.isascii():
        width = max(width * len(text) // max(cell_len(text), 1), 1)
    lines = re.findall(rf"\S.{{0,{width - 1}}}(?= |$)|\S{{1,{width}}}", text)
    return lines or [""]


def link_label(link: Link) -> str:
    score = "" if link.score is None else f" {link.score:.2f}"
    return one_line(f"{link.relation or ''}{score}")


def vote_summary(votes: object) -> str:
    """What each annotator made of a pair."""
    if not isinstance(votes, dict):  # the file marks disputes in a way of its own
        return one_line(str(votes))
    said = (
        f"{name}: {'no link' if label is None else label or 'no label'}"
        for name, label in votes.items()
    )
    return one_line("; ".join(said))


def utterance_notes(utterance: Utterance) -> list[str]:
    """A line for each of the extras that a parser can leave on an utterance."""
    notes = []
    try:
        if candidates := utterance.extra.get("candidates"):
            others = [Link(c["x"], 0, c["type"], c["score"]) for c in candidates]
            notes.append("or " + ", ".join(f"{o.parent} {link_label(o)}" for o in others))
        if gates := utterance.extra.get("gates"):
            notes.append("gates " + ", ".join(f"{m} {gate:.2f}" for m, gate in gates.items()))
    except AttributeError, KeyError, TypeError, ValueError:
        return []  # the file uses these keys for something of its own
    return [one_line(note) for note in notes]
