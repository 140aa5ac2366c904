"""Reading and checking the files that commands are given."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mmddp.console import counted, log
from mmddp.dialogue import Dialogue, with_ids
from mmddp.dialogue.cutting import split_at_silences
from mmddp.errors import InputError, located, shown, unknown
from mmddp.evaluation.protocols import find_protocol
from mmddp.evaluation.scores import Scorer, check_alignment
from mmddp.formats import find_files, find_writer, read
from mmddp.media.clips import attach_media


def named_columns(given: Sequence[str] | None) -> dict[str, str]:
    pairs = [item.partition("=") for item in given or ()]
    for field, _, name in pairs:
        if not name.strip():
            raise InputError(f"--column is {shown(field)}. Write it as FIELD=NAME: text=Line.")
    return {field.strip().lower(): name for field, _, name in pairs}


class Selection(NamedTuple):
    """The options that say which dialogues a command takes from its files."""

    columns: Sequence[str] | None
    split_at: float | None
    media: str | None = None
    only: Sequence[str] | None = None
    first: int | None = None
    cdus: str = "head"

    def read(self, paths: Sequence[Path]) -> list[Dialogue]:
        """Media is attached first, as `{dialogue}` means a file's dialogue and not a part of it."""
        dialogues = read(paths, columns=named_columns(self.columns), cdus=self.cdus)
        with located(", ".join(map(str, paths[:3]))):
            dialogues = attach_media(dialogues, self.media)
            if self.split_at is not None:
                dialogues = split_at_silences(dialogues, self.split_at)
            if self.only:
                dialogues = _named(with_ids(dialogues), self.only)
        return [dialogue.first(self.first) for dialogue in dialogues] if self.first else dialogues


def _named(dialogues: list[Dialogue], wanted: Sequence[str]) -> list[Dialogue]:
    names = list(dict.fromkeys(str(dialogue.id) for dialogue in dialogues))
    for name in wanted:
        if name not in names:
            raise unknown("dialogue", name, names)
    return [dialogue for dialogue in dialogues if str(dialogue.id) in wanted]


def read_predictions(gold: Path, paths: Sequence[Path], protocol: str) -> list[list[Dialogue]]:
    """The gold dialogues and then each file's, checked here so that an error names its file."""
    find_protocol(protocol)
    files = [read(gold)]
    with located(gold):
        Scorer(files[0], protocol)
    for path in paths:
        files.append(predicted := read(path))
        with located(f"{path} against {gold}"):
            check_alignment(files[0], predicted)
        if masked := sum(bool(u.extra.get("masked")) for d in predicted for u in d.utterances):
            log.warning("%s: %s parsed with media masked.", path, counted(masked, "utterance"))
    return files


def check_output(sources: Sequence[Path], output: Path) -> None:
    """Refuse an output that cannot be written, before the work rather than after it."""
    find_writer(output)
    if output.exists() and any(s.exists() and output.samefile(s) for s in find_files(sources)):
        raise InputError(f"{output}: is the input, which would be lost. Choose another name.")
