"""STAC's Glozz files: an `.aa` file of annotations over the text in an `.ac` file."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mmddp.dialogue import Dialogue, Utterance
from mmddp.dialogue.complex_units import Relation, flatten
from mmddp.dialogue.cutting import cut
from mmddp.errors import InputError, located, shown
from mmddp.formats import values
from mmddp.formats.source import Source

_ACTS = {"Offer", "Counteroffer", "Accept", "Refusal", "Other", "Strategic_comment"}
_CDU = "Complex_discourse_unit"


class _Unit(NamedTuple):
    start: int
    end: int
    name: str
    kind: str
    features: dict[str, str]


def read(source: Source) -> list[Dialogue]:
    """A link that joins two of the annotators' dialogues makes them one."""
    document, text = source.xml("Glozz"), _text(source)
    units = _units(document)
    segments = [unit for unit in units if unit.kind in {"Segment", *_ACTS}]
    if late := [unit for unit in segments if unit.end > len(text)]:
        raise InputError(f"unit {shown(late[0].name)} ends after the .ac text. Use its own text.")
    positions = {unit.name: position for position, unit in enumerate(segments)}
    members = {
        schema.get("id", ""): _parts(schema)
        for schema in document.iter("schema")
        if _kind(schema) == _CDU
    }
    known = positions.keys() | members.keys()
    members = {name: [m for m in parts if m in known] for name, parts in members.items()}
    relations = [
        Relation(ends[0], ends[1], values.relation("type", _kind(element)))
        for element in document.iter("relation")
        if len(ends := _parts(element)) == 2 and known.issuperset(ends)
    ]
    links, contents = flatten(positions, members, relations, source.cdus)

    holders = defaultdict(list)
    for name, inside in contents.items():
        for position in inside:
            holders[position].append(name)
    turns, acts = [unit for unit in units if unit.kind == "Turn"], _acts(source, units)
    utterances = []
    for position, unit in enumerate(segments):
        turn = _around(turns, unit)
        extra = acts.get(unit.name, {}) | ({"cdus": holders[position]} if holders[position] else {})
        speaker = turn and turn.features.get("Emitter")
        words = text[unit.start : unit.end].strip()
        utterances.append(Utterance(words, speaker or None, id=unit.name, extra=extra))
    starts = [unit.start for unit in units if unit.kind == "Dialogue"]
    parts = [bisect_right(starts, unit.start) for unit in segments]
    changes = [unit for unit in range(1, len(parts)) if parts[unit] != parts[unit - 1]]
    whole = Dialogue(utterances, links, source.path.stem)
    return cut(whole, changes, source.path.stem) if utterances else []


def _text(source: Source) -> str:
    name = source.path.with_suffix(".ac").name
    for path in (source.folder / name, source.folder.parent.parent / "unannotated" / name):
        if path.is_file():
            with located(path):
                return source._replace(path=path).text()
    raise InputError(f"needs its text, {name}, beside it or in ../../unannotated. Put it there.")


def _acts(source: Source, own: list[_Unit]) -> dict[str, dict[str, object]]:
    """Dialogue acts are a layer of their own, in the same annotator's folder under units/."""
    layer = source.folder.parent.parent / "units" / source.folder.name / source.path.name
    if layer.is_file():
        with located(layer):
            own = _units(source._replace(path=layer).xml("Glozz"))
    names = {"Surface_act": "surface_act", "Addressee": "addressee"}
    return {
        unit.name: {"act": unit.kind}
        | {
            key: value
            for feature, key in names.items()
            if (value := unit.features.get(feature)) not in (None, "", "?", "Please choose...")
        }
        for unit in own
        if unit.kind in _ACTS
    }


def _units(document: Element) -> list[_Unit]:
    units = []
    for element in document.iter("unit"):
        name = element.get("id", "")
        with located(f"unit {shown(name)}"):
            marks = ((end, element.find(f"*/{end}/singlePosition")) for end in ("start", "end"))
            start, end = (values.index(e, m if m is None else m.get("index")) for e, m in marks)
        features = {f.get("name", ""): (f.text or "").strip() for f in element.iter("feature")}
        units.append(_Unit(start, end, name, _kind(element), features))
    return sorted(units, key=lambda unit: unit[:3])


def _kind(element: Element) -> str:
    """The corpus's tools put FIXME before the type of a unit that they have moved."""
    return element.findtext("characterisation/type", "").strip().removeprefix("FIXME:")


def _parts(element: Element) -> list[str]:
    return [part.get("id", "") for part in element.iterfind("positioning/*")]


def _around(turns: Sequence[_Unit], unit: _Unit) -> _Unit | None:
    before = bisect_right(turns, unit.start, key=lambda turn: turn.start)
    return turns[before - 1] if before and unit.start < turns[before - 1].end else None
