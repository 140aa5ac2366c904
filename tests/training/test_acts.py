from dataclasses import replace

import pytest

import mmddp
from mmddp import InputError, Utterance
from tests.support import chat, tiny_config

ACTS = {"who is it": "Ask", "yes yes": "Answer", "well": None}


def talk(number):
    texts = [list(ACTS)[(number >> place) % 3] for place in range(6)]
    said = [Utterance(text, "AB"[i % 2], extra={"act": ACTS[text]}) for i, text in enumerate(texts)]
    return replace(chat(6), utterances=said)


def test_the_head_learns_acts_and_leaves_the_labelled_ones_alone(tmp_path, cli):
    mmddp.write([*map(talk, range(60))] * 3, tmp_path / "train.jsonl")
    mmddp.write(map(talk, range(60, 64)), dev := tmp_path / "dev.jsonl")
    settings = [f"data.root={tmp_path}", "modalities=text", f"output={tmp_path / 'run'}"]
    speed = ["optimizer.lr=0.01", "optimizer.batch_tokens=100", "trainer.max_epochs=1"]
    run = mmddp.train(tiny_config("acts=true", *settings, *speed))
    assert run.metrics["dev"]["act_accuracy"] == 100
    [parsed] = mmddp.Parser.load(run.folder).parse([talk(61)])
    assert [u.extra["act"] for u in parsed.utterances] == [ACTS[u.text] for u in parsed.utterances]
    assert {u.extra["predicted_act"] for u in parsed.utterances} == {"Ask", "Answer"}
    assert "Dialogue acts" in cli("evaluate", dev, run.folder / "predictions/dev.jsonl").out
    # A parser without the head gets no credit for gold's acts, nor for an earlier parser's.
    assert (
        mmddp.evaluate([talk(61)], mmddp.Parser.load("last").parse([parsed]))["act_accuracy"]
        is None
    )


def test_accuracy_counts_only_labelled_utterances():
    gold = [talk(5)]  # well, well, yes, who, who, who
    said = [replace(u, extra={"predicted_act": "ASK"}) for u in gold[0].utterances]
    assert mmddp.evaluate(gold, [replace(gold[0], utterances=said)])["act_accuracy"] == 75


def test_acts_need_labels(tmp_path):
    with pytest.raises(InputError, match=r'no utterance in data\.train has an "act"'):
        mmddp.train(tiny_config("acts=true", f"output={tmp_path / 'run'}"))
