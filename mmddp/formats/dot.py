"""Graphviz's DOT language, with one cluster for each dialogue."""

from collections.abc import Sequence
from pathlib import Path

from mmddp.dialogue import Dialogue
from mmddp.report.text import link_label, utterance_notes, wrap


def dumps(dialogues: Sequence[Dialogue], folder: Path) -> str:
    lines = ["digraph dialogues {", "  node [shape=box, style=rounded];"]
    for position, dialogue in enumerate(dialogues):
        lines.append(f"  subgraph cluster_{position} {{")
        lines.append(f"    label={_quoted(dialogue.title(position))};")
        for index, u in enumerate(dialogue.utterances):
            said = f"{index}. {u.speaker}: {u.text}" if u.speaker else f"{index}. {u.text}"
            lines.append(f"    d{position}_u{index} [label={_quoted(said, *utterance_notes(u))}];")
        for link in dialogue.links:
            edge = f"d{position}_u{link.parent} -> d{position}_u{link.child}"
            lines.append(f"    {edge} [label={_quoted(link_label(link))}];")
        lines.append("  }")
    return "\n".join([*lines, "}\n"])


def _quoted(*paragraphs: str) -> str:
    """A wrapped label. Graphviz reads backslash escapes and HTML entities, so both are escaped."""
    lines = [
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        for text in paragraphs
        for line in wrap(text, 48)
    ]
    # Joined with +, since Graphviz limits the length of one string.
    return '"' + '\\n" + "'.join(lines) + '"'
