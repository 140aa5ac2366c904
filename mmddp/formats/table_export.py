"""Writing dialogues as a table with one utterance a row."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from mmddp.dialogue import Dialogue, Link
from mmddp.formats.table import COLUMNS, SEVERAL, find_fields
from mmddp.formats.values import as_text, relative_path
from mmddp.report.text import guard

_ALWAYS = {"dialogue", "index", "speaker", "text", "parent", "relation"}


def dumps_csv(dialogues: Sequence[Dialogue], folder: Path, delimiter: str = ",") -> str:
    rows = [row for dialogue in dialogues for row in _rows(dialogue, folder)]
    used = dict.fromkeys(name for row in rows for name in row)
    header = [name for name in dict.fromkeys([*COLUMNS, *used]) if name in used or name in _ALWAYS]
    out = io.StringIO()
    out.write("\ufeff")  # without this mark, Excel misreads UTF-8
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow(map(guard, header))
    writer.writerows([row.get(name, "") for name in header] for row in rows)
    return out.getvalue()


def dumps_tsv(dialogues: Sequence[Dialogue], folder: Path) -> str:
    return dumps_csv(dialogues, folder, "\t")


def _rows(dialogue: Dialogue, folder: Path) -> Iterator[dict[str, str]]:
    incoming: defaultdict[int, list[Link]] = defaultdict(list)
    for link in dialogue.links:
        incoming[link.child].append(link)
    media = relative_path(dialogue.media, folder)
    for index, utterance in enumerate(dialogue.utterances):
        links = incoming[index]
        row = {
            **{_column(k): v for k, v in utterance.extra.items()},
            "dialogue": dialogue.id,
            "index": index,
            "id": utterance.id,
            "speaker": utterance.speaker,
            "text": utterance.text,
            "start": utterance.start,
            "end": utterance.end,
            "parent": _joined([link.parent for link in links]),
            "relation": _joined([link.relation for link in links]),
            "score": _joined([link.score for link in links]),
            "audio": relative_path(utterance.audio, folder),
            "video": relative_path(utterance.video, folder),
            "media": media,
            "partial": dialogue.partial,
        }
        yield {name: guard(as_text(value)) for name, value in row.items() if value is not None}


@lru_cache(maxsize=1024)
def _column(key: str) -> str:
    """The column for an extra key, which must not be read back as a field."""
    return f"{key} (extra)" if find_fields([key]) else key


def _joined(items: Sequence[object]) -> str | None:
    parts = ["" if item is None else str(item) for item in items]
    return SEVERAL.join(parts) if any(parts) else None
