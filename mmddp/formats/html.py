"""The viewer: one HTML page that needs no network."""

import json
from collections.abc import Sequence
from pathlib import Path

from mmddp.dialogue import Dialogue
from mmddp.formats.dialogue_json import unlinked_record
from mmddp.report.viewer import page


def dumps(
    dialogues: Sequence[Dialogue], folder: Path, gold: Sequence[Dialogue] | None = None
) -> str:
    records = [json.dumps(unlinked_record(d, folder), ensure_ascii=False) for d in dialogues]
    return page(dialogues, records, folder, gold)
