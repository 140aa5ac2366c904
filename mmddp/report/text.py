"""Users' text, made safe to show, and the wording that every drawing shares."""

import re

from mmddp.dialogue import Link, Utterance

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """The text without the control characters that XML forbids and terminals obey."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return xml_safe(" ".join(text.split()))


def link_label(link: Link) -> str:
    score = "" if link.score is None else f" {link.score:.2f}"
    return one_line(f"{link.relation or ''}{score}")


def utterance_notes(utterance: Utterance) -> list[str]:
    """A line for each of the extras that a parser can leave on an utterance."""
    notes = []
    try:
        if candidates := utterance.extra.get("candidates"):
            others = [Link(c["x"], 0, c["type"], c["score"]) for c in candidates]
            notes.append("or " + ", ".join(f"{o.parent} {link_label(o)}" for o in others))
        if gates := utterance.extra.get("gates"):
            notes.append("gates " + ", ".join(f"{m} {gate:.2f}" for m, gate in gates.items()))
    except (AttributeError, KeyError, TypeError, ValueError):
        return []  # the file uses these keys for something of its own
    return [one_line(note) for note in notes]
