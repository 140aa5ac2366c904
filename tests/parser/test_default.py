"""The parser that comes with the package, over the real RoBERTa."""

import logging
from dataclasses import replace

import pytest

import mmddp
from mmddp import Dialogue, Utterance
from mmddp.config.stored import DEFAULT
from tests.support import write_media

LINES = [
    ("Ann", "Does anybody know when the library closes?"),
    ("Bo", "At nine, I think."),
    ("Ann", "Okay, thanks."),
    ("Cy", "I can't come tonight."),
    ("Cy", "Because my car has broken down."),
]
SCENE = Dialogue([Utterance(text, speaker) for speaker, text in LINES])
FORMS = {
    "as typed": lambda i, u: u,
    "bare": lambda i, u: replace(u, text=u.text.lower().replace(",", "")[:-1]),
    "no speakers": lambda i, u: replace(u, speaker=None),
    "timed": lambda i, u: replace(u, start=3 * i, end=3 * i + 2.5),
}


@pytest.fixture(scope="module")
def parser(data):
    return mmddp.Parser.load(device="cpu")


def test_it_is_small():
    assert 0 < sum(file.stat().st_size for file in DEFAULT.iterdir()) <= 15e6


@pytest.mark.parametrize("form", FORMS)
def test_plain_cases_in_any_form(parser, form):
    utterances = [FORMS[form](i, u) for i, u in enumerate(SCENE.utterances)]
    [graph] = parser.parse([Dialogue(utterances)])
    expected = {(0, 1): "Question-answer_pair", (1, 2): "Acknowledgement", (3, 4): "Explanation"}
    assert expected.items() <= graph.pairs().items()


def test_it_beats_attach_to_previous(parser, data):
    gold = mmddp.read(data / "stac/dev.json")[:25]
    result = mmddp.evaluate(gold, parser.parse(gold))
    assert result["link"]["f1"] > result["attach_to_previous"]["link"]["f1"] + 8
    assert result["link_rel"]["f1"] > 40


def test_it_says_what_it_cannot_use(parser, tmp_path, caplog):
    caplog.set_level(logging.WARNING, "mmddp")
    timed = Dialogue([Utterance("Is it on?", "Ann", 0, 1), Utterance("It is.", "Bo", 1, 2)])
    [plain] = parser.parse([timed])
    assert not caplog.text
    [filmed] = parser.parse([timed], media=write_media(tmp_path / "a.mp4"))
    assert "not trained on audio or video" in caplog.text and filmed.links == plain.links
    parser.parse([Dialogue([Utterance("Weiß jemand, wann die Bibliothek heute Abend schließt?")])])
    assert "seem to be in 'de'" in caplog.text
