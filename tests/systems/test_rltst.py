import pytest
import torch

import mmddp
from mmddp import Dialogue, InputError, Utterance
from mmddp.systems.rltst import Network, addressed
from tests.support import chat, examples_for, tiny_config

NAMING = Dialogue(
    [
        Utterance("my disk is full", "ann"),
        Utterance("mine too", "bob"),
        Utterance("it really is, says ann", "ann"),
        Utterance("Ann try df", "cat"),
        Utterance("thanks cat and bob", "ann"),
        Utterance("ask dan", "bob"),
        Utterance("hello", "dan"),
    ]
)
SETTINGS = ["system=rltst", "modalities=text"]


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network(tiny_config(*SETTINGS).model_part(), ["Comment"], ()).eval()
    network.learn_also_from([NAMING])
    return network


def test_only_one_earlier_other_speaker_makes_an_addressee():
    [sample] = addressed(NAMING, 6)
    assert [u.text for u in sample.utterances[2:]] == ["it really is, says ann", " try df"]
    assert set(sample.pairs()) == {(0, 3), (2, 3)}


def test_each_task_trains_the_shared_layers_and_only_its_own_private_one(network, monkeypatch):
    monkeypatch.setattr(torch, "bernoulli", torch.ones_like)
    loss = network.loss(examples_for(network, [chat(4)]).batch([0]))
    parts = {"shared": network.pairs.layers, **network.private, "policy": network.policy}

    def reached(term):
        network.zero_grad()
        loss[term].total.backward(retain_graph=True)
        return {
            n for n, part in parts.items() if any(p.grad is not None for p in part.parameters())
        }

    assert reached("link") == {"shared", "parsing"}
    assert reached("addressee") == {"shared", "addressee"}
    assert reached("policy") == {"policy"}


@pytest.mark.parametrize("agreement", [1, -1])
def test_the_policy_comes_to_keep_only_samples_that_help_parsing(network, agreement):
    batch = examples_for(network, [chat(4)]).batch([0])
    optimizer = torch.optim.Adam(network.policy.parameters(), 0.1)
    kept = []
    for _ in range(40):
        gradients = iter(torch.tensor([[1.0], [agreement], [agreement]]))
        network._shared_gradient = lambda _, gradients=gradients: next(gradients)
        loss = network.loss(batch)
        optimizer.zero_grad()
        loss["policy"].total.backward()
        optimizer.step()
        kept.append(loss["addressee"].total.item())
    errors, _ = network._addressee_errors(network._samples.batch([0]))
    share = sum(kept[20:]) / (40 * errors.item())
    assert share > 0.75 if agreement > 0 else share < 0.25


def test_a_run_needs_its_addressees_to_train_but_not_to_parse(tmp_path):
    others = tmp_path / "others.jsonl"
    settings = [*SETTINGS, f"data.auxiliary={others}", "trainer.max_epochs=1"]
    config = tiny_config(*settings, f"output={tmp_path / 'run'}")
    mmddp.write([chat(3)], others)
    with pytest.raises(InputError, match="no addressees to learn"):
        mmddp.train(config)
    mmddp.write([NAMING], others)
    run = mmddp.train(config)
    others.unlink()
    stored = mmddp.read(run.folder / "predictions/dev.jsonl")
    parsed = mmddp.Parser.load(run.folder, precision="32").parse(stored)
    assert [d.pairs() for d in parsed] == [d.pairs() for d in stored]
    with pytest.raises(InputError, match=r"data\.auxiliary: .*fetch molweni"):
        mmddp.train(tiny_config(*SETTINGS))
