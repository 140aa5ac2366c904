from dataclasses import replace
from random import Random

import pytest

import mmddp
from mmddp import Dialogue, InputError, Link, Utterance


def quiz(seed, relations=("Question-answer_pair", "Comment")):
    """Questions, each answered after one or two asides, so that only the words give the links."""
    random, said, links = Random(seed), [], []
    for _ in range(3):
        question = len(said)
        said.append(f"where is number {random.randrange(999)} ?")
        for _ in range(random.randint(1, 2)):
            links.append(Link(len(said) - 1, len(said), relations[-1]))
            said.append("ha")
        links.append(Link(question, len(said), relations[0]))
        said.append("over there")
    return Dialogue([Utterance(text, random.choice("ABC")) for text in said], links)


def train(folder, *overrides, make=quiz):
    for split, seeds in {"train": range(60), "dev": range(60, 70)}.items():
        mmddp.write([make(seed) for seed in seeds], folder / f"{split}.jsonl")
    places = [f"data.root={folder}", f"output={folder / 'run'}"]
    return mmddp.train("draddp", ["system=local", "modalities=text", *places, *overrides])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("local"))


def test_it_learns_links_and_labels_from_words(run):
    dev = run.metrics["dev"]
    assert dev["link_rel"]["f1"] > 90 > dev["attach_to_previous"]["link"]["f1"]


def test_the_saved_model_parses_as_the_run_did(run, tmp_path):
    mmddp.Parser.load(run.folder).save(tmp_path / "copy")
    graphs = mmddp.Parser.load(tmp_path / "copy").parse(map(quiz, range(60, 70)))
    expected = mmddp.read(run.folder / "predictions/dev.jsonl")
    assert [graph.links for graph in graphs] == [graph.links for graph in expected]


@pytest.mark.parametrize("decoder", ["greedy", "mst", "dag", "ilp"])
def test_any_decoder_on_a_dialogue_of_several_windows(run, decoder):
    long = Dialogue([u for seed in range(12) for u in quiz(seed).utterances] + [Utterance("")])
    [graph, empty] = mmddp.Parser.load(run.folder).parse([long, Dialogue([])], decoder=decoder)
    answers = {i for i, u in enumerate(long.utterances) if u.text == "over there"}
    assert answers <= {link.child for link in graph.links} and not empty.links


@pytest.mark.parametrize("relations", [("Comment",), (None,)])
def test_one_label_or_none(tmp_path, relations):
    run = train(tmp_path, make=lambda seed: replace(quiz(seed, relations), partial=False))
    graphs = mmddp.read(run.folder / "predictions/dev.jsonl")
    assert {link.relation for graph in graphs for link in graph.links} == set(relations)


def test_an_ablation_shows_that_it_reads_the_text(run, tmp_path):
    places = [f"data.root={run.folder.parent}", f"output={tmp_path}"]
    settings = ["system=local", "modalities=text", *places]
    ablation = mmddp.ablate("draddp", settings, modalities=["none", "text"], seeds=1)
    assert not ablation.results["failures"]
    blind = mmddp.read(tmp_path / "runs/none/seed-0/predictions/dev.jsonl")
    gold = mmddp.read(run.folder.parent / "dev.jsonl")
    assert mmddp.evaluate(gold, blind)["link"]["f1"] < 80


def test_what_it_cannot_do_is_refused(run, tmp_path):
    with pytest.raises(InputError, match="system=local reads only text"):
        mmddp.load_config("draddp", ["system=local"])
    with pytest.raises(InputError, match="cannot start from a model"):
        mmddp.load_config("stac", ["system=local", "init=default"])
    with pytest.raises(InputError, match="is of system=local"):
        mmddp.load_config("stac", [f"init={run.folder}"])
