"""Utterances, links, dialogues and the relation inventory."""

from mmddp.dialogue.records import (
    PREDICTED_ACT,
    VOTES,
    Dialogue,
    Link,
    Seconds,
    Utterance,
    mark_partial,
    with_ids,
)
from mmddp.dialogue.relations import RELATIONS, relation_key, standard_relation

__all__ = [
    "PREDICTED_ACT",
    "RELATIONS",
    "VOTES",
    "Dialogue",
    "Link",
    "Seconds",
    "Utterance",
    "mark_partial",
    "relation_key",
    "standard_relation",
    "with_ids",
]
