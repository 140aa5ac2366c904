"""A dialogue's graph in box-drawing characters."""

from collections import defaultdict
from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from mmddp.dialogue import Dialogue
from mmddp.report.lanes import assign_lanes
from mmddp.report.text import link_label, one_line, utterance_notes

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_GLYPHS = " ╵╷│╴╯╮┤╶╰╭├─┴┬┼"  # indexed by the sum of the directions that a line leaves in
_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red")
_MOST_LANES = 6


def graph_lines(dialogue: Dialogue, position: int) -> Iterator[Text]:
    """A title, then for each utterance its arcs, position, parents, speaker and text."""
    yield Text(one_line(dialogue.title(position)), "bold")
    incoming = defaultdict(list)
    for link in dialogue.links:
        incoming[link.child].append(f"{link.parent} {link_label(link)}".strip())
    parents = {child: "← " + ", ".join(links) for child, links in incoming.items()}
    width = min(max(map(cell_len, parents.values()), default=0), 36)
    digits = len(str(len(dialogue.utterances)))
    colours = {name: _COLOURS[i % len(_COLOURS)] for i, name in enumerate(dialogue.speakers())}
    for index, (utterance, cells) in enumerate(
        zip(dialogue.utterances, _arcs(dialogue), strict=True)
    ):
        tip = "▶" if index in parents else "─" if cells[-1] & _RIGHT else " "
        speaker = utterance.speaker or ""
        yield Text.assemble(
            "".join(_GLYPHS[cell] for cell in cells) + f"{tip} {index:>{digits}}  ",
            (parents.get(index, "").ljust(width) + "  ", "dim"),
            (f"{one_line(speaker)}: " if speaker else "", colours.get(speaker, "")),
            one_line(utterance.text),
        )
        below = "".join("│" if cell & _DOWN else " " for cell in cells)
        for note in utterance_notes(utterance):
            yield Text.assemble(below, " " * (digits + 6), (note, "dim"))


def _arcs(dialogue: Dialogue) -> list[list[int]]:
    """For each utterance, the line directions in each column of the margin."""
    lanes = assign_lanes(dialogue.links, _MOST_LANES)
    columns = 1 + max(lanes, default=0)
    grid = [[0] * columns for _ in dialogue.utterances]
    for link, lane in zip(dialogue.links, lanes, strict=True):
        top, bottom = sorted((link.parent, link.child))
        column = columns - 1 - lane
        for row in range(top, bottom):
            grid[row][column] |= _DOWN
            grid[row + 1][column] |= _UP
        for row in (top, bottom):
            grid[row][column] |= _RIGHT
            for crossed in range(column + 1, columns):
                grid[row][crossed] |= _LEFT | _RIGHT
    return grid
