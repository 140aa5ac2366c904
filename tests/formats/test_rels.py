import csv
import io

import pytest
from hypothesis import given

import mmddp
from mmddp import InputError
from tests.support import dialogues

HEADER = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\ts1_toks\ts2_toks\tunit1_sent\tunit2_sent\t"
    "dir\trel_type\torig_label\tlabel\n"
)
ROWS = (
    'GUM_a_x\t1-4\t5,7\t" It rains "\tso <*> stay\t1-7\t1-7\tA,b\tA,b\t1<2\texplicit\ta.b.c\ta.b\n'
    'GUM_a_x\t1-4\t5,7\t" It rains "\tso <*> stay\t1-7\t1-7\tA,b\tA,b\t1>2\timplicit\td\td\n'
)


def parse(tmp_path, text):
    (tmp_path / "in.rels").write_text(text, newline="")
    return mmddp.read(tmp_path / "in.rels")


def resaved(**dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(
        line.split("\t") for line in (HEADER + ROWS).splitlines()
    )
    return out.getvalue()


def test_each_row_is_one_item_and_is_written_back_as_it_was(tmp_path):
    rows = parse(tmp_path, HEADER + ROWS)
    assert [row.pairs() for row in rows] == [{(0, 1): "a.b"}, {(1, 0): "d"}]
    assert [u.text for u in rows[0].utterances] == ['" It rains "', "so <*> stay"]
    mmddp.write(rows, tmp_path / "between.jsonl")
    mmddp.write(mmddp.read(tmp_path / "between.jsonl"), tmp_path / "out.rels")
    assert (tmp_path / "out.rels").read_text() == HEADER + ROWS


@pytest.mark.parametrize(
    "text",
    [
        f"My relations\n\n{HEADER.upper()}{ROWS}\t\t\n".replace("\n", "\r\n"),
        HEADER + ROWS.replace("a.b\n", "a.b\n" + HEADER),
        resaved(delimiter="\t"),
        resaved(delimiter=";"),
        resaved(quoting=csv.QUOTE_ALL),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, text):
    assert parse(tmp_path, text) == parse(tmp_path, HEADER + ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "has no header with unit1_txt"),
        (HEADER + ROWS.replace("1>2", "2"), "line 3: dir is '2'. It must be 1<2 or 1>2"),
        (HEADER + ROWS.replace("\timplicit", ""), "line 3: has 12 columns, and the header 13"),
        (HEADER.replace("orig_label", "label") + ROWS, "two columns called label"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parse(tmp_path, text)


@given(dialogue=dialogues().filter(lambda dialogue: dialogue.links))
def test_every_link_of_any_dialogue_becomes_a_row(tmp_path_factory, dialogue):
    mmddp.write([dialogue], path := tmp_path_factory.mktemp("rels") / "out.rels")

    def ends(owner, link):
        texts = (owner.utterances[unit].text.split() or ["_"] for unit in (link.parent, link.child))
        return (*texts, link.relation)

    expected = [ends(dialogue, link) for link in dialogue.links]
    assert [ends(row, *row.links) for row in mmddp.read(path)] == expected


def test_gdtb_survives_byte_for_byte(data, tmp_path):
    mmddp.write(rows := mmddp.read(data / "gdtb/dev.rels"), tmp_path / "dev.rels")
    assert len(rows) == 1570
    assert (tmp_path / "dev.rels").read_bytes() == (data / "gdtb/dev.rels").read_bytes()
