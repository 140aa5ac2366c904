"""Checking that a recording fits its transcript, without decoding it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.media.clips import BadClip, Clip, NoStream, Span, find_clips
from mmddp.media.recording import Recording


def check_spans(dialogues: Sequence[Dialogue], remedy: str) -> None:
    """Refuse a recording that is missing, or that ends before an utterance does."""
    spans: defaultdict[Path, list[tuple[str, Span]]] = defaultdict(list)
    for position, dialogue in enumerate(dialogues):
        for index, clip in enumerate(find_clips(dialogue, "audio")):
            if isinstance(clip, Clip) and clip.span:
                spans[clip.path].append(
                    (f"{dialogue.title(position)}, utterance {index}", clip.span)
                )
    for path, wanted in spans.items():
        place = wanted[0][0]
        try:
            with closing(_open(path)) as recording:
                for place, span in wanted:  # noqa: B007
                    recording.checked(span)
        except BadClip as error:
            raise InputError(f"{place}: {path} {error}. {remedy}") from None


def _open(path: Path) -> Recording:
    if not path.is_file():
        raise BadClip("does not exist")
    try:
        return Recording(path, "audio")
    except NoStream:
        return Recording(path, "video")
