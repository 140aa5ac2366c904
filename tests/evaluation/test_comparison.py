from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import bootstrap

import mmddp
from mmddp.evaluation.comparison import Study
from mmddp.evaluation.scores import Scorer
from tests.support import chat, gold_and_predicted, rewired


def test_the_interval_agrees_with_scipys_paired_bootstrap():
    random = np.random.default_rng(0)
    gold = [chat(size) for size in random.integers(3, 30, 200)]
    a = [rewired(dialogue, random, random.random()) for dialogue in gold]
    b = [rewired(dialogue, random, 0.05) for dialogue in a]
    right = [
        [len(g.pairs().keys() & d.pairs()) for g, d in zip(gold, s, strict=True)] for s in (a, b)
    ]
    expected = bootstrap(
        (*right, [len(dialogue.links) for dialogue in gold]),
        lambda a, b, links, axis: 100 * (b - a).sum(axis) / links.sum(axis),
        paired=True,
        method="percentile",
        random_state=random,
    ).confidence_interval
    link = mmddp.compare(gold, a, b)["link"]
    assert (link["low"], link["high"]) == pytest.approx(expected, abs=0.06)
    assert link["high"] < 0 and link["p"] < 0.001


def test_equal_systems_are_seldom_called_different_even_on_few_dialogues():
    random = np.random.default_rng(0)
    scorer = Scorer([chat(20)] * 8, "links")
    systems = {
        n: [scorer.cases([rewired(d, random, random.random()) for d in scorer.gold])]
        for n in range(600)
    }
    study = Study(scorer, systems)
    changes = [study.difference(n, n + 1)["link"] for n in range(0, 600, 2)]
    assert 0.02 < np.mean([c["low"] * c["high"] > 0 for c in changes]) < 0.08
    assert np.mean([(c["low"] * c["high"] > 0) == (c["p"] < 0.05) for c in changes]) > 0.99


def test_mean_and_spread_over_runs():
    gold = [chat(5)] * 6
    scorer, half = Scorer(gold, "links"), [chat(5, [(0, 1), (1, 2), (0, 3), (0, 4)])] * 6
    study = Study(
        scorer, {"x": [scorer.cases(gold), scorer.cases(half)], "y": [scorer.cases(gold)]}
    )
    assert study.scores("x")["link"] == {
        "mean": 75,
        "sd": pytest.approx(35.355, abs=1e-3),
        "runs": [100, 50],
    }
    assert study.scores("y")["link"]["sd"] is None
    assert study.difference("x", "y")["link"]["difference"] == -25
    assert study.breakdown("x")["by_distance"]["1"]["gold"] == 24


def test_too_few_dialogues_get_no_interval():
    result = mmddp.compare([chat(4)] * 4, [chat(4, [])] * 4, [chat(4)] * 4)
    assert result["link"] == {"difference": 100, "low": None, "high": None, "p": None}


def test_partial_annotation_is_compared_by_recall():
    gold = [replace(chat(6, [(0, 1), (1, 4)]), partial=True)] * 5
    result = mmddp.compare(gold, [chat(6)] * 5, gold)
    assert (result["measure"], result["link"]["difference"], result["link_rel"]) == (
        "recall",
        50,
        None,
    )


@settings(max_examples=20)
@given(gold_and_predicted())
def test_the_difference_is_that_of_the_scores(files):
    gold, predicted = files
    result = mmddp.compare(gold, predicted, gold, "shi")
    scores = [mmddp.evaluate(gold, each, "shi")["link_rel"]["f1"] for each in (predicted, gold)]
    assert result["link_rel"]["difference"] == pytest.approx(scores[1] - scores[0], abs=1e-6)


def test_attach_to_the_last_other_speaker():
    parse = mmddp.Parser.load("last-other").parse
    assert list(parse([chat(6, speakers="AABBBA")])[0].pairs()) == [(1, 2), (1, 3), (1, 4), (4, 5)]
    assert list(parse([chat(3, speakers=[None])])[0].pairs()) == [(0, 1), (1, 2)]
