import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmddp import Dialogue, InputError, Utterance, read, write
from tests.support import dialogues

MELD = """\
Sr No.,Utterance,Speaker,Emotion,Dialogue_ID,Utterance_ID,StartTime,EndTime
1,"Well, it’s ""late"" now.",Zoë,joy,3,0,"00:20:57,256","00:21:00,049"
2,Is it?,Bo,fear,3,2,"0:21:01,927","0:21:03,261"
3,Hello.,Bo,joy,4,0,"00:00:01,000","00:00:02,000"
"""
MODDP = """\
s_1\t1\ts_1\tA\t"好"字怎么写？你教教我吧\t1\t0,1\t<root>
s_1\t2\ts_1\tB\t因为我也不会写这个字\t2\t3,2\tExplanation
s_1\t3\ts_1\tB\t你去问问老师吧\t3\t1,3\tAnswer / Question answer pair
s_2\t4\ts_2\tA\t今天天气真不错\t1\t0,1\t<root>
"""


def parse(folder, text, encoding="utf-8"):
    (folder / "in.csv").write_bytes(text.encode(encoding))
    return read(folder / "in.csv")


def resave(folder, rows, **dialect):
    with (folder / "saved.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, **dialect).writerows([["My corpus"], [], *rows, [""] * 8])
    return read(folder / "saved.csv")


def test_meld(tmp_path):
    first, second = parse(tmp_path, MELD)
    assert (first.id, second.id, [u.id for u in first.utterances]) == ("3", "4", ["0", "2"])
    extra = {"Sr No.": "1", "Emotion": "joy"}
    expected = Utterance('Well, it’s "late" now.', "Zoë", 1257.256, 1260.049, id="0", extra=extra)
    assert first.utterances[0] == expected
    assert first.utterances[1].start == 1261.927


def test_moddp(tmp_path):
    first, second = parse(tmp_path, MODDP)
    assert first.pairs() == {(2, 1): "Explanation", (0, 2): "Question-answer_pair"}
    assert first.utterances[0] == Utterance('"好"字怎么写？你教教我吧', "A", id=1)
    assert (second.id, second.links) == ("s_2", ())


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_as_a_spreadsheet_saves_them(tmp_path, delimiter, quoting):
    tables = {
        MELD: csv.reader(MELD.splitlines()),
        MODDP: (line.split("\t") for line in MODDP.splitlines()),
    }
    for text, rows in tables.items():
        assert resave(tmp_path, rows, delimiter=delimiter, quoting=quoting) == parse(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(MELD, "cp1252"), (MELD, "utf-16"), (MODDP, "gbk"), (MODDP, "utf-16")],
    ids=["meld-1252", "meld-16", "moddp-gbk", "moddp-16"],
)
def test_encodings(tmp_path, text, encoding):
    assert parse(tmp_path, text, encoding) == parse(tmp_path, text)


def test_totals_and_decimal_ids_change_nothing(tmp_path):
    untidy = MELD.replace(",3,2,", ",3.0,2.0,") + "Total,,,,10,2,,\n"
    assert parse(tmp_path, untidy) == parse(tmp_path, MELD)
    assert parse(tmp_path, "index,text\n1,a\nTotal,\n") == parse(tmp_path, "index,text\n1,a\n")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@given(st.lists(dialogues(st.text(max_size=20).map(str.strip)), min_size=1, max_size=3))
def test_round_trip(tmp_path_factory, name, original):
    path = tmp_path_factory.getbasetemp() / name
    write(original, path)
    assert read(path) == original


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@a", "'=1"])
def test_formulas_stay_text(tmp_path, text):
    original = Dialogue([Utterance(text, text, extra={text: text})], id=text)
    write([original], tmp_path / "a.csv")
    rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    assert read(tmp_path / "a.csv") == [original]


def test_an_extra_key_does_not_pass_for_a_column(tmp_path):
    original = Dialogue([Utterance("a", extra={"Start Time": "noon", "score": "high"})])
    write([original], tmp_path / "a.csv")
    [copy] = read(tmp_path / "a.csv")
    assert replace(copy.utterances[0], extra={}) == Utterance("a")
    assert sorted(copy.utterances[0].extra.values()) == ["high", "noon"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no header with a `text`"),
        ("speaker,text\nA,one, two\n", "line 2: has 3 cells under a header of 2"),
        ('speaker,text\nA,"open\nB,two\n', "line 2: cannot be split"),
        ("text,text\na,b\n", "two columns are called 'text'"),
        ("index,text,parent\n0,a,\n1,b,5\n", "line 3: parent is '5'"),
        ("text,parent\na,\nb,\nc,1\n", "no `index` column"),
        ("index,text,parent,relation\n0,a,,Result\n", "line 2: relation is 'Result'"),
        (MELD.replace("0:21:01,927", "soon"), "line 3: start is 'soon'"),
        (MODDP.replace("3,2", "9,2"), "line 2: the link is '9,2'"),
        (MODDP.replace("\t2\t3,2", ""), "line 2: has 6 columns"),
        (MODDP.replace("\t1\t0,1\t<root>", "", 1), "line 2: the index is '2'"),
    ],
    ids=lambda value: value[:20],
)
def test_errors(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        parse(tmp_path, text)
    assert message in str(error.value)
