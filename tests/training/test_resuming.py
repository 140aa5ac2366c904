import signal
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from mmddp import InputError, train
from mmddp.config import stored
from mmddp.features.store import file_digest
from mmddp.training import folder, job
from mmddp.training.module import ParserModule
from tests.support import CORPUS, TINY, random_network, save_network, tiny_config

SETTINGS = ["trainer.max_epochs=3", "optimizer.batch_tokens=300", "optimizer.lr=1e-2"]


class Crash(Exception):
    pass


def crash(*_):
    raise Crash


def crash_in_epoch(monkeypatch, epoch):
    def hook(module, outputs, batch, index):
        if (module.current_epoch, index) == (epoch, 2):
            raise Crash

    monkeypatch.setattr(ParserModule, "on_train_batch_end", hook)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(tiny_config(*SETTINGS, f"output={tmp_path_factory.mktemp('unbroken')}"))


@pytest.mark.parametrize("moment", [0, 1, 2, "predicting"])
def test_a_resumed_run_ends_as_an_unbroken_one(unbroken, tmp_path, monkeypatch, moment):
    config = tiny_config(*SETTINGS, f"output={tmp_path}")
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(job, "evaluate", crash)
        crash_in_epoch(patch, moment)
        train(config)
    assert not (tmp_path / "metrics.json").exists()

    epochs = set()
    monkeypatch.setattr(
        ParserModule, "on_train_batch_end", lambda m, *_: epochs.add(m.current_epoch)
    )
    resumed = train(config)
    assert epochs == set(range(3 if moment == "predicting" else moment, 3))
    assert resumed.metrics | {"seconds": 0} == unbroken.metrics | {"seconds": 0}
    weights = [load_file(run.folder / "model/weights.safetensors") for run in (resumed, unbroken)]
    torch.testing.assert_close(*weights, atol=0, rtol=0)


def test_a_run_begun_from_the_first_included_parser_resumes(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    save_network(random_network("modalities=text", "pairs.layers=0"), first)
    save_network(random_network("modalities=text"), second)
    monkeypatch.setattr(stored, "DEFAULT", first)
    whole, broken = (
        tiny_config(*SETTINGS, "init=default", "modalities=text", f"output={tmp_path / name}")
        for name in ("whole", "broken")
    )
    unbroken = train(whole)
    with monkeypatch.context() as patch, pytest.raises(Crash):
        crash_in_epoch(patch, 1)
        train(broken)

    monkeypatch.setattr(stored, "DEFAULT", second)
    with pytest.raises(InputError, match="different data in its files or its init"):
        train(broken)
    monkeypatch.setattr(folder, "_FIRST_DEFAULT", file_digest(first / stored.WEIGHTS))
    assert train(whole) == unbroken
    resumed = train(tmp_path / "broken/config.yaml")
    weights = [load_file(run.folder / "model/weights.safetensors") for run in (resumed, unbroken)]
    torch.testing.assert_close(*weights, atol=0, rtol=0)


def test_a_checkpoint_runs_no_code(tmp_path, monkeypatch):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    config = tiny_config(*SETTINGS, f"output={tmp_path}/run")
    crash_in_epoch(monkeypatch, 0)
    with pytest.raises(Crash):
        train(config)
    torch.save(Payload(), tmp_path / "run/resume.ckpt")
    with pytest.raises(InputError, match=r"resume\.ckpt: is damaged"):
        train(config)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["term", "ctrl-c"])
def test_a_signal_is_not_success(tmp_path, stop):
    command = [sys.executable, "-m", "mmddp", "train", "draddp", *TINY, f"data.root={CORPUS}"]
    command += ["modalities=text", "trainer.max_epochs=500", f"output={tmp_path}"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # background jobs ignore it
    ) as process:
        next(line for line in process.stderr if line.startswith("Epoch 2"))
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode > 0
    assert (tmp_path / "resume.ckpt").exists() and not (tmp_path / "metrics.json").exists()
