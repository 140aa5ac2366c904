import json

import pytest

from mmddp import InputError, agree, merge, read, write
from tests.support import chat

A = chat(5, [(0, 1, "Comment"), (1, 2, "Result"), (2, 3, "Comment"), (2, 4, "Result")])
B = chat(5, [(0, 1, "comment"), (1, 2, "Comment"), (1, 3, "Comment"), (2, 4, "Result")])


def test_cohens_kappa_worked_out_on_paper():
    result = agree({"a": [A], "b": [B]})
    # Distances 1,1,1,2 against 1,1,2,2: 3/4 agree, and chance is (3*2 + 1*2) / 16.
    assert result["links"] == {"kappa": pytest.approx(0.5), "observed": 75, "items": 4}
    # Labels C,R,R against C,C,R: 2/3 agree, and chance is 4/9.
    assert result["labels"]["kappa"] == pytest.approx(0.4)
    assert [(d["parent"], d["child"]) for d in result["disagreements"]] == [(1, 2), (1, 3), (2, 3)]


def test_fleiss_kappa_worked_out_on_paper():
    result = agree({"a": [A], "b": [B], "c": [A]})
    # 10 of 12 pairs of annotators agree, and chance is (8/12)² + (4/12)².
    assert (result["statistic"], result["links"]["kappa"]) == ("Fleiss", pytest.approx(0.625))


def test_kappa_is_undefined_with_one_category():
    assert agree({"a": [chat(3)], "b": [chat(3)]})["links"]["kappa"] is None


def test_a_merge_marks_only_the_disputes():
    [merged] = merge({"a": [A], "b": [B], "c": [B]})
    assert merged.pairs()[1, 2] == "Comment"
    assert [k.extra.get("disputed", {}).get("a", "-") for k in merged.links] == [
        "-", "Result", None, "Comment", "-",
    ]  # fmt: skip


def test_annotators_must_have_the_same_dialogues():
    with pytest.raises(InputError, match="5 utterances in a and 3 in b"):
        agree({"a": [A], "b": [chat(3)]})


def test_the_command(cli, tmp_path):
    write([A], a := tmp_path / "ann.csv")
    write([B], b := tmp_path / "bo.json")
    printed = cli("agree", a, b, "-o", tmp_path / "merged.jsonl").out
    assert "Cohen's kappa" in printed and "ann: no link; bo: Comment" in printed
    assert len(read(tmp_path / "merged.jsonl")[0].links) == 5
    assert json.loads(cli("agree", a, b, a, "--json").out)["statistic"] == "Fleiss"
