import json

import pytest
from praatio import textgrid

from mmddp import Dialogue, InputError, Link, Utterance, read, split_at_silences
from tests.formats.test_subtitles import heard

TALK = [("Ann", 'Is it "shut"?', 1, 2.5), ("Bo", "At 10:30, yes.", 2, 4), ("Ann", "Oh.", 65, 66)]


@pytest.mark.parametrize(
    ("line", "timed"),
    [
        ("{name}: {text}", False),
        ("{name} : {text}\n", False),
        ("<{name}> {text}", False),
        ("[{time}] {name}: {text}", True),
        ("0:{time} {name}: {text}", True),
        ("{name} ({time}): {text}", True),
        ("{name}: [{time}] {text}", True),
        ("{name}  {time}\n{text}\n", True),
        ("{time}\n{name}: {text}", True),
    ],
)
def test_plain_layouts(tmp_path, line, timed):
    lines = [line.format(name=n, text=t, time=f"{s // 60:02}:{s % 60:02}") for n, t, s, _ in TALK]
    expected = [(name, text, start if timed else None, None) for name, text, start, _ in TALK]
    assert heard(tmp_path, "a.txt", "\r\n".join(["Weekly meeting", "", *lines])) == expected


def test_wrapped_lines_stay_with_their_speaker(tmp_path):
    text = "Ann: We meet at\n10:30 and I need\none thing: a key.\nNote: it is red.\nBo: OK\nAnn: Ta"
    assert [u[:2] for u in heard(tmp_path, "a.txt", text)] == [
        ("Ann", "We meet at 10:30 and I need one thing: a key. Note: it is red."),
        ("Bo", "OK"),
        ("Ann", "Ta"),
    ]


def test_lines_without_names_are_by_unknown_speakers(tmp_path):
    assert [u[:2] for u in heard(tmp_path, "a.txt", "Hi\nYes?\n")] == [(None, "Hi"), (None, "Yes?")]


def test_whisper(tmp_path):
    segments = [{"start": a, "end": b, "text": f" {t}", "speaker": n} for n, t, a, b in TALK]
    assert heard(tmp_path, "x.json", json.dumps({"segments": segments, "language": "en"})) == TALK
    del segments[0]["speaker"]
    assert heard(tmp_path, "x.json", json.dumps(segments))[0] == (None, *TALK[0][1:])
    assert heard(tmp_path, "x.tsv", "start\tend\ttext\n1000\t2500\tHi\n") == [(None, "Hi", 1, 2.5)]


@pytest.mark.parametrize("layout", ["long_textgrid", "short_textgrid"])
def test_textgrid(tmp_path, layout):
    grid, path = textgrid.Textgrid(), tmp_path / "a.TextGrid"
    for name in ("Bo", "Ann"):
        own = [(a, b, text) for who, text, a, b in TALK if who == name]
        grid.addTier(textgrid.IntervalTier(name, own, 0, 70))
    grid.addTier(textgrid.PointTier("tones", [(1, "H*")], 0, 70))
    grid.save(str(path), layout, includeBlankSpaces=True)
    text = path.read_text()
    assert heard(tmp_path, path.name, text.replace("\n", "\r\n"), "utf-16") == TALK
    with pytest.raises(InputError, match="Save it from Praat"):
        heard(tmp_path, path.name, text[: text.index("Oh.") - 30])


def test_elan(tmp_path):
    def annotation(text, start, end):
        return (
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{start}" TIME_SLOT_REF1="t{start}" '
            f'TIME_SLOT_REF2="t{end}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION></ANNOTATION>"
        )

    times = {time for row in TALK for time in row[2:]}
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{t}" TIME_VALUE="{1000 * t:.0f}"/>' for t in times)
    text = (
        '<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT><HEADER>'
        f'<MEDIA_DESCRIPTOR RELATIVE_MEDIA_URL="./a%20b.wav"/></HEADER>'
        f"<TIME_ORDER>{slots}</TIME_ORDER>"
        f'<TIER TIER_ID="u@1" PARTICIPANT="Ann">'
        f"{annotation(*TALK[0][1:])}{annotation(*TALK[2][1:])}"
        f'</TIER><TIER TIER_ID="Bo">{annotation(*TALK[1][1:])}</TIER>'
        f'<TIER TIER_ID="words" PARENT_REF="Bo">{annotation("At", 2, 4)}</TIER>'
        "</ANNOTATION_DOCUMENT>"
    )
    (tmp_path / "a b.wav").touch()
    assert heard(tmp_path, "a.eaf", text) == TALK
    assert read(tmp_path / "a.eaf")[0].media == tmp_path / "a b.wav"
    with pytest.raises(InputError, match="annotation 'a65': TIME_SLOT_REF2 is 't66'"):
        heard(tmp_path, "a.eaf", text.replace(' TIME_VALUE="66000"', ""))


def test_a_folder_is_read_in_natural_order(tmp_path):
    for name in ("ep10.txt", "ep2.txt", ".hidden.txt", "ep2.mp4"):
        (tmp_path / name).write_text("Ann: Hi")
    assert [d.id for d in read(tmp_path)] == ["ep2", "ep10"]
    assert [d.id for d in read([tmp_path / "ep10.txt", tmp_path / "ep2.txt"])] == ["ep10", "ep2"]


def test_silences_split_a_recording_but_no_link_or_overlap():
    spans = [(0, 50), (1, 2), (40, 41), (70, 71), (72, 73), (99, 100)]
    talk = Dialogue([Utterance("a", None, *span) for span in spans], [Link(4, 5)], "talk")
    first, second = split_at_silences([talk], 10)
    assert (first.id, first.utterances, first.links) == ("talk-1", talk.utterances[:3], ())
    assert (second.utterances, second.links) == (talk.utterances[3:], (Link(1, 2),))
