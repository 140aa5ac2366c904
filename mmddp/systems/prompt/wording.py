"""What a language model is asked, and how its answer is read. Utterances count from 1."""

import re
from collections.abc import Sequence

from mmddp.dialogue import Link, relation_key
from mmddp.dialogue.definitions import DEFINITIONS
from mmddp.features.examples import Examples
from mmddp.features.speakers import UNKNOWN
from mmddp.features.windows import Window

_TASK = """\
You annotate the discourse structure of dialogues, following SDRT. For each utterance that you are \
asked about, find the earlier utterance that it attaches to, which is its parent, and the relation \
between them. A few utterances have several parents, and one that starts a new topic has none.

The relations, each with what the later utterance does:
{relations}

Answer with one line for each link and nothing else, in this form:
5 attaches to 3: {example}
6 attaches to none"""

_LINE = re.compile(
    r"^\W*(\d{1,9})\W*attaches to\W*(?:none|(\d{1,9})[^\w\n]*([^\n(,;]*))", re.I | re.M | re.A
)
_CHARACTERS_PER_TOKEN = 6


def task(labels: Sequence[str]) -> str:
    lines = [f"- {k}: {DEFINITIONS[k][0]}" if k in DEFINITIONS else f"- {k}" for k in labels]
    return _TASK.format(relations="\n".join(lines), example=labels[0])


def question(examples: Examples, window: Window) -> str:
    config, lines = examples.config, []
    said, cast = examples.dialogues[window.dialogue].utterances, examples.casts[window.dialogue]
    for unit in window.units:
        speaker = cast.speakers[unit]
        if "text" in config.modalities:
            text = said[unit].text[: config.text.max_tokens * _CHARACTERS_PER_TOKEN]
            line = f"{said[unit].speaker or 'Somebody'}: {text}"
        else:
            line = "Somebody" if speaker == UNKNOWN else f"Speaker {speaker + 1}"
        lines.append(f"[{unit + 1}] {' '.join(line.split())}")
    first, last = window.children.start + 1, window.children.stop
    request = f"Give the links of utterances {first} to {last}."
    return "\n".join([*lines, "", request, f"A parent is at most {config.window.reach} back."])


def answer(examples: Examples, window: Window) -> str:
    """The gold answer to `question`."""
    pairs, lines = examples.dialogues[window.dialogue].pairs(), []
    for child in window.children:
        parents = range(max(child - examples.config.window.reach, 0), child)
        ends = [f"{p + 1}: {pairs[p, child]}" for p in parents if (p, child) in pairs] or ["none"]
        lines += [f"{child + 1} attaches to {end}" for end in ends]
    return "\n".join(lines)


def read_answer(
    reply: str, window: Window, labels: Sequence[str], reach: int
) -> tuple[list[Link], dict[int, str]]:
    """The valid links, and what is wrong with each other child's answer.

    Links point only to earlier utterances, so they always make a graph without cycles.
    """
    spellings = {relation_key(label): label for label in labels}
    links, faults, answered = {}, {}, {0}
    for number, parent_number, name in _LINE.findall(reply.rpartition("</think>")[2]):
        if (child := int(number) - 1) not in window.children:
            continue
        answered.add(child)
        if not parent_number:
            continue
        parent, label = int(parent_number) - 1, spellings.get(relation_key(name.strip(" \r*`.")))
        if not max(child - reach, 0) <= parent < child:
            faults[child] = "no such parent"
            continue
        if label is None:
            faults[child] = "no such relation"
        links[child, parent] = Link(parent, child, label)
    faults |= {child: "no answer" for child in window.children if child not in answered}
    return [links[pair] for pair in sorted(links)], faults
