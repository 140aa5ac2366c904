from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import mmddp
from mmddp import Dialogue, Link, Utterance
from mmddp.dialogue.cutting import split_utterances
from mmddp.model.segmenter import stretches


@given(st.lists(st.integers(0, 400), max_size=3))
def test_every_word_but_the_first_is_decided_once_and_in_order(sizes):
    turns = [[f"{turn} {word}" for word in range(size)] for turn, size in enumerate(sizes)]
    parts = list(stretches(turns))
    decided = [part.words[place] for part in parts for place in part.decided]
    assert decided == [word for turn in turns for word in turn[1:]]
    assert all(3 * len(part.words) <= 510 and part.decided[0] > 0 for part in parts)


def test_parts_share_the_time_but_not_an_own_clip_and_links_follow():
    timed = Utterance("no, sorry!", "A", 10, 20, id="u")
    filmed = Utterance("ok bye", "B", 20, 30, video=Path("clip.mp4"))
    whole = Dialogue([timed, filmed, Utterance("bye")], [Link(0, 1), Link(1, 2)])
    split = split_utterances(whole, [[4], [3], []])
    assert [(u.text, u.start, u.end, u.id, u.extra.get("part_of")) for u in split.utterances] == [
        ("no,", 10, 14, "u-1", "u"),
        ("sorry!", 14, 20, "u-2", "u"),
        ("ok", 20, 30, None, 1),
        ("bye", 20, 30, None, 1),
        ("bye", None, None, None, None),
    ]
    assert set(split.pairs()) == {(0, 2), (2, 4)}


def test_parse_splits_turns_with_the_included_segmenter(data, cli, tmp_path):
    lines = [
        "Ann: does anyone have some wood? I can give you a sheep",
        "Bo: no",
        "Cy: " + "so " * 900,
    ]
    (tmp_path / "in.txt").write_text("\n".join(lines))
    options = ["--segment", "--model", "last", "-o", tmp_path / "out.json"]
    assert cli("parse", tmp_path / "in.txt", *options).ok
    [parsed] = mmddp.read(tmp_path / "out.json")
    texts = [u.text for u in parsed.utterances]
    assert texts[:3] == ["does anyone have some wood?", "I can give you a sheep", "no"]
    assert " ".join(texts[3:]).split() == ["so"] * 900
