"""GraphML, for Gephi, Cytoscape and networkx. All dialogues share one graph.

It is written as text, which is several times faster than building a graph for networkx to write.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mmddp.dialogue import Dialogue
from mmddp.formats.values import as_text
from mmddp.report.text import xml_text

_TYPES = {
    ("node", "index"): "long",
    ("node", "start"): "double",
    ("node", "end"): "double",
    ("edge", "score"): "double",
}


def dumps(dialogues: Sequence[Dialogue], folder: Path) -> str:
    keys: dict[tuple[str, str], int] = {}

    def data(scope: str, values: Mapping[str, object]) -> str:
        return "".join(
            f'<data key="k{keys.setdefault((scope, name), len(keys))}">'
            f"{xml_text(value) if isinstance(value, str) else value}</data>"
            for name, value in values.items()
            if value is not None
        )

    nodes, edges = [], []
    for position, dialogue in enumerate(dialogues):
        title = dialogue.name(position)
        for index, u in enumerate(dialogue.utterances):
            extra = {key: as_text(value) for key, value in u.extra.items()}
            own = {"dialogue": title, "index": index, "speaker": u.speaker, "text": u.text}
            content = data("node", {**extra, **own, "start": u.start, "end": u.end})
            nodes.append(f'<node id="d{position}_u{index}">{content}</node>')
        for link in dialogue.links:
            ends = f'source="d{position}_u{link.parent}" target="d{position}_u{link.child}"'
            content = data("edge", {"relation": link.relation, "score": link.score})
            edges.append(f"<edge {ends}>{content}</edge>")
    declarations = [
        f'<key id="k{number}" for="{scope}" attr.name="{xml_text(name)}" '
        f'attr.type="{_TYPES.get((scope, name), "string")}"/>'
        for (scope, name), number in keys.items()
    ]
    head = '<?xml version="1.0" encoding="UTF-8"?>'
    root = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    graph = ['<graph edgedefault="directed">', *nodes, *edges, "</graph>"]
    return "\n".join([head, root, *declarations, *graph, "</graphml>\n"])
