"""The viewer in headless Chromium."""

from dataclasses import replace

import pytest

import mmddp
from mmddp import Dialogue, InputError, Link, Utterance
from tests.support import chat, write_media

MARKUP = '</script><img src=x onerror="alert(1)"><!-- {{ 7 * 7 }} &amp; 李'


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_markup_stays_text(view):
    utterances = [Utterance(MARKUP, MARKUP), Utterance("\ud83d half", "B")]
    page = view([Dialogue(utterances, [Link(0, 1, MARKUP)], MARKUP)] * 2)
    page.fill("#search", '<IMG src=x onerror="alert(')
    for selector in (".text", ".speaker", ".label", "nav bdi", "option:last-child"):
        assert texts(page, selector)[0] == MARKUP
    assert texts(page, "mark") == ['<img src=x onerror="alert('] * 2
    assert page.locator("img").count() == 0


def test_rows_are_coloured_by_speaker_and_numbered_by_thread(view):
    page = view([chat(5, [(0, 2, "Comment", 0.25), (1, 3, "Result", 1)], speakers="AB")])

    def colours(selector):
        found = page.eval_on_selector_all(
            selector, "e => e.map(e => getComputedStyle(e).background)"
        )
        return [found.index(colour) for colour in found]

    assert colours(".unit") == [0, 1, 0, 1, 0]
    assert colours(".index") == [0, 1, 0, 1, 4]
    assert texts(page, ".label") == ["Comment0.25", "Result1.00"]
    page.click("#threads button:last-child")
    assert texts(page, ".unit:not(.dim) .index") == ["1", "3"]


def test_arcs_join_their_rows_at_any_width(view):
    dialogue = chat(6, [(0, 4, "Comment"), (5, 2, "Result")])
    page = view([replace(dialogue, utterances=[Utterance("word " * 60)] * 6)])
    for width in (1200, 700):
        page.set_viewport_size({"width": width, "height": 2000})
        page.wait_for_function(
            "() => graph.offsetWidth === parseInt(graph.style.getPropertyValue('--width'))"
        )
        rows = [row.bounding_box() for row in page.locator(".unit").all()]
        for end, expected in (("circle", [0, 5]), ("polygon", [4, 2])):
            tops = [mark.bounding_box()["y"] for mark in page.locator(f".arc {end}").all()]
            assert [sum(row["y"] < top for row in rows) - 1 for top in tops] == expected


def test_errors_are_marked_against_gold(view):
    gold = chat(5, [(0, 1, "Sequence"), (1, 2, "Comment"), (2, 3, "Result"), (3, 4, None)])
    ours = chat(5, [(0, 1, "sequence"), (1, 2, "Contrast"), (0, 3, "Result"), (3, 4, "Comment")])
    page = view([ours, gold, ours], [gold, gold, replace(gold, partial=True)])
    assert texts(page, ".label.mislabelled") == ["Contrast", "Comment"]
    assert texts(page, ".label.wrong") == texts(page, ".gold .label.missed") == ["Result"]
    assert page.locator(".label.correct").count() == 4
    assert "3 of 4 gold links found" in texts(page, "#summary")[0]
    page.check("#errors")
    assert texts(page, "nav a:not([hidden]) bdi") == ["0", "2"]
    page.click("nav a:last-child")
    page.wait_for_selector(".label.unjudged")
    assert not texts(page, ".label.wrong")


def test_search_and_filter_reach_into_every_dialogue_of_a_large_file(view):
    dialogues = [chat(12, id=f"d{n}") for n in range(500)]
    dialogues[400] = chat(
        1500, [(i - 1, i, "Result" if i == 1400 else "Comment") for i in range(1, 1500)]
    )
    page = view(dialogues)
    page.fill("#search", "LINE  149")
    assert (texts(page, "#title"), texts(page, "#count")) == (["Dialogue 400"], ["11 utterances"])
    assert page.locator(".arc").count() == 1499
    page.press("#search", "Enter")
    page.press("#search", "Shift+Enter")
    assert texts(page, ".selected .text") == ["line 1499"]
    assert 0 < page.locator(".selected").bounding_box()["y"] < page.viewport_size["height"]
    page.fill("#search", "")
    page.select_option("#relation", label="Result")
    assert texts(page, ".unit:not(.dim) .index") == ["1399", "1400"]
    assert page.locator(".arc:not(.dim)").count() == 1


@pytest.mark.parametrize(("name", "element"), [("a b#?%.mp4", "film"), ("sound.m4a", "sound")])
def test_a_click_plays_the_span_and_no_further(view, tmp_path, name, element, caplog):
    filmed = element == "film"
    media = write_media(tmp_path / name, video="libx264" if filmed else None)
    spans = [Utterance("one", None, 0, 1), Utterance("two", None, 2, 2.6)]
    page = view([Dialogue(spans, media=media)])
    assert not caplog.records
    page.wait_for_function("() => [...document.images].every(image => image.naturalWidth === 64)")
    pictures = page.eval_on_selector_all("img", "e => e.map(e => e.src)")
    assert len(set(pictures)) == 2 * filmed
    page.click("text=two")
    page.wait_for_function(f"() => {element}.played.length && {element}.paused")
    played = page.evaluate(f"[{element}.played.start(0), {element}.played.end(0)]")
    assert played[0] == pytest.approx(2, abs=0.05) and 2.55 < played[1] < 3.5
    assert page.locator(".playing").count() == 0


def test_missing_media_is_said_so(view, tmp_path, caplog):
    page = view([Dialogue([Utterance("one", None, 0, 1)], media=tmp_path / "gone.mp4")])
    assert "No thumbnail for 1 clip" in caplog.text
    page.click("text=one")
    page.wait_for_selector("text=Cannot play ./../gone.mp4")


def test_gold_must_be_the_same_dialogues_in_a_page(tmp_path):
    with pytest.raises(InputError, match="has 4 utterances in gold"):
        mmddp.write([chat(3)], tmp_path / "a.html", gold=[chat(4)])
    with pytest.raises(InputError, match=r"ending in \.html"):
        mmddp.write([chat(3)], tmp_path / "a.svg", gold=[chat(3)])
    assert not list(tmp_path.iterdir())
