import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmddp import InputError, read


def heard(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    [dialogue] = read(folder / name)
    return [(u.speaker, u.text, u.start, u.end) for u in dialogue.utterances]


def cues(*texts, gap=1):
    spans = [(i * (1 + gap), i * (1 + gap) + 1) for i in range(len(texts))]
    return "".join(
        f"{n}\n00:00:{a:02}.000 --> 00:00:{b:02}.000\n{text}\n\n"
        for n, ((a, b), text) in enumerate(zip(spans, texts, strict=True), 1)
    )


@pytest.mark.parametrize("name", ["a.srt", "a.VTT"])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["<v Ann Lee>Hi</v>", "<v.loud Bo>Yes"], [("Ann Lee", "Hi"), ("Bo", "Yes")]),
        (["<v Ann>Ready? <v Bo>No."], [("Ann", "Ready?"), ("Bo", "No.")]),
        (
            ["Ann Lee: Hi", "bo: at 10:30", "ANN LEE: OK"],
            [("Ann Lee", "Hi"), ("bo", "at 10:30"), ("Ann Lee", "OK")],
        ),
        (
            ["Ann: Hi", "Note: it is shut", "Bo: Oh"],
            [("Ann", "Hi"), (None, "Note: it is shut"), ("Bo", "Oh")],
        ),
        (
            ["See you at 10:30", "One thing: bring it"],
            [(None, "See you at 10:30"), (None, "One thing: bring it")],
        ),
        (["- Tea?\n- Please."], [(None, "Tea?"), (None, "Please.")]),
        (["-ANN: Tea?\n-BO: Yes,\nplease."], [("ANN", "Tea?"), ("BO", "Yes, please.")]),
        (["It fell to\n-5 at night"], [(None, "It fell to -5 at night")]),
        (["<i>Fish</i> &amp; {\\an8}<font color=red>chips</font>"], [(None, "Fish & chips")]),
        (["1 &lt;b&gt; 2<3"], [(None, "1 <b> 2<3")]),
        (["The answer is\n42", "7"], [(None, "The answer is 42"), (None, "7")]),
        (["No.", "No.", "No."], [(None, "No.")] * 3),
        (["<v Ann>Hi.", "Who is that?"], [("Ann", "Hi."), (None, "Who is that?")]),
        (
            ["<v Ann>We went", "up the hill", "and down.", "[wind]"],
            [("Ann", "We went"), ("Ann", "up the hill"), ("Ann", "and down."), (None, "[wind]")],
        ),
    ],
)
def test_who_says_what(tmp_path, name, texts, expected):
    assert [u[:2] for u in heard(tmp_path, name, "WEBVTT\n\n" + cues(*texts))] == expected


def test_rolling_captions_are_said_once(tmp_path):
    text = cues("so we", "so we\nwent home", "went home", "went home\nto bed", gap=0)
    assert heard(tmp_path, "a.vtt", text) == [
        (None, "so we", 0, 1),
        (None, "went home", 1, 2),
        (None, "to bed", 3, 4),
    ]


def test_comments_styles_and_ids_are_not_text(tmp_path):
    text = (
        "WEBVTT - Talk\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.500 line:0\n"
        "One\n\nNOTE check\nthis\n\nab-12/3-0\n00:03.000 --> 00:04.000\nTwo\n"
    )
    assert heard(tmp_path, "a.vtt", text) == [(None, "One", 1, 2.5), (None, "Two", 3, 4)]


def test_ass(tmp_path):
    text = (
        "[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Comment: 0,0:00:00.00,0:00:01.00,Default,Ann,0,0,0,,Unsaid\n"
        "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,Later\n"
        "Dialogue: 0,0:00:01.50,0:00:02.00,Default,Ann,0,0,0,,{\\i1}Well,\\Nyes{a note}\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}\n"
    )
    assert heard(tmp_path, "a.ass", text) == [("Ann", "Well, yes", 1.5, 2), (None, "Later", 3, 4)]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    end=st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n"]),
    time=st.sampled_from(["00:00:{:02},500", "0:00:{:02}.5", "00:{:02}.500"]),
    title=st.sampled_from(["", "WEBVTT\n\n", "My film\n\n"]),
)
def test_however_it_was_saved(tmp_path_factory, name, encoding, end, time, title):
    first, second, third = map(time.format, (1, 2, 3))
    text = f"{title}1\n{first} --> {second}\nZoë: Café?\n\n2\n{second}-->{third}\nBo: It’s shut.\n"
    assert heard(tmp_path_factory.getbasetemp(), name, text.replace("\n", end), encoding) == [
        ("Zoë", "Café?", 1.5, 2.5),
        ("Bo", "It’s shut.", 2.5, 3.5),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", "1\n00:00:05,000 --> 00:00:01,000\nHi\n", "line 2: the cue runs from"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> soon\nHi\n", "line 3: the end is 'soon'"),
        ("a.srt", "1\nx0:01 --> 0:02\nHi\n", "line 2: .* is not `start --> end`"),
        ("a.srt", "Just prose.\n", "has no cues"),
        ("a.ass", "Dialogue: 0,0:00:01.00,Hi\n", "line 1: has 3 of an event's 10 fields"),
    ],
)
def test_errors(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        heard(tmp_path, name, text)


def test_published_files(data):
    found = {
        d.id: (len(d.utterances), len(d.speakers()), d.utterances[-1].start)
        for d in read(data / "transcripts")
    }
    assert found["TOS-en"] == (76, 0, 566) and found["TOS-no"][:2] == (76, 0)
    assert found["bom-utf-8"] == found["no-indexes"] == (7, 0, 43)
    assert found["capability_tester"] == (37, 0, 66.501)
    assert found["comments"] == (5, 0, 145)
    assert found["deadline_captions_en"] == (15, 2, 53.613)
    assert found["itaccess_captions_en"] == (94, 7, 354)
    assert found["ttml_example"] == (11, 0, 53.5)
    assert found["youtube_dl"] == (3, 0, 304.08)
