"""The records that every reader, parser and writer exchanges."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

lazy import networkx

from mmddp import limits
from mmddp.errors import InputError
lazy from mmddp.report.diagram import draw

Seconds = float

VOTES = "disputed"
"""The extra key of a link that annotators differ on. It holds what each of them made of it."""
PREDICTED_ACT = "predicted_act"
"""The extra key of a parser's dialogue act, which is kept apart from the labelled `act`."""


@dataclass(frozen=True, slots=True)
class Utterance:
    """One discourse unit. `id` is the corpus's own name for it; `extra` holds any other keys."""

    text: str
    speaker: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    audio: Path | None = None
    video: Path | None = None
    id: str | int | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.text) > limits.UTTERANCE_CHARACTERS:
            raise InputError(
                f"the text has {len(self.text):,} characters, over the limit of "
                f"{limits.UTTERANCE_CHARACTERS:,}. Split it into utterances."
            )
        if self.start is not None and self.end is not None and self.end < self.start:
            raise InputError(f"end {self.end} is before start {self.start}. Correct the times.")

    def act(self) -> str:
        """The dialogue act that it is labelled with, or "" if it has none."""
        act = self.extra.get("act")
        return "" if act is None else str(act).strip()


@dataclass(frozen=True, slots=True)
class Link:
    """Utterance `child` attaches to utterance `parent`. Both are positions from 0."""

    parent: int
    child: int
    relation: str | None = None
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Dialogue:
    """Utterances and the links between them.

    `media` is one recording of the whole dialogue. `partial` says that an utterance without a
    link may still have a parent.
    """

    utterances: Sequence[Utterance]
    links: Sequence[Link] = ()
    id: str | int | None = None
    media: Path | None = None
    partial: bool | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "utterances", tuple(self.utterances))
        object.__setattr__(self, "links", tuple(self.links))
        size = len(self.utterances)
        for link in self.links:
            if not (0 <= link.parent < size and 0 <= link.child < size):
                raise InputError(
                    f"the link from {link.parent} to {link.child} is out of range: there are "
                    f"{size} utterances, counted from 0. Correct or remove the link."
                )

    def pairs(self) -> dict[tuple[int, int], str | None]:
        """The relation of each (parent, child). A pair listed twice keeps its last label."""
        return {(link.parent, link.child): link.relation for link in self.links}

    def distinct_links(self) -> list[Link]:
        """The link of each pair, which is the last if it is listed twice."""
        return list({(link.parent, link.child): link for link in self.links}.values())

    def speakers(self) -> list[str]:
        """The known speakers, in order of first appearance."""
        return list(dict.fromkeys(u.speaker for u in self.utterances if u.speaker))

    def first(self, count: int) -> Dialogue:
        """The first `count` utterances and the links among them."""
        links = [link for link in self.links if max(link.parent, link.child) < count]
        return replace(self, utterances=self.utterances[:count], links=links)

    def name(self, position: int) -> str:
        """What to call this dialogue, which is at `position` in its file."""
        return str(position if self.id is None else self.id)

    def title(self, position: int) -> str:
        return f"dialogue {self.name(position)}"

    def to_networkx(self) -> networkx.DiGraph:
        """A graph from parent to child, whose nodes are the utterances' positions."""
        graph = networkx.DiGraph()
        graph.graph.update(known_fields(self.extra, id=self.id))
        graph.add_nodes_from(
            (index, known_fields(u.extra, text=u.text, speaker=u.speaker, start=u.start, end=u.end))
            for index, u in enumerate(self.utterances)
        )
        graph.add_edges_from(
            (
                link.parent,
                link.child,
                known_fields(link.extra, relation=link.relation, score=link.score),
            )
            for link in self.distinct_links()
        )
        return graph

    def _repr_svg_(self) -> str:
        """Jupyter shows a dialogue as its arc diagram."""
        return draw([self])


def with_ids(dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """A dialogue without an id goes by its position, which it must keep when it is moved."""
    return [replace(d, id=i) if d.id is None else d for i, d in enumerate(dialogues)]


def known_fields(extra: dict[str, Any], **fields: object) -> dict[str, Any]:
    """The fields that have a value, then the extra keys that they leave free."""
    known = {name: value for name, value in fields.items() if value is not None}
    return known | extra | known


def mark_partial(dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """Recognise annotation like AMI's, where no link has a type and most utterances have none.

    A dialogue that says whether it is partial is believed.
    """
    if any(link.relation for dialogue in dialogues for link in dialogue.links):
        return list(dialogues)
    attached = sum(len({link.child for link in d.links}) for d in dialogues)
    sparse = 0 < 2 * attached < sum(len(d.utterances[1:]) for d in dialogues)
    return [replace(d, partial=True) if sparse and d.partial is None else d for d in dialogues]
