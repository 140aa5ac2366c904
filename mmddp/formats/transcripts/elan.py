"""ELAN's annotation files, with a top-level tier for each speaker."""

from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from mmddp.dialogue import Dialogue, Seconds, Utterance
from mmddp.errors import located, shown
from mmddp.formats import values
from mmddp.formats.source import Source
from mmddp.formats.transcripts.assembly import assembled, by_time


def read(source: Source) -> list[Dialogue]:
    """A tier that depends on another holds words, glosses or translations, and is passed over."""
    document = source.xml("ELAN")
    slots = {s.get("TIME_SLOT_ID"): s.get("TIME_VALUE") for s in document.iter("TIME_SLOT")}

    def time(annotation: ElementTree.Element, end: str) -> Seconds:
        if (milliseconds := values.seconds(end, slots.get(annotation.get(end)))) is None:
            raise values.wrong(end, annotation.get(end), "a time slot that has a time")
        return milliseconds / 1000

    utterances = []
    for tier in document.iter("TIER"):
        speaker = tier.get("PARTICIPANT") or tier.get("TIER_ID")
        for annotation in () if tier.get("PARENT_REF") else tier.iter("ALIGNABLE_ANNOTATION"):
            with located(f"annotation {shown(annotation.get('ANNOTATION_ID'))}"):
                span = time(annotation, "TIME_SLOT_REF1"), time(annotation, "TIME_SLOT_REF2")
                text = annotation.findtext("ANNOTATION_VALUE", "")
                utterances.append(Utterance(text, speaker, *span))
    return assembled(by_time(utterances), source, _recording(document, source.folder))


def _recording(document: ElementTree.Element, folder: Path) -> Path | None:
    """The first linked file that is at hand and starts when the annotation does."""
    for linked in document.iter("MEDIA_DESCRIPTOR"):
        address = unquote(linked.get("RELATIVE_MEDIA_URL", "")).removeprefix("file:")
        path = values.media_path("RELATIVE_MEDIA_URL", address, folder)
        if path and path.is_file() and linked.get("TIME_ORIGIN", "0") == "0":
            return path
    return None
