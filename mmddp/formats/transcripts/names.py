"""Telling `Name: text` from a line that merely has a colon in it."""

import re
from collections import Counter
from collections.abc import Sequence

_PREFIX = re.compile(
    r"\[?([^\s:：\[\]][^:：!?;\"“”\[\]]{0,59}?)\]?\s?(?::(?!/|\d)|：)\s*(.*)", re.S
)
_PARTICLES = re.compile("al|and|bin|da|de|del|der|di|la|le|of|van|von|&")
_NOT_NAMES = re.compile(
    r"(please )?notes?|n\.?b\.?|p\.?s\.?|warning|caution|important|tip|hint|(for )?example|reminder"
    r"|remember|update|edit|fyi|todo|subject|re|title|date|time|location|duration|agenda|topic"
    r"|summary|attendees|participants|present|transcript|meeting|source|https?|mailto"
    r"|action items?|注意|备注|注"
)


def split_prefix(line: str) -> tuple[str, str] | None:
    """What stands before and after a line's first colon, if the first part might be a name."""
    match = _PREFIX.fullmatch(line)
    if not match or not any(map(str.isalnum, match[1])) or _NOT_NAMES.fullmatch(key(match[1])):
        return None
    return match[1].strip(), match[2]


def key(name: str) -> str:
    return " ".join(name.casefold().split())


def find_names(openings: Sequence[str]) -> set[str]:
    """The keys of the speakers, from every line with which an utterance could open.

    No line can be judged alone, as "Thus:" looks like "Ann:". So the more the file names its
    speakers, the less is asked of a name.
    """
    prefixes = [split[0] for line in openings if (split := split_prefix(line))]
    uses = Counter(map(key, prefixes))
    if len(prefixes) == len(openings):
        return {name for name in uses if len(name.split()) <= 6}
    proper = {key(name) for name in prefixes if is_proper(name)}
    short = {name for name in uses if len(name.split()) <= 3}
    regular = {name for name in proper | short if uses[name] > 1}
    # Where no name has a capital, none is asked of a speaker who speaks once.
    likely = regular | (proper or {name for name in short if " " not in name})
    named = sum(uses[name] for name in likely)
    if named >= max(len(openings) / 5, 2):
        return likely
    shouted = {key(name) for name in prefixes if name.isupper() and key(name) in proper}
    return shouted | (regular & proper if len(regular & proper) > 1 else set())


def is_proper(name: str) -> bool:
    words = re.sub(r"\(.*?\)", "", name).split()
    if not name.isascii() and name.lower() == name.upper():  # a script without capitals
        return len(name) <= 10
    return (
        0 < len(words) <= 4
        and all(not w[0].islower() or _PARTICLES.fullmatch(w) for w in words)
        and (not words[0][0].islower())
    )
