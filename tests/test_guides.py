"""Every command in docs/guides, as it is written there. Training is cut short, on tiny encoders."""

import json
import re
import shlex
from pathlib import Path

import networkx as nx
import pytest

import mmddp
from tests.support import ROOT, TINY, write_media

BRIEF = [*TINY, "trainer.max_epochs=1", "trainer.limit_train_batches=2"]


def blocks(guide, language):
    text = (ROOT / f"docs/guides/{guide}.md").read_text()
    return [
        line.strip()
        for b in re.findall(f"```{language}\n(.*?)\n *```", text, re.S)
        for line in b.splitlines()
    ]


@pytest.fixture
def follow(cli, tmp_path, monkeypatch):
    """Run a guide's commands in order, each with any arguments that are given under its name."""
    monkeypatch.chdir(tmp_path)

    def run(guide, **added):
        printed = {}
        for program, command, *arguments in map(shlex.split, blocks(guide, "sh")):
            result = cli(command, *arguments, *added.get(command, ()))
            assert program == "mmddp" and result.ok, result.err
            printed[command] = result.out
        return printed

    return run


def test_train_a_baseline(follow, data, serve):
    printed = follow("baseline", fetch=["--mirror", serve(data / "stac")], train=BRIEF)
    assert json.loads(Path("runs/baseline/metrics.json").read_text())["system"] == "moddp"
    assert "shi" in printed["compare"] and Path("errors.html").is_file()


def test_run_an_ablation(follow):
    header, *rows = blocks("ablation", "csv")
    Path("videos").mkdir()
    lines = [header]
    for episode in range(10):
        write_media(Path(f"videos/e{episode}.mp4"), shade=episode)
        lines += [
            row.replace("e1", f"e{episode}").replace("door", f"door {episode}") for row in rows
        ]
    Path("corpus.csv").write_text("\n".join(lines))
    follow("ablation", ablate=[*BRIEF, "--seeds", 1, "--modalities", "text,text+audio+video"])
    assert [len(mmddp.read(f"splits/{part}.jsonl")) for part in ("train", "dev", "test")] == [
        8,
        1,
        1,
    ]
    assert "text+audio+video" in Path("runs/ablation/report.html").read_text()


def test_parse_and_export_your_own_data(follow, cli, data):
    lines = ["<v Ann>Is the door locked?", "<v Bo>Yes, it is.", "<v Ann>Thanks."]
    cues = [f"00:0{i}.000 --> 00:0{i}.900\n{line}" for i, line in enumerate(lines)]
    Path("meeting.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    write_media(Path("meeting.mp4"))
    for name in ("meeting-corrected.jsonl", "colleague.jsonl"):  # as the viewer's Save would
        cli("parse", "meeting.vtt", "--model", "last", "-o", name)
    assert "kappa" in follow("own-data")["agree"].lower()
    assert "Question-answer_pair" in Path("meeting.html").read_text()
    assert mmddp.read("meeting.csv") == mmddp.read("meeting-corrected.jsonl")
    assert len(nx.read_graphml("meeting.graphml").edges) == 2
