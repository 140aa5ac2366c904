import pytest

from mmddp import InputError, read

TEXT = " 1 : Ann : wood? or ore? now 2 : Bo : no sorry 3 : Cy : hi"
WORDS = ["wood?", "or ore?", "now", "no", "sorry", "hi"]


def element(tag, name, kind, place, features=""):
    about = f"<characterisation><type>{kind}</type><featureSet>{features}</featureSet>"
    return (
        f'<{tag} id="{name}">{about}</characterisation><positioning>{place}</positioning></{tag}>'
    )


def unit(name, kind, words, **features):
    start = TEXT.index(f" {words}", TEXT.index("Bo") * (words == "no")) + 1
    ends = {"start": start, "end": start + len(words)}
    place = "".join(f'<{e}><singlePosition index="{i}"/></{e}>' for e, i in ends.items())
    listed = "".join(f'<feature name="{k}">{v}</feature>' for k, v in features.items())
    return element("unit", name, kind, place, listed)


def group(tag, name, kind, *parts):
    return element(tag, name, kind, "".join(f'<term id="{part}"/>' for part in parts))


@pytest.fixture
def game(tmp_path):
    turns = {"Ann": "1 : Ann : wood? or ore? now", "Bo": "2 : Bo : no sorry", "Cy": "3 : Cy : hi"}
    discourse = [
        *(unit(name, "Turn", words, Emitter=name) for name, words in turns.items()),
        *(unit(f"d{name}", "Dialogue", words) for name, words in turns.items()),
        *(unit(f"u{i}", "Segment", words) for i, words in enumerate(WORDS)),
        group("schema", "outer", "Complex_discourse_unit", "inner", "u2"),
        group("schema", "inner", "Complex_discourse_unit", "u0", "u1"),
        group("schema", "reply", "Complex_discourse_unit", "u3", "u4"),
        group("relation", "r0", "Alternation", "u0", "u1"),
        group("relation", "r1", "Comment", "u4", "u3"),
        group("relation", "r2", "Question-answer_pair", "outer", "reply"),
    ]
    acts = unit("u0", "Offer", "wood?", Addressee="All", Surface_act="Please choose...")
    files = {
        "unannotated/g.ac": TEXT,
        "units/GOLD/g.aa": f"<annotations>{acts}</annotations>",
        "discourse/GOLD/g.aa": f"<annotations>{''.join(discourse)}</annotations>",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(content)
    return tmp_path / name


def test_units_speakers_acts_and_heads(game):
    first, second = read(game)
    assert [u.text for u in first.utterances + second.utterances] == WORDS
    assert (first.speakers(), second.speakers(), second.id) == (["Ann", "Bo"], ["Cy"], "g-2")
    extra = {"act": "Offer", "addressee": "All", "cdus": ["inner", "outer"]}
    assert first.utterances[0].extra == extra
    assert first.pairs() == {
        (0, 1): "Alternation",
        (4, 3): "Comment",
        (0, 4): "Question-answer_pair",
    }


def test_distribution(game, cli):
    out = game.with_suffix(".json")
    assert cli("convert", game, out, "--cdus", "distribute").ok
    answers = {pair for pair, label in read(out)[0].pairs().items() if label.startswith("Q")}
    assert answers == {(x, y) for x in (0, 1, 2) for y in (3, 4)}


def test_errors(game):
    with pytest.raises(InputError, match="Did you mean head"):
        read(game, cdus="heads")
    game.write_text(game.read_text().replace('<term id="u0"/>', '<term id="outer"/>', 1))
    with pytest.raises(InputError, match="holds itself"):
        read(game)
    (game.parents[2] / "unannotated/g.ac").unlink()
    with pytest.raises(InputError, match=r"needs its text, g\.ac"):
        read(game)
