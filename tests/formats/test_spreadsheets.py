"""Users' own tables, and exports that pass through a spreadsheet."""

import csv
import datetime
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmddp import Dialogue, InputError, Link, Utterance, read, write
from mmddp.media.clips import attach_media, find_clips
from tests.formats.test_table import parse
from tests.support import chat, dialogues

KEYS = st.sampled_from(["a", "Speaker", "label", " b", "mmddp", "=c", "", "7", "head", "x (extra)"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(0, 9) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=3,
)
EXTRAS = st.dictionaries(KEYS, VALUES, max_size=3)


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def exported(dialogue, folder):
    write([dialogue], folder / "a.csv")
    return list(csv.reader((folder / "a.csv").read_text(encoding="utf-8-sig").splitlines()))


@given(dialogues(), EXTRAS, EXTRAS, EXTRAS, st.none() | st.integers(0, 9) | st.text(max_size=4))
def test_an_export_loses_nothing(tmp_path_factory, dialogue, whole, unit, link, name):
    said = [replace(dialogue.utterances[0], extra=unit, id=name), *dialogue.utterances[1:]]
    links = [replace(k, extra=link) for k in dialogue.distinct_links()]
    original = replace(dialogue, utterances=said, links=links, extra=whole, id=name)
    write([original], path := tmp_path_factory.getbasetemp() / "whole.csv")
    assert read(path) == [original]


@pytest.mark.parametrize("text", ["=A1", "1/2", "007", "3.10", "TRUE", "10:30", "May 5", "5%", "-"])
def test_text_that_a_spreadsheet_would_convert_is_guarded(tmp_path, text):
    header, row = exported(original := Dialogue([Utterance(text)]), tmp_path)
    assert row[header.index("text")] == f"'{text}"
    assert read(workbook(tmp_path / "a.xlsx", one=[header, row])) == [original]


def test_rows_can_be_edited_removed_and_sorted(tmp_path):
    header, *rows = exported(chat(6, [(0, 2, "Comment"), (2, 5, "Result")], id="d"), tmp_path)
    rows[3][header.index("parent")], rows[3][header.index("relation")] = "0|2", "qap|ack"
    del rows[1]
    [edited] = read(workbook(tmp_path / "a.xlsx", one=[header, *reversed(rows)]))
    assert [u.text[-1] for u in edited.utterances] == list("02345")
    assert edited.pairs() == {
        (0, 1): "Comment",
        (0, 2): "Question-answer_pair",
        (1, 2): "Acknowledgement",
        (1, 4): "Result",
    }


def test_a_workbook_as_people_type_it(tmp_path):
    rows = [
        ["Season one"],
        [],
        ["ID", "Character", "Utterance", "Start Time", "End Time", "Parent", "Relation"],
        [1, "Ann", "=how many", datetime.time(0, 1, 2), 63.5],
        [2.0, "Bo", 42, datetime.timedelta(seconds=64), "1:05", 1, "QAP"],
    ]
    [dialogue] = read(workbook(tmp_path / "a.xlsx", notes=[["Read me"]], talk=rows))
    assert dialogue.utterances == (
        Utterance("=how many", "Ann", 62, 63.5, id="1"),
        Utterance("42", "Bo", 64, 65, id="2"),
    )
    assert dialogue.links == (Link(0, 1, "Question-answer_pair"),)


def test_a_broken_workbook(tmp_path):
    (tmp_path / "a.xlsx").write_text("speaker,text")
    with pytest.raises(InputError, match=r"a\.xlsx: is not a whole \.xlsx"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize("parents", [("", "0", "1"), ("0", "1", "2"), ("-", "1", "2")])
def test_unnumbered_rows_count_as_their_parents_show(tmp_path, parents):
    labels = ["", "Result", "Result"]
    rows = "".join(f"a,{p},{label}\n" for p, label in zip(parents, labels, strict=True))
    assert list(parse(tmp_path, "text,parent,relation\n" + rows)[0].pairs()) == [(0, 1), (1, 2)]


def test_own_column_names_and_episode_videos(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Scene;Episode;Role;Line;From\n1;s1e2;Ann;Hi;0:01\n1;s1e2;Bo;Yo;0:03"
    )
    columns = {"dialogue": "scene", "speaker": "Role", "text": "Line", "start": "From"}
    [scene] = attach_media(read(tmp_path / "a.csv", columns=columns), tmp_path / "{episode}.mp4")
    assert (scene.id, scene.speakers()) == ("1", ["Ann", "Bo"])
    assert find_clips(scene, "video")[0] == (tmp_path / "s1e2.mp4", (1, 3))
    with pytest.raises(InputError, match="Did you mean Role"):
        read(tmp_path / "a.csv", columns=columns | {"speaker": "Rolle"})
