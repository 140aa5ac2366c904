import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmddp import InputError, limits, read, write
from tests.support import chat, dialogues

RECORD = {
    "id": "d1",
    "media": "media/talk.mp4",
    "edus": [
        {"speaker": "Zoë", "text": "Who has the café key?", "start": 1.2, "end": 2.4, "act": "ask"},
        {"speaker": "Bo", "text": "I’ve got it.", "audio": "d1_2.wav", "video": "d1_2.mp4"},
    ],
    "relations": [{"x": 0, "y": 1, "type": "Question-answer_pair", "score": 0.97, "by": [1]}],
    "source": {"year": 2020},
}
TEXT = json.dumps(RECORD, ensure_ascii=False)


def parse(folder, text, encoding="utf-8"):
    (folder / "in.json").write_bytes(text.encode(encoding))
    return read(folder / "in.json")


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@given(st.lists(dialogues(), min_size=1, max_size=3))
def test_round_trip(tmp_path_factory, name, original):
    path = tmp_path_factory.getbasetemp() / name
    write(original, path)
    assert read(path) == original


def test_unknown_keys_survive(tmp_path):
    write(parse(tmp_path, TEXT), tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_bytes()) == [RECORD]


def test_media_paths_follow_the_file(tmp_path):
    write(parse(tmp_path, TEXT), tmp_path / "deeper/out.jsonl")
    assert json.loads((tmp_path / "deeper/out.jsonl").read_bytes())["media"] == "../media/talk.mp4"


def test_half_an_emoji_survives(tmp_path):
    original = parse(tmp_path, r'{"edus": [{"text": "cut \ud83d"}]}')
    write(original, tmp_path / "out.json")
    assert read(tmp_path / "out.json") == original


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert parse(tmp_path, TEXT, encoding) == parse(tmp_path, TEXT)


@pytest.mark.parametrize(
    "text",
    [
        f"[{TEXT}]",
        f"\r\n\r\n{TEXT}\r\n\r\n",
        json.dumps(RECORD, indent=2),
        TEXT.replace('"speaker"', '"Speaker"').replace('"relations"', '"RELATIONS"'),
        TEXT.replace('"x": 0', '"x": "0"').replace('"y": 1', '"y": 1.0'),
        TEXT.replace("1.2", '"0:00:01,200"').replace("Question-answer_pair", "qap"),
    ],
)
def test_other_spellings_of_the_same_file(tmp_path, text):
    assert parse(tmp_path, text) == parse(tmp_path, TEXT)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no dialogues"),
        (f"{TEXT}\n{TEXT[:40]}", "line 2, column"),
        ("[3]", "dialogue 0: the entry is 3"),
        ('{"id": "a"}', "dialogue 0 (id 'a'): edus is missing"),
        ('{"edus": [{"text": "a"}, {}]}', "edus[1]: text is missing"),
        (TEXT.replace('"y": 1', '"y": 2'), "from 0 to 2 is out of range"),
        (TEXT.replace('"x": 0', '"x": -1'), "from -1 to 1 is out of range"),
        (TEXT.replace('"x": 0', '"x": true'), "relations[0]: x is True"),
        (TEXT.replace("2.4", "0.5"), "end 0.5 is before start 1.2"),
        (TEXT.replace("2.4", "NaN"), "end is nan"),
        (TEXT.replace("2020", "[" * 100 + "]" * 100), "nested more than 64 deep"),
        ("[" * 100_000, "nested more than 64 deep"),
        (TEXT.replace("got", "long " * 30_000), "over the limit of 100,000"),
    ],
    ids=lambda value: value[:25],
)
def test_errors_name_the_file_and_the_place(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        parse(tmp_path, text)
    assert str(error.value).startswith(str(tmp_path / "in.json"))
    assert message in str(error.value)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path / "big.json")


def test_oddities_are_kept_and_reported(tmp_path, caplog):
    odd = chat(2, [(0, 1, "C"), (1, 0, "Result"), (1, 1, "Result")])
    write([odd], tmp_path / "odd.json")
    assert read(tmp_path / "odd.json") == [odd]
    assert "1 cyclic dialogue; 1 self-link; labels outside SDRT's 16: 'C' (1)" in caplog.text
