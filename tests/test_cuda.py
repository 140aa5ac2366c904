"""What only a GPU can show."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import mmddp
from mmddp.parser.base import ParseOptions
from tests.support import CORPUS, tiny_config
from tests.systems.backbones import MODALITIES, save_backbone
from tests.training.test_resuming import Crash, crash_in_epoch

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

NETWORKS = {
    "default": [],
    "tuned": ["text.tuning=full", "audio.tuning=lora", "video.tuning=full"],
    "none": ["modalities=none"],
    "moddp": ["system=moddp"],
    "bertline": ["system=bertline", "modalities=text"],
    "rltst": ["system=rltst", "modalities=text"],
    **{kind: ["system=llamipa", f"modalities={MODALITIES[kind]}"] for kind in MODALITIES},
}


def config_for(network, folder, *overrides):
    settings = [*NETWORKS[network], "trainer.accelerator=cuda", "trainer.devices=1"]
    if network in MODALITIES:
        settings.append(f"text.encoder={save_backbone(network, folder / 'backbone')}")
    if network == "rltst":
        said = [mmddp.Utterance("hello", "ann"), mmddp.Utterance("ann hello", "bob")]
        mmddp.write([mmddp.Dialogue(said)], folder / "named.json")
        settings.append(f"data.auxiliary={folder / 'named.json'}")
    return tiny_config(*settings, "trainer.max_epochs=2", f"output={folder / 'run'}", *overrides)


def link_scores(parser, dialogues):
    _, windows = parser.scores(dialogues, ParseOptions())
    return np.concatenate([windows[number].score for number in sorted(windows)])


@pytest.mark.parametrize("precision", ["auto", "16-mixed"])
@pytest.mark.parametrize("network", NETWORKS)
def test_a_model_trained_on_a_gpu_scores_the_same_on_a_cpu(network, precision, tmp_path):
    run = mmddp.train(config_for(network, tmp_path, f"trainer.precision={precision}"))
    dev = mmddp.read(run.folder / "predictions/dev.jsonl")
    parser = mmddp.Parser.load(run.folder, precision=precision)
    assert parser.device.type == "cuda" and parser.dtype != torch.float32
    assert [d.pairs() for d in parser.parse(dev)] == [d.pairs() for d in dev]
    exact = (mmddp.Parser.load(run.folder, device=d, precision="32") for d in ("cuda", "cpu"))
    np.testing.assert_allclose(*(link_scores(one, dev) for one in exact), atol=0.01)


@pytest.mark.parametrize("precision", ["auto", "16-mixed", "32"])
def test_each_precision_learns(precision, tmp_path):
    settings = [f"trainer.precision={precision}", "trainer.max_epochs=8", "optimizer.lr=0.01"]
    run = mmddp.train(config_for("default", tmp_path, *settings, "optimizer.batch_tokens=300"))
    train = mmddp.read(CORPUS / "train.jsonl")
    ours, baseline = (
        mmddp.evaluate(train, mmddp.Parser.load(model).parse(train))["link_rel"]["f1"]
        for model in (run.folder, "last")
    )
    assert ours > baseline + 10


def test_a_deterministic_run_resumes_bit_for_bit(tmp_path, monkeypatch, request):
    request.addfinalizer(lambda: torch.use_deterministic_algorithms(False))
    settings = [
        "trainer.deterministic=true",
        "trainer.precision=auto",
        "optimizer.batch_tokens=300",
    ]
    whole, broken = (config_for("default", tmp_path / name, *settings) for name in "ab")
    with monkeypatch.context() as patch, pytest.raises(Crash):
        crash_in_epoch(patch, 1)
        mmddp.train(broken)
    runs = mmddp.train(whole), mmddp.train(broken)
    weights = [load_file(run.folder / "model/weights.safetensors") for run in runs]
    torch.testing.assert_close(*weights, atol=0, rtol=0)
