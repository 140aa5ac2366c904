"""SDRT's sixteen relations and the ways corpora spell them."""

import re
from functools import lru_cache
from unicodedata import normalize

_SPELLINGS = {
    "Comment": ["Commentary"],
    "Clarification_question": ["Clarification Q"],
    "Elaboration": [],
    "Acknowledgement": ["Acknowledgment", "Ack"],
    "Continuation": [],
    "Explanation": [],
    "Conditional": [],
    "Question-answer_pair": ["QAP", "Answer / Question answer pair"],
    "Alternation": [],
    "Q-Elab": ["Q-elab / Follow-up question", "Question elaboration"],
    "Result": [],
    "Background": [],
    "Narration": [],
    "Correction": [],
    "Parallel": [],
    "Contrast": [],
}
RELATIONS = tuple(_SPELLINGS)


def _fold(label: str) -> str:
    return re.sub(r"[\s_/-]+|\.$", "", normalize("NFKC", label.strip())).casefold()


_STANDARD = {
    _fold(spelling): relation
    for relation, others in _SPELLINGS.items()
    for spelling in (relation, *others)
}


@lru_cache(maxsize=1024)
def standard_relation(label: str) -> str:
    """The standard spelling of an SDRT relation. A corpus's own label keeps its spelling."""
    return _STANDARD.get(_fold(label), label.strip())


@lru_cache(maxsize=1024)
def relation_key(label: str) -> str:
    """A string that is equal for all spellings of a label, SDRT's or not."""
    return _fold(standard_relation(label))
