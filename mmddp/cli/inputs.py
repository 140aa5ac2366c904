"""Reading and checking the files that commands are given."""

from collections.abc import Sequence
from pathlib import Path

from mmddp.console import counted, log
from mmddp.dialogue import Dialogue, with_ids
from mmddp.errors import InputError, located, unknown
from mmddp.evaluation.protocols import find_protocol
from mmddp.evaluation.scores import Scorer, check_alignment
from mmddp.formats import find_writer, read


def read_selection(path: Path, only: Sequence[str] | None, first: int | None) -> list[Dialogue]:
    dialogues = read(path)
    if only:
        named = with_ids(dialogues)
        names = list(dict.fromkeys(str(dialogue.id) for dialogue in named))
        for name in only:
            if name not in names:
                raise InputError(f"{path}: {unknown('dialogue', name, names)}")
        dialogues = [dialogue for dialogue in named if str(dialogue.id) in only]
    return [dialogue.first(first) for dialogue in dialogues] if first else dialogues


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


def check_output(source: Path, output: Path) -> None:
    """Refuse an output that cannot be written, before the work rather than after it."""
    find_writer(output)
    if output.exists() and source.exists() and output.samefile(source):
        raise InputError(f"{output}: is the input, which would be lost. Choose another name.")
