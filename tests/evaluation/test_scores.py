from dataclasses import replace

import pytest
from hypothesis import assume, given

from mmddp import Dialogue, InputError, Parser, Utterance, evaluate, read, stats
from tests.support import chat, dialogues

GOLD = chat(5, [(0, 1, "Result"), (0, 2, "Comment"), (1, 2, "Result"), (4, 3, "Contrast")])
PREDICTED = chat(5, [(0, 1, "Result"), (1, 2, "Comment"), (2, 3, "Contrast")])


@pytest.mark.parametrize(
    ("protocol", "gold", "predicted", "links", "labels"),
    [
        ("links", 4, 3, 2, 1),
        ("rooted", 6, 5, 4, 3),  # units 0 and 4 are roots on both sides
        ("shi", 6, 5, 3, 2),  # but unit 4's cannot match
        ("moddp", 7, 6, 6, 5),  # roots 0, 3 and 4 are given, with one arc more
    ],
)
def test_a_case_worked_on_paper(protocol, gold, predicted, links, labels):
    result = evaluate([GOLD], [PREDICTED], protocol)
    for name, right in (("link", links), ("link_rel", labels)):
        expected = [right / predicted, right / gold, 2 * right / (gold + predicted)]
        assert list(result[name].values()) == pytest.approx([100 * x for x in expected])


def test_scores_by_relation():
    relations = evaluate([GOLD], [PREDICTED], "shi")["relations"]
    assert list(relations) == ["Result", "Comment", "Contrast"]
    assert relations["Result"] == pytest.approx(
        {"precision": 100, "recall": 50, "f1": 200 / 3, "gold": 2}
    )


def test_a_repeated_pair_counts_once_with_its_last_label():
    gold = chat(2, [(0, 1, "Result"), (0, 1, "Comment")])
    assert evaluate([gold], [chat(2)])["link_rel"]["f1"] == 100


def test_an_untyped_gold_link_counts_only_for_link():
    gold = chat(3, [(0, 1), (1, 2, "Comment")])
    result = evaluate([gold], [chat(3)])
    assert result["link"]["f1"] == result["link_rel"]["f1"] == 100


def test_an_untyped_prediction_has_the_wrong_label():
    assert evaluate([chat(2)], [chat(2, [(0, 1)])])["link_rel"]["f1"] == 0


@pytest.mark.parametrize("protocol", ["links", "shi", "rooted", "moddp"])
def test_partial_annotation_gives_recall_only(protocol):
    result = evaluate([chat(9, [(0, 1), (0, 5)])], [chat(9)], protocol)
    assert result["link"] == {"precision": None, "recall": 50, "f1": None}
    assert set(result["link_rel"].values()) == {None}


def test_partial_dialogues_do_not_touch_the_precision_of_whole_ones():
    gold = [chat(3), chat(9, [(0, 5, "Result"), (0, 6, "Result")], partial=True)]
    result = evaluate(gold, [chat(3), chat(9)])["link"]
    assert (result["precision"], result["recall"]) == (100, 50)


@given(dialogues())
def test_gold_scores_100_against_itself(dialogue):
    assume(dialogue.links)
    assert evaluate([dialogue], [dialogue], "rooted")["link"]["recall"] == 100


@given(dialogues())
def test_the_baseline_shown_is_the_score_of_the_baseline(dialogue):
    assume(dialogue.links)
    result = evaluate([dialogue], Parser.load("last").parse([dialogue]), "shi")
    assert result["attach_to_previous"] == {key: result[key] for key in ("link", "link_rel")}


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([chat(2), chat(2)], "dialogues is 1 in gold and 2 in the predictions"),
        ([chat(3)], "2 utterances in gold and 3"),
        ([Dialogue([Utterance("line 0"), Utterance("other")])], "utterance 1 is 'line 1' in gold"),
    ],
)
def test_files_must_line_up(predicted, message):
    with pytest.raises(InputError, match=message):
        evaluate([chat(2)], predicted)


def test_gold_must_have_links():
    with pytest.raises(InputError, match="no links"):
        evaluate([replace(chat(2), links=[])], [chat(2)], "moddp")


def test_problems_are_counted():
    odd = chat(3, [(0, 1, "Result"), (1, 0, "C"), (2, 2, "Result"), (0, 1, "Result")])
    result = stats([odd, chat(2, [(1, 0)]), chat(2)])
    assert result["problems"] == {
        "cyclic_dialogues": 1,
        "self_links": 1,
        "repeated_links": 1,
        "other_labels": {"C": 1},
    }
    assert (result["links"], result["backward_links"], result["duplicate_dialogues"]) == (6, 2, 1)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("stac/test.json", [56.96, 9.59, 60.79, 17.81, 64.90, 25.52]),
        ("molweni/test.json", [63.59, 16.17, 67.56, 25.60, 71.24, 33.53]),
        ("moddp/test.csv", [89.82, 14.85, 90.29, 18.82, 92.55, 24.27]),
        ("msdc/TEST_101_bert_reformat.json", [73.26, 5.99, 73.70, 7.69, 75.24, 10.38]),
    ],
)
def test_attach_to_previous_on_public_corpora(data, file, expected):
    gold = read(data / file)
    predicted = Parser.load("last").parse(gold)
    results = [evaluate(gold, predicted, protocol) for protocol in ("links", "shi", "moddp")]
    assert [round(r[k]["f1"], 2) for r in results for k in ("link", "link_rel")] == expected


def test_attach_to_previous_on_ami(data):
    gold = read(data / "ami/dev.jsonl")
    link = evaluate(gold, Parser.load("last").parse(gold))["link"]
    assert (round(link["recall"], 1), link["f1"]) == (49.0, None)
