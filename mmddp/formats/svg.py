"""SVG, as arc diagrams."""

from collections.abc import Sequence
from pathlib import Path

from mmddp.dialogue import Dialogue
from mmddp.report.diagram import draw


def dumps(dialogues: Sequence[Dialogue], folder: Path) -> str:
    return draw(dialogues)
