"""Writing dialogues as a table with one utterance a row."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from mmddp.dialogue import Dialogue, Link
from mmddp.files import relative_path
from mmddp.formats.tables import exact
from mmddp.formats.tables.columns import COLUMNS, find_fields
from mmddp.formats.tables.links import SEVERAL
from mmddp.formats.tables.reading import RENAMED
from mmddp.formats.values import as_text
from mmddp.report.text import guard

_ALWAYS = {"dialogue", "index", "speaker", "text", "parent", "relation"}


def dumps_csv(dialogues: Sequence[Dialogue], folder: Path, delimiter: str = ",") -> str:
    rows = [row for dialogue in dialogues for row in _rows(dialogue, folder)]
    used = dict.fromkeys(name for row in rows for name in row)
    fields = [name for name in COLUMNS if name in used or name in _ALWAYS]
    header = sorted(dict.fromkeys([*fields, *used]), key=lambda name: name == "mmddp")
    out = io.StringIO()
    out.write("\ufeff")  # without this mark, Excel misreads UTF-8
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow(map(exact.protected, header))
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
        typed = {
            "index": index,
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
        names = {"dialogue": dialogue.id, "id": utterance.id, "speaker": utterance.speaker}
        cells = {name: value for name, value in names.items() if value is not None}
        homeless = {}
        for key, value in utterance.extra.items():
            if (column := _column(key)) and value is not None:
                cells[column] = value
            else:
                homeless[key] = value
        yield {
            name: guard(as_text(v)) for name, v in typed.items() if v is not None
        } | exact.encode(
            cells | {"text": utterance.text},
            utterance=homeless,
            links={str(link.parent): link.extra for link in links if link.extra},
            dialogue={} if index else dialogue.extra,
        )


@lru_cache(maxsize=1024)
def _column(key: str) -> str | None:
    """The column for an extra key, which must be read back as that key and not as a field."""
    if key != key.strip() or key.endswith(RENAMED):
        return None
    return key + RENAMED if find_fields([key, "parent"], {}) != {"parent": 1} else key


def _joined(items: Sequence[object]) -> str | None:
    parts = ["" if item is None else str(item) for item in items]
    return SEVERAL.join(parts) if any(parts) else None
