"""The ways in which discourse graphs depart from a tree that grows at its right edge."""

from collections import defaultdict
from collections.abc import Sequence

from mmddp.dialogue import Dialogue
from mmddp.evaluation.protocols import Pairs

COORDINATING = frozenset(
    ["Alternation", "Conditional", "Continuation", "Contrast", "Narration", "Parallel", "Result"]
)
"""The relations that close their parent to later attachments. Any other leaves it open."""


def structure(dialogues: Sequence[Dialogue], graphs: Sequence[Pairs]) -> dict[str, int]:
    """Counts over the dialogues, given each one's pairs."""
    each = list(zip(dialogues, graphs, strict=True))
    return {
        "non_tree_dialogues": sum(len({y for _, y in pairs}) < len(pairs) for pairs in graphs),
        "crossing_links": sum(_crossing(pairs, len(d.utterances)) for d, pairs in each),
        "right_frontier_violations": sum(_violations(d, pairs) for d, pairs in each),
    }


def _crossing(pairs: Pairs, size: int) -> int:
    """A link is crossed by one that joins an utterance between its ends to one outside them."""
    spans = [(x, y) if x < y else (y, x) for x, y in pairs if abs(x - y) > 1]
    lowest, highest = list(range(size)), list(range(size))
    for top, bottom in spans:
        lowest[bottom], highest[top] = min(lowest[bottom], top), max(highest[top], bottom)
    return sum(min(lowest[a + 1 : b]) < a or max(highest[a + 1 : b]) > b for a, b in spans)


def _violations(dialogue: Dialogue, pairs: Pairs) -> int:
    """The links whose parent was closed by the time of the child.

    An utterance is open while it is its speaker's latest, or while a chain of links that starts
    with a subordinating one leads from it to some speaker's latest. Unknown speakers count as one.
    """
    if not (long := [(x, y) for x, y in pairs if y - x > 1]):
        return 0
    speakers = [u.speaker or None for u in dialogue.utterances]
    parents = defaultdict(list)
    for x, y in pairs:
        if x < y:
            parents[y].append(x)

    def is_open(parent: int, child: int) -> bool:
        heard, leading = set(), set()
        for unit in range(child - 1, parent, -1):
            if speakers[unit] not in heard or unit in leading:
                if (parent, unit) in pairs and pairs[parent, unit] not in COORDINATING:
                    return True
                leading.update(parents[unit])
            heard.add(speakers[unit])
        return speakers[parent] not in heard

    return sum(not is_open(*pair) for pair in long)
