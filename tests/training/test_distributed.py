"""Several processes on the CPU, over gloo on loopback."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from mmddp import Parser, read
from mmddp.features.store import was_shortened
from tests.support import CORPUS, TINY, python
from tests.training.rank_probe import probe

TORCHRUN = ["-m", "torch.distributed.run", "--nproc-per-node=2"]
TORCHRUN += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
TRAIN = CORPUS / "train.jsonl"


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    """What one process found, then what each of two found."""
    one, two = tmp_path_factory.mktemp("one"), tmp_path_factory.mktemp("two")
    probe(one, [])
    result = python(*TORCHRUN, "-m", "tests.training.rank_probe", two, "trainer.devices=2")
    assert result.returncode == 0, result.stderr
    return [torch.load(path) for path in (one / "0.pt", two / "0.pt", two / "1.pt")]


def test_two_ranks_give_the_gradients_of_the_combined_batch(probes):
    one, *two = (result["gradients"] for result in probes)
    assert any(g.abs().max() > 1e-4 for name, g in one.items() if "encoders.audio" in name)
    for gradients in two:
        torch.testing.assert_close(gradients, one, atol=1e-5, rtol=1e-3)


def test_dev_scores_are_identical(probes):
    one, first, second = probes
    assert one["dev_batches"] % 2 == 1 and first["dev_batches"] > 1  # so one batch is repeated
    assert one["dev"] == first["dev"] == second["dev"]
    assert one["dev"]["link"]["f1"] > 0


def test_each_dialogue_is_predicted_once_and_in_order(probes):
    one, first, second = (result["graphs"] for result in probes)
    assert one == first == second
    assert [name for name, _ in first] == [dialogue.id for dialogue in read(TRAIN)[1:]]


def test_the_train_command_on_two_processes(tmp_path):
    settings = [f"data.root={CORPUS}", f"data.store={tmp_path}/store", f"output={tmp_path}/run"]
    settings += ["trainer.devices=2", "trainer.max_epochs=2"]
    result = python("-m", "mmddp", "train", "draddp", *TINY, *settings)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("test (protocol links)") == result.stderr.count("Epoch 2") == 1
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert metrics["media"]["train"]["video"]["read"] == sum(len(d.utterances) for d in read(TRAIN))


@pytest.mark.parametrize("launcher", [TORCHRUN, []], ids=["torchrun", "independent"])
def test_two_processes_fill_one_store(trained, tmp_path, launcher):
    command = ["-m", "mmddp", "parse", TRAIN, "--model", trained.folder, "--precision", 32]
    command += ["--device", "cpu", "--store", tmp_path / "store", "-o"]
    outputs = [tmp_path / f"{job}.json" for job in range(1 if launcher else 2)]
    with ThreadPoolExecutor() as pool:
        for result in pool.map(lambda output: python(*launcher, *command, output), outputs):
            assert result.returncode == 0, result.stderr
    expected = Parser.load(trained.folder, precision="32", device="cpu").parse(read(TRAIN))
    for output in outputs:
        assert [d.pairs() for d in read(output)] == [d.pairs() for d in expected]
    entries = list(tmp_path.glob("store/*/*"))
    assert len(entries) == 2 * sum(len(dialogue.utterances) for dialogue in expected)
    assert None not in map(was_shortened, entries)
