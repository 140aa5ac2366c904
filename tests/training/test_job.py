import csv
import json
import shutil
from dataclasses import replace

import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file

from mmddp import InputError, Link, Parser, evaluate, load_config, read, train, write
from mmddp.training.module import ParserModule
from tests.support import CORPUS, chat, tiny_config


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(CORPUS, tmp_path / "corpus")


def run_in(folder, *overrides):
    return train(tiny_config(f"output={folder}", "trainer.max_epochs=1", *overrides))


def weights(run):
    return load_file(run.folder / "model/weights.safetensors")


def test_the_run_folder(trained):
    folder = trained.folder
    files = [path for path in folder.rglob("*") if path.is_file() and "logs" not in path.parts]
    assert (
        max(files, key=lambda path: (path.stat().st_mtime_ns, path.name == "metrics.json")).name
        == "metrics.json"
    )
    assert json.loads((folder / "metrics.json").read_text()) == trained.metrics
    assert load_config(folder / "config.yaml") == tiny_config(
        f"output={folder}", "trainer.max_epochs=2"
    )
    for split in ("dev", "test"):
        scores = evaluate(
            read(CORPUS / f"{split}.jsonl"), read(folder / f"predictions/{split}.jsonl")
        )
        assert trained.metrics[split] == scores
    assert trained.metrics["media"]["dev"]["audio"] == {"read": 24, "masked": 0, "shortened": 0}
    assert list(folder.glob("logs/tensorboard/events.*"))
    assert not list(folder.rglob("*.ckpt"))


def test_it_learns_and_keeps_the_best_epoch(tmp_path, monkeypatch):
    def wreck_the_last_epoch(module):
        if module.current_epoch == 7:
            module.network.relation_head[-1].weight.data.neg_()

    monkeypatch.setattr(ParserModule, "on_validation_start", wreck_the_last_epoch)
    monkeypatch.chdir(tmp_path)
    fast = ["optimizer.lr=1e-2", "optimizer.lora_lr=1e-2", "optimizer.batch_tokens=300"]
    run = train(tiny_config("modalities=text", "data.test=null", *fast))
    assert run.folder.parent.name == "lightning_logs"
    with next(run.folder.glob("logs/csv/*/metrics.csv")).open() as file:
        logged = [float(r["dev/link_rel_f1"]) for r in csv.DictReader(file) if r["dev/link_rel_f1"]]
    dev = run.metrics["dev"]
    assert dev["link_rel"]["f1"] == pytest.approx(max(logged)) and max(logged) > logged[-1]
    assert dev["link_rel"]["f1"] > dev["attach_to_previous"]["link_rel"]["f1"] + 10
    assert "test" not in run.metrics and not (run.folder / "predictions/test.jsonl").exists()


def test_the_seed_decides_the_result(trained, tmp_path):
    same, other = (run_in(tmp_path / f"{s}", "trainer.max_epochs=2", f"seed={s}") for s in (0, 1))
    torch.testing.assert_close(weights(same), weights(trained), atol=0, rtol=0)
    assert not torch.equal(weights(other)["pairs.root"], weights(trained)["pairs.root"])


def test_training_and_parsing_share_their_features(tmp_path):
    run = run_in(tmp_path / "run", f"data.store={tmp_path}/store")
    clips = sum(c["read"] for split in run.metrics["media"].values() for c in split.values())
    assert len(list(tmp_path.glob("store/*/*"))) == clips


def test_partial_untyped_annotation(tmp_path):
    for split, sizes in (("train", range(20, 30)), ("dev", [31])):
        meetings = [chat(n, [(c - 2, c) for c in range(2, n, 4)]) for n in sizes]
        write(meetings, tmp_path / f"{split}.json")
    overrides = ["optimizer.lr=1e-2", "optimizer.batch_tokens=200", "trainer.max_epochs=3"]
    run = run_in(tmp_path / "run", f"data.root={tmp_path}", "modalities=text", *overrides)
    assert run.metrics["dev"]["link"] == {"precision": None, "recall": 100, "f1": None}
    [parsed] = read(run.folder / "predictions/dev.jsonl")
    assert {(child - 2, child): None for child in range(2, 31)}.items() <= parsed.pairs().items()


def test_odd_graphs_and_own_labels_train(corpus, tmp_path):
    odd = [Link(0, 1, "Joke"), Link(1, 0, "Joke"), Link(2, 2, "Joke"), Link(1, 3, "C"), Link(3, 4)]
    write([replace(read(corpus / "train.jsonl")[0], links=odd)], corpus / "train.jsonl")
    run = run_in(tmp_path / "run", f"data.root={corpus}", "modalities=text", "system=moddp")
    assert Parser.load(run.folder).network.labels == ["Joke"]
    assert all(weight.isfinite().all() for weight in weights(run).values())


@pytest.mark.parametrize(
    "override",
    [
        "trainer.max_steps=1",
        "trainer.limit_val_batches=0",
        "trainer.fast_dev_run=true",
        "trainer.val_check_interval=0.5",
        "trainer.precision=bf16-mixed",
        "audio.tuning=lora",
        "trainer.enable_progress_bar=true",
    ],
)
def test_other_settings_end_with_a_scored_model(tmp_path, override):
    run = run_in(tmp_path, override, "trainer.limit_train_batches=2")
    assert run.metrics["dev"]["link"]["f1"] > 0


def test_bad_media_stops_the_job_before_anything_is_written(corpus, tmp_path):
    (corpus / "soup.webm").unlink()
    (corpus / "clock.webm").write_bytes(b"junk")
    with pytest.raises(InputError) as error:
        run_in(tmp_path / "run", f"data.root={corpus}")
    assert str(error.value).count("train dialogue soup") == 2 * 7
    assert str(error.value).count("test dialogue clock") == 2 * 6
    assert not (tmp_path / "run").exists()
    run = run_in(tmp_path / "run", f"data.root={corpus}", "data.mask_bad_media=true")
    assert run.metrics["media"]["test"]["video"]["masked"] == 6


def test_masking_cannot_hide_that_no_media_was_read(tmp_path):
    with pytest.raises(InputError, match="no audio could be read"):
        run_in(tmp_path, "data.media=/absent/{dialogue}.mp4", "data.mask_bad_media=true")


def test_a_folder_belongs_to_one_run(corpus, tmp_path):
    folder, settings = tmp_path / "run", [f"data.root={corpus}", "modalities=text"]
    first = run_in(folder, *settings)
    assert run_in(folder, *settings) == first
    with pytest.raises(InputError, match="holds another run, with seed=0 where this one has 1"):
        run_in(folder, *settings, "seed=1")
    with pytest.raises(InputError, match="is not empty"):
        run_in(corpus, *settings)
    (folder / "metrics.json").unlink()
    with FileLock(folder / ".lock"), pytest.raises(InputError, match="a running job"):
        run_in(folder, *settings)
    write(read(corpus / "dev.jsonl")[:2], corpus / "dev.jsonl")
    with pytest.raises(InputError, match="different data"):
        run_in(folder, *settings)


def test_a_diverged_run_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"optimizer\.lr"):
        run_in(tmp_path, "modalities=text", "optimizer.lr=1e30", "optimizer.batch_tokens=100")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("trainer.max_epoch=1", "Did you mean trainer.max_epochs"),
        ("trainer.max_epochs=many", "trainer.max_epochs is 'many'"),
        ("trainer.max_epochs=-1", "has no end"),
        ("trainer.precision=8", "unknown precision '8'"),
        ("trainer.accelerator=abacus", "abacus"),
    ],
)
def test_bad_trainer_settings(tmp_path, override, message):
    with pytest.raises(InputError, match=message):
        run_in(tmp_path, override)
