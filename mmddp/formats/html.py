"""The viewer: one HTML page that needs no network."""

from collections.abc import Sequence
from pathlib import Path

from mmddp.dialogue import Dialogue
from mmddp.report.viewer import page


def dumps(
    dialogues: Sequence[Dialogue], folder: Path, gold: Sequence[Dialogue] | None = None
) -> str:
    return page(dialogues, folder, gold)
