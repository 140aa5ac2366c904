import pytest
from hypothesis import given
from hypothesis import strategies as st

import mmddp
from mmddp.evaluation.breakdown import group_cases
from mmddp.evaluation.counts import tally
from mmddp.evaluation.scores import Scorer
from tests.support import chat, gold_and_predicted


def test_a_case_worked_out_on_paper():
    gold = [
        chat(4, [(0, 1, "Comment"), (1, 2, "Comment"), (0, 3, "Result")], speakers="AB"),
        chat(7, [(0, 1, "Comment"), (0, 6, "Comment")], speakers="ABCDEFG"),
    ]
    predicted = [
        chat(4, [(0, 1, "comment"), (1, 2, "Contrast"), (2, 3, "Result")]),
        chat(7, [(0, 6, "Contrast")]),
    ]
    result = mmddp.evaluate(gold, predicted, breakdown=True)

    def scores(grouping, key, measure):
        return {group: round(s[key][measure]) for group, s in result[grouping].items()}

    assert scores("by_speakers", "link", "recall") == {"up to 2": 67, "over 6": 50}
    assert scores("by_length", "link_rel", "f1") == {"up to 5": 33, "6 to 10": 0}
    assert scores("by_distance", "link", "precision") == {"1": 67, "3": 0, "5 or more": 100}
    assert result["confusion"] == {
        "Comment": {"Contrast": 2, "Comment": 1, "(not linked)": 1},
        "Result": {"(not linked)": 1},
    }
    assert result["errors"] == [
        {"gold": "Comment", "predicted": "Contrast", "count": 2, "share": pytest.approx(200 / 3)}
    ]


@pytest.mark.parametrize(
    ("speakers", "group"),
    [
        ([None], "unknown"),
        ("AB", "up to 2"),
        ("ABC", "3 to 6"),
        ("ABCDEF", "3 to 6"),
        ("ABCDEFG", "over 6"),
    ],
)
def test_the_edges_of_the_speaker_groups(speakers, group):
    gold = [chat(8, speakers=speakers)]
    assert list(mmddp.evaluate(gold, gold, breakdown=True)["by_speakers"]) == [group]


@given(gold_and_predicted(), st.sampled_from(["links", "shi", "rooted", "moddp"]))
def test_groups_add_up_to_the_whole(files, protocol):
    scorer = Scorer(files[0], protocol)
    compared = scorer.cases(files[1])
    whole = tally(compared)
    for groups in group_cases(scorer.gold, compared).values():
        assert tally(case for group in groups.values() for case in group)[:2] == whole[:2]
    confusion = scorer.breakdown([compared])["confusion"]
    assert {label: (sum(row.values()), row.get(label, 0)) for label, row in confusion.items()} == {
        label: (counts.gold, counts.found)
        for label, counts in whole.relations.items()
        if counts.gold
    }
