"""GraphML, for Gephi, Cytoscape and networkx. All dialogues share one graph."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import networkx as nx

from mmddp.dialogue import Dialogue
from mmddp.formats.values import as_text
from mmddp.report.text import xml_safe


def dumps(dialogues: Sequence[Dialogue], folder: Path) -> str:
    graph = nx.MultiDiGraph()
    edges = 0
    for position, dialogue in enumerate(dialogues):
        name = str(position if dialogue.id is None else dialogue.id)
        for index, u in enumerate(dialogue.utterances):
            extra = {key: as_text(value) for key, value in u.extra.items()}
            own = {"dialogue": name, "index": index, "speaker": u.speaker, "text": u.text}
            attributes = _attributes({**extra, **own, "start": u.start, "end": u.end})
            graph.add_nodes_from([(f"d{position}_u{index}", attributes)])
        for link in dialogue.links:
            graph.add_edge(
                f"d{position}_u{link.parent}",
                f"d{position}_u{link.child}",
                f"e{(edges := edges + 1)}",
                **_attributes({"relation": link.relation, "score": link.score}),
            )
    lines = nx.generate_graphml(graph, named_key_ids=False)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "\n".join(lines) + "\n"


def _attributes(values: Mapping[str, object]) -> dict[str, object]:
    return {
        xml_safe(key): xml_safe(value) if isinstance(value, str) else value
        for key, value in values.items()
        if value is not None
    }
