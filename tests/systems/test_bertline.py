import json
from dataclasses import replace

import pytest
import torch

import mmddp
from mmddp import Utterance
from mmddp.systems.bertline import Network
from tests.support import chat, examples_for, tiny_config, total_loss


@pytest.fixture
def network():
    torch.manual_seed(0)
    config = tiny_config("system=bertline", "modalities=text", "text.tuning=full")
    return Network(config.model_part(), ["Comment", "Result"], ()).eval()


def scores(network, dialogue):
    return network(examples_for(network, [dialogue]).batch([0]))


def test_a_pair_is_scored_from_its_own_two_texts_alone(network):
    plain = chat(12)
    said = list(plain.utterances)
    said[1] = Utterance("something longer, which pads the other pairs", "B")
    before, after = (scores(network, d).odds[0] for d in (plain, replace(plain, utterances=said)))
    changed = {tuple(pair) for pair in ((before - after).abs() > 1e-4).nonzero().tolist()}
    assert changed == {(1, 0), *((child, 1) for child in range(2, 12))}
    assert before[10, 0] > -100 > before[11, 0]  # only within distance 10


@pytest.mark.parametrize("hidden", [0, 16])
def test_only_a_hidden_layer_lets_the_effect_of_distance_depend_on_the_text(hidden):
    torch.manual_seed(0)
    config = tiny_config("system=bertline", "modalities=text", f"bertline.hidden={hidden}")
    network = Network(config.model_part(), ["Comment"], ()).eval()
    gaps = []
    for text in ("yes", "something else altogether"):
        odds = scores(network, replace(chat(4), utterances=[Utterance(text, "A")] * 4)).odds[0]
        gaps.append((odds[3, 2] - odds[3, 1]).item())
    assert (abs(gaps[0] - gaps[1]) > 1e-5) == bool(hidden)


def test_a_model_saved_before_the_hidden_layer_parses_as_it_did(tmp_path):
    settings = ["modalities=text", "bertline.hidden=0", "trainer.max_epochs=1"]
    run = mmddp.train(tiny_config("system=bertline", *settings, f"output={tmp_path}"))
    parsed = mmddp.Parser.load(run.folder).parse([chat(4)])
    stored = json.loads((file := run.folder / "model/model.json").read_text())
    del stored["config"]["bertline"]
    file.write_text(json.dumps(stored))
    assert mmddp.Parser.load(run.folder).parse([chat(4)]) == parsed


def test_two_long_lines_share_the_encoder(network):
    ids, sides = network.tokenizer.pair(torch.full([500], 7), torch.full([500], 8))
    assert len(ids) <= 128 and (ids == 7).sum() == (ids == 8).sum() > 50
    assert (sides[ids == 7] == 0).all() and (sides[ids == 8] == 1).all()


def test_a_batch_without_pairs_still_gives_every_weight_a_gradient(network):
    total_loss(network, examples_for(network, [chat(1)]).batch([0])).backward()
    assert all(weight.grad is not None for weight in network.parameters())


def test_it_learns_several_parents_and_their_relations(tmp_path):
    links = [(0, 1, "Comment"), (0, 3, "Result"), (1, 2, "Comment"), (2, 3, "Comment")]
    for split, speakers in [("train", "ABC"), ("dev", "XYZ")]:
        said = [replace(u, text=f"{split} {u.text}") for u in chat(4, [], speakers).utterances]
        mmddp.write([replace(chat(4, links), utterances=said)] * 40, tmp_path / f"{split}.jsonl")
    settings = [f"data.root={tmp_path}", "modalities=text", f"output={tmp_path / 'run'}"]
    run = mmddp.train(tiny_config("system=bertline", *settings, "optimizer.lr=0.02"))
    [parsed] = mmddp.Parser.load(run.folder).parse([chat(4)])
    assert parsed.pairs() == chat(4, links).pairs()
