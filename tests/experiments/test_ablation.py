import csv
import json
import shutil

import pytest

import mmddp
from mmddp import InputError
from mmddp.model.clips import ClipEncoder
from mmddp.model.network import Network
from tests.support import CORPUS, TINY, python

QUICK = [*TINY, f"data.root={CORPUS}", "trainer.max_epochs=1", "trainer.limit_train_batches=2"]


@pytest.fixture(scope="module")
def ablation(tmp_path_factory):
    folder, extracted = tmp_path_factory.mktemp("ablation"), []
    overrides = [*QUICK, f"output={folder}/out", f"data.store={folder}/store"]
    extract = ClipEncoder.extract
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ClipEncoder, "extract", lambda *a: extracted.append(1) or extract(*a))
        return mmddp.ablate("draddp", overrides, seeds=1), overrides, len(extracted)


def test_every_subset_is_trained_and_each_clip_encoded_once(ablation):
    (folder, results), _, extracted = ablation
    assert len(results["rows"]) == 8 and not results["failures"]
    for row in results["rows"]:
        metrics = json.loads((folder / row["folders"][0] / "metrics.json").read_text())
        assert metrics["modalities"] == row["modalities"]
        assert row["link_rel"]["runs"] == [pytest.approx(metrics["test"]["link_rel"]["f1"])]
        assert row["against"] == (None if row["name"] == "text" else "text")
        assert list(row["shuffled"])[: len(row["modalities"])] == row["modalities"]
    assert "audio+video" in results["rows"][-1]["shuffled"]
    assert extracted == 2 * sum(
        len(d.utterances) for f in CORPUS.glob("*.jsonl") for d in mmddp.read(f)
    )


def test_the_files_hold_the_results(ablation):
    (folder, results), *_ = ablation
    assert json.loads((folder / "results.json").read_text("utf-8")) == results
    with (folder / "tables/scores.csv").open(encoding="utf-8-sig") as file:
        table = {row["System"]: row for row in csv.DictReader(file)}
    for row in results["rows"]:
        assert float(table[row["name"]]["Link mean"]) == row["link"]["mean"]
        for name in ("report.html", "report.md", "tables/scores.tex"):
            assert f"{row['link']['mean']:.2f}" in (folder / name).read_text("utf-8")
    assert (folder / "plots/confusion_text+audio.pdf").read_bytes().startswith(b"%PDF")


def test_finished_runs_load_no_model(ablation, monkeypatch):
    (_, results), overrides, _ = ablation
    monkeypatch.setattr(Network, "__init__", None)
    again = mmddp.ablate("draddp", overrides, seeds=1, modalities=["text", "text+video"]).results
    assert again["rows"] == [results["rows"][1], results["rows"][5]]


def test_the_model_without_modalities_reads_no_text(ablation):
    parser = mmddp.Parser.load(ablation[0].folder / "runs/none/seed-0")
    gold = mmddp.read(CORPUS / "test.jsonl")
    assert parser.parse(gold, shuffle=["text"]) == parser.parse(gold)


def test_a_failed_run_leaves_the_others(cli, tmp_path):
    result = cli(
        "ablate", "draddp", *QUICK, f"output={tmp_path}", "video.encoder=./gone", "data.test=null",
        "--modalities", "video,none", "--seeds", "4,7", "--vary", "audio.layers=[1],[1,2]",
    )  # fmt: skip
    assert not result.ok and "4 of the runs failed" in result.err
    assert "video,audio.layers=[1], seed 7 failed and is left out" in result.out
    results = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert results["split"] == "dev"
    assert [(row["name"], row["seeds"]) for row in results["rows"]] == [
        ("none,audio.layers=[1]", [4, 7]),
        ("none,audio.layers=[1,2]", [4, 7]),
    ]


def test_runs_scored_on_different_dialogues_are_refused(tmp_path):
    shutil.copy(CORPUS / "dev.jsonl", tmp_path / "other.jsonl")
    vary = {"data.test": ["test.jsonl", tmp_path / "other.jsonl"]}
    with pytest.raises(InputError, match="other dialogues"):
        mmddp.ablate("draddp", [*QUICK, f"output={tmp_path}/out"], vary=vary)
    assert not (tmp_path / "out").exists()


def test_two_processes_share_each_run(tmp_path):
    arguments = [*QUICK, f"output={tmp_path}", "trainer.devices=2", "--modalities", "text,audio"]
    (tmp_path / "run.py").write_text("from mmddp.cli import main\nmain()")
    result = python(tmp_path / "run.py", "ablate", "draddp", *arguments, "--seeds", "1")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("The report is") == 1
    rows = json.loads((tmp_path / "results.json").read_text("utf-8"))["rows"]
    assert [list(row["shuffled"]) for row in rows] == [["text"], ["audio"]]
