import json
from dataclasses import replace

import pytest

import mmddp
from mmddp import Dialogue, InputError, Link, Utterance
from tests.support import TINY, chat

LABELS = {"so": "contingency.cause", "but": "comparison.contrast"}


def rows(count, start=0):
    """The child's first word tells the label, whichever side the child is on."""
    for number in range(start, start + count):
        word, side = list(LABELS)[number % 2], number % 3 == 0
        said = [Utterance(f"row {number}"), Utterance(f"{word} row")][:: -1 if side else 1]
        link = Link(int(side), 1 - side, LABELS[word], extra={"orig_label": "secret"})
        extra = {"doc": f"GUM_{['news', 'vlog'][side]}_x", "rel_type": "explicit"}
        yield Dialogue(said, [link], extra=extra)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    root = tmp_path_factory.mktemp("rels")
    for split, (count, start) in {"train": (200, 0), "dev": (6, 200), "test": (6, 300)}.items():
        mmddp.write(rows(count, start), root / f"{split}.rels")
    settings = [f"data.root={root}", f"output={root / 'run'}", "optimizer.batch_tokens=100"]
    return mmddp.train("gdtb", [*TINY, *settings, "optimizer.lr=0.01"])


def test_rels_in_and_out_with_accuracy_by_type_and_genre(run, cli, tmp_path):
    test, parsed = run.folder.parent / "test.rels", tmp_path / "parsed.rels"
    assert run.metrics["test"]["link_rel"]["f1"] == 100
    assert cli("parse", test, "--model", run.folder, "-o", parsed).ok
    assert "secret" not in parsed.read_text()
    first, *rest = mmddp.read(parsed)
    mmddp.write([replace(first, links=[Link(1, 0, "other")]), *rest], parsed)
    result = json.loads(cli("evaluate", test, parsed, "--breakdown", "--json").out)
    assert result["by_type"]["explicit"]["link_rel"]["f1"] == pytest.approx(500 / 6)
    genres = {genre: score["link_rel"]["f1"] for genre, score in result["by_genre"].items()}
    assert genres == {"news": 100, "vlog": 50}
    assert "F1 by genre" in cli("evaluate", test, parsed, "--breakdown").out


def test_any_given_link_is_labelled_however_far_or_backward(run):
    said = [*chat(80).utterances, Utterance("so row"), Utterance("but row")]
    given = Dialogue(said, [Link(0, 80, "Comment"), Link(81, 80), Link(3, 81)])
    [parsed] = mmddp.Parser.load(run.folder).parse([given])
    assert [(k.parent, k.child) for k in parsed.links] == [(0, 80), (81, 80), (3, 81)]
    assert {k.relation for k in parsed.links} <= set(LABELS.values())
    with pytest.raises(InputError, match="these dialogues have none"):
        mmddp.Parser.load(run.folder).parse([chat(3, [])])
