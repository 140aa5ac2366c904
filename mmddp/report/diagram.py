"""Arc diagrams as plain SVG: a row for each utterance, with its links curving in on the left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rich.cells import cell_len, set_cell_size

from mmddp.dialogue import Dialogue, Link
from mmddp.report.lanes import assign_lanes
from mmddp.report.text import link_label, one_line, utterance_notes, wrap, xml_text

_COLOURS = ("#0b62a4", "#b8500a", "#13795b", "#9c3587", "#6b5b00", "#5246b5", "#b3261e", "#00697a")
_MARGIN, _LINE, _ROW_GAP, _LANE, _MOST_LANES = 16, 17, 13, 16, 12
_LINKS_WIDTH, _SPEAKER_WIDTH, _TEXT_WIDTH = 215, 110, 520
_SPEAKER_CELLS, _TEXT_CELLS = 13, 68
# The style is scoped, as a notebook may put the diagram straight into its own page.
_HEAD = """<style>
.mmddp text{font:13px system-ui,"Segoe UI",Helvetica,Arial,sans-serif;fill:#1f2328}
.mmddp .title{font-weight:700;font-size:15px}.mmddp .small{font-size:11px;fill:#59636e}
.mmddp .index{font-size:10px;fill:#fff;text-anchor:middle}.mmddp .speaker{font-weight:600}
.mmddp .arc{fill:none;stroke:#424a53;stroke-width:1.3;marker-end:url(#tip)}
</style>
<defs><marker id="tip" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="5.5" markerHeight="5.5"
orient="auto"><path d="M0 0L8 4L0 8z" fill="#424a53"/></marker></defs>
<rect width="100%" height="100%" fill="#fff"/>"""


def draw(dialogues: Sequence[Dialogue]) -> str:
    """One SVG document with the dialogues below each other."""
    lanes = [assign_lanes(dialogue.links, _MOST_LANES) for dialogue in dialogues]
    axis = _MARGIN + 22 + _LANE * (1 + max((max(each, default=0) for each in lanes), default=0))
    parts, y = [], _MARGIN
    for position, dialogue in enumerate(dialogues):
        parts.append(_text(_MARGIN, y + 12, one_line(dialogue.title(position)), "title"))
        y += 38
        rows = list(_rows(dialogue, axis))
        tops = list(accumulate((height for _, height in rows), initial=y))
        for (row, _), top in zip(rows, tops, strict=False):
            parts.append(f'<g transform="translate(0 {top})">{row}</g>')
        for link, lane in zip(dialogue.links, lanes[position], strict=True):
            parts.append(_arc(link, lane, axis, tops))
        y = tops[-1] + 4
    width = axis + 20 + _LINKS_WIDTH + _SPEAKER_WIDTH + _TEXT_WIDTH
    size = f'width="{width}" height="{y}" viewBox="0 0 {width} {y}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="mmddp" {size}>',
            _HEAD,
            *parts,
            "</svg>\n",
        ]
    )


def _rows(dialogue: Dialogue, axis: int) -> Iterator[tuple[str, int]]:
    """Each utterance's markup, drawn around y = 0, and its height."""
    colours = {name: _COLOURS[i % len(_COLOURS)] for i, name in enumerate(dialogue.speakers())}
    incoming = defaultdict(list)
    for link in dialogue.links:
        incoming[link.child].append(f"{link.parent} → {link_label(link)}")
    speaker_x = axis + 20 + _LINKS_WIDTH
    for index, utterance in enumerate(dialogue.utterances):
        name = one_line(utterance.speaker or "")
        colour = colours.get(utterance.speaker or "", "#59636e")
        if cell_len(name) > _SPEAKER_CELLS:
            name = set_cell_size(name, _SPEAKER_CELLS - 1) + "…"
        lines = [(line, "") for line in wrap(utterance.text, _TEXT_CELLS)]
        lines += [(line, "small") for note in utterance_notes(utterance) for line in wrap(note, 80)]
        parts = [
            f'<circle cx="{axis}" r="11" fill="{colour}"/>',
            _text(axis, 4, str(index), "index"),
            *(_text(axis + 20, 4 + i * _LINE, s, "small") for i, s in enumerate(incoming[index])),
            _text(speaker_x, 4, name, "speaker", f' style="fill:{colour}"'),
            *(
                _text(speaker_x + _SPEAKER_WIDTH, 4 + i * _LINE, *line)
                for i, line in enumerate(lines)
            ),
        ]
        yield "".join(parts), _ROW_GAP + _LINE * max(len(lines), len(incoming[index]), 1)


def _arc(link: Link, lane: int, axis: int, tops: Sequence[int]) -> str:
    x, bulge = axis - 12, axis - 12 - (lane + 1) * _LANE * 4 // 3
    start, end = tops[link.parent] + 4, tops[link.child] - 3
    strength = 1 if link.score is None else 0.3 + 0.7 * min(max(link.score, 0), 1)
    return (
        f'<path class="arc" opacity="{strength:.2f}" '
        f'd="M{x} {start}C{bulge} {start} {bulge} {end} {x} {end}">'
        f"<title>{xml_text(link_label(link))}</title></path>"
    )


def _text(x: int, y: int, content: str, kind: str, attributes: str = "") -> str:
    attributes += f' class="{kind}"' if kind else ""
    return f'<text x="{x}" y="{y}"{attributes}>{xml_text(content)}</text>'
