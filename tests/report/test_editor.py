"""Correcting links in headless Chromium."""

from dataclasses import replace

import mmddp
from mmddp import Dialogue, Link, Utterance
from mmddp.dialogue import RELATIONS
from tests.report.test_viewer import MARKUP, texts
from tests.support import chat, tiny_config

SCORED = chat(4, [(0, 1, "Comment", 0.9), (1, 2, "Result", 0.2), (2, 3, "Comment", 0.6)])


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(path := folder / "pages" / download.value.suggested_filename)
    return mmddp.read(path)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_every_edit_by_keyboard(view, tmp_path):
    page = view([SCORED])
    press(page, "e", "n", "m", "ArrowUp", "Enter")  # the least confident link, to 0
    press(page, "r", "q", "a", "p", "Enter")
    press(page, "n", "d")
    press(page, "a", "ArrowUp", "Enter", "e", "l", "Enter")
    press(page, "n", "k")
    links = Link(0, 1, "Comment"), Link(0, 2, "Question-answer_pair"), Link(1, 3, "Elaboration")
    assert saved(page, tmp_path) == [replace(SCORED, links=links)]
    assert texts(page, "#progress") == ["6 edits · 0 links unchecked"]


def test_every_edit_by_mouse(view, tmp_path):
    page = view([SCORED])
    for target in (
        *("#edit", ".label:has-text('Result')", "#move", ".unit:has-text('line 0')"),
        *("#meanings b:text-is('Contrast')", ".label:has-text('0.60')", "#remove"),
        *("#add", ".unit:has-text('line 1')", "#meanings b:text-is('Parallel')"),
    ):
        page.click(target)
    links = SCORED.links[0], Link(0, 2, "Contrast"), Link(1, 3, "Parallel")
    assert saved(page, tmp_path)[0].links == links
    assert page.locator(".arc").count() == 3


def test_edits_and_their_undoing_survive_a_reload(view, tmp_path):
    page = view([chat(2), SCORED])
    press(page, "e", "n", "d", "n", "d")
    page.reload()
    assert texts(page, ".label") == ["Comment0.90"]
    press(page, "Control+z", "Control+z", "Control+Shift+z")
    page.reload()
    assert texts(page, ".label") == ["Comment0.90", "Comment0.60"]
    press(page, "Control+z")
    assert saved(page, tmp_path) == [chat(2), SCORED]


def test_two_tabs_share_their_edits_and_another_parse_does_not(view):
    page = view([SCORED])
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "e", "n", "d")
    page.wait_for_function("() => document.querySelectorAll('.label').length === 2")
    other.close()
    assert len(texts(view([chat(4)]), ".label")) == 3


def test_no_self_link_repeat_or_cycle(view):
    page = view([SCORED])
    press(page, "e", "ArrowDown", "ArrowDown", "a")
    for objection in ("already attached", "to itself", "would be a cycle"):
        press(page, "Enter")
        assert objection in texts(page, "#objection")[0]
        press(page, "ArrowDown")
    press(page, "Escape")
    assert texts(page, "#progress") == ["0 edits · 3 links unchecked"]


def test_saving_loses_nothing(view, tmp_path):
    extra = {"big": 2**70, "__proto__": [MARKUP, 1.0]}
    said = [Utterance(MARKUP, "A", 0, 1, id=7, extra=extra), Utterance("\ud83d\u2028", None, 1, 2)]
    links = [Link(0, 1, "Own label", 0.5, extra)]
    original = Dialogue(said, links, "d", tmp_path / "talk.mp4", True, extra)
    page = view([original])
    press(page, "e")
    assert saved(page, tmp_path) == [original]
    press(page, "n", "k")
    assert saved(page, tmp_path)[0].links == (replace(links[0], score=None),)


def test_disputes_are_adjudicated_into_a_file_that_trains(view, tmp_path):
    other = chat(3, [(0, 1, "Result"), (0, 2, "Comment")])
    page = view(mmddp.merge({"ann": [chat(3)], MARKUP: [other]}))
    assert page.locator(".label.disputed").count() == 3
    press(page, "n")
    assert texts(page, ".votes") == [f"ann: Comment; {MARKUP}: Result"]
    press(page, "k", "n", "d", "n", "k")
    assert saved(page, tmp_path) == [chat(3)]
    settings = [f"data.train={tmp_path}/pages/graphs-corrected.jsonl", f"output={tmp_path}/run"]
    run = mmddp.train(tiny_config(*settings, "modalities=text", "trainer.max_epochs=1"))
    assert run.metrics["train_utterances"] == 3


def test_every_relation_is_defined(view):
    page = view([SCORED])
    press(page, "e")
    assert texts(page, "#meanings b") == sorted(RELATIONS)
    assert all("→" in example for example in texts(page, "#meanings i"))
