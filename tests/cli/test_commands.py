import json

import networkx as nx
import pytest

from mmddp import read
from mmddp.demo import run_demo
from tests.support import CORPUS, TINY, python, write_media

TEST = CORPUS / "test.jsonl"


def test_train_parse_evaluate(cli, tmp_path):
    settings = [*TINY, f"data.root={CORPUS}", "trainer.max_epochs=1", f"output={tmp_path}/run"]
    assert "Attach-to-previous" in cli("train", "draddp", *settings).out
    out = tmp_path / "out.json"
    assert cli("parse", TEST, "--model", tmp_path / "run", "--precision", 32, "-o", out).ok
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert json.loads(cli("evaluate", TEST, out, "--json").out) == metrics["test"]
    table = cli("evaluate", TEST, out, "--protocol", "shi").out
    assert "protocol shi" in table and "Question-answer_pair" in table


def test_evaluate_says_when_media_was_masked(cli, trained, tmp_path):
    cli("parse", TEST, "--model", trained.folder, "--mask", "audio", "-o", tmp_path / "a.json")
    assert (
        "25 utterances parsed with media masked" in cli("evaluate", TEST, tmp_path / "a.json").err
    )


def test_parse_prints_a_graph(cli):
    lines = cli("parse", TEST, "--model", "last", "--dialogue", "mower", "--first", 2).out
    assert lines.splitlines() == [
        "dialogue mower",
        "╭─ 0               Gardener: Where is the mower?",
        "╰▶ 1  ← 0 Comment  Student: Which mower do you mean?",
        "",
    ]


@pytest.mark.parametrize("command", [["parse", "--model", "last"], ["convert"]])
def test_a_recording_must_fit_its_transcript(cli, tmp_path, command):
    (tmp_path / "a.txt").write_text("[0:00] Ann: Hi\n[0:01] Bo: Yes?\n[0:09] Ann: Bye")
    arguments = [*command, tmp_path / "a.txt", "-o", tmp_path / "a.html", "--media"]
    result = cli(*arguments, write_media(tmp_path / "short.mp4", 4))
    assert "dialogue a, utterance 1:" in result.err and "ends at 4." in result.err
    assert not (tmp_path / "a.html").exists()
    assert cli(*arguments, write_media(tmp_path / "whole.mp4", 10), "--split-at", 5).ok


def test_stats(cli):
    result = json.loads(cli("stats", TEST, CORPUS / "dev.jsonl", "--json").out)
    assert [result[key] for key in ("dialogues", "utterances", "links")] == [8, 49, 41]
    assert result["files"][str(TEST)]["utterances"] == 25
    assert "Cyclic dialogues" in cli("stats", TEST).out


def test_the_demo_exports_every_format(tmp_path):
    run, graphs, files = run_demo(tmp_path, [*TINY, "init=null", "trainer.max_epochs=1"])
    assert run.metrics["modalities"] == ["text", "audio", "video"]
    assert [read(file) for file in files[:3]] == [graphs] * 3
    assert all(file.stat().st_size for file in files) and len(files) == 7
    assert sum(file.stat().st_size for file in CORPUS.iterdir()) < 3e6


def test_real_clips_and_a_real_recording(cli, data, trained, tmp_path):
    pattern = data / "meld/clips/dia{dialogue}_utt{utterance}.mp4"
    meld = [data / "meld/dev_sent_emo.csv", "--model", trained.folder, "--media", pattern]
    assert cli("parse", *meld).err.count("does not exist") == 2 * (1109 - 11)
    assert cli("parse", *meld, "--dialogue", 29, "--gates", "-o", tmp_path / "a.graphml").ok
    gates = [json.loads(g) for _, g in nx.read_graphml(tmp_path / "a.graphml").nodes(data="gates")]
    assert len(gates) == 11 and all(min(gate.values()) > 0 for gate in gates)

    ami = [
        data / "ami/dev.jsonl",
        "--dialogue",
        "ES2003a",
        "--first",
        18,
        "--model",
        trained.folder,
    ]
    ami += ["--media", data / "ami/ES2003a-first-30s.wav", "-o", tmp_path / "b.json"]
    assert "has no video stream" in cli("parse", *ami).err
    assert cli("parse", *ami, "--mask", "video").ok
    [parsed] = read(tmp_path / "b.json")
    assert [u.extra["masked"] for u in parsed.utterances] == [["video"]] * 18


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stats", "absent.json"], "absent.json: no such file"),
        (["stats", "."], "is a folder with no file"),
        (["convert", TEST, TEST], "is the input"),
        (["convert", TEST, TEST / "a.json"], "cannot be written"),
        (["convert", TEST, "a.json", "--dialogue", "mlik"], "Did you mean milk?"),
        (["parse", TEST, "--model", "absent"], "absent: no such folder"),
        (["parse", TEST, "--model", CORPUS], "holds no model.json"),
        (["parse", TEST, "--model", "last", "--mask", "smell"], "unknown modality"),
        (["parse", TEST, "--model", "last", "--decoder", "best"], "unknown decoder"),
        (["evaluate", TEST, CORPUS / "dev.jsonl"], "7 utterances in gold and 6"),
        (["evaluate", TEST, TEST, "--protocol", "she"], "Did you mean shi?"),
        (["train", "stak"], "Did you mean stac?"),
        (["train", "stac"], "mmddp fetch stac"),
        (["fetch", "draddp"], "unknown corpus"),
    ],
)
def test_errors(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments)
    assert not result.ok and message in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["stats", TEST],
        ["evaluate", TEST, TEST],
        ["parse", TEST, "--model", "last"],
        *(["convert", TEST, f"a.{kind}"] for kind in ("csv", "graphml", "dot", "svg")),
    ],
)
def test_light_commands_import_no_torch(tmp_path, arguments):
    result = python("-X", "importtime", "-m", "mmddp", *arguments, cwd=tmp_path)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "typer" in imported and "torch" not in imported
