import json

import pytest

import mmddp
from tests.support import CORPUS, chat


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mmddp.write([chat(size) for size in range(3, 13)], "gold.json")
    mmddp.write([chat(size, [(0, 1, "Result")]) for size in range(3, 13)], "poor.json")
    return tmp_path


def test_compare(cli, files):
    assert (
        "On Link, B is significantly worse than A."
        in cli("compare", "gold.json", "gold.json", "poor.json").out
    )
    same = json.loads(cli("compare", "gold.json", "poor.json", "poor.json", "--json").out)
    assert same["link"] == {"difference": 0, "low": 0, "high": 0, "p": 1}
    mmddp.write([chat(3)], "short.json")
    assert (
        "short.json against gold.json" in cli("compare", "gold.json", "poor.json", "short.json").err
    )


def test_evaluate_with_breakdowns(cli, files):
    assert "by link distance" not in cli("evaluate", "gold.json", "poor.json").out
    assert "by link distance" in cli("evaluate", "gold.json", "poor.json", "--breakdown").out
    result = cli("evaluate", "gold.json", "poor.json", "--json", "--report", "out")
    assert json.loads(result.out) == json.loads((files / "out/results.json").read_text())
    assert "| Comment → Result | 10 |" in (files / "out/report.md").read_text("utf-8")


def test_stats_with_plots(cli, files):
    assert "65 (86.7%)" in cli("stats", "gold.json", "poor.json", "--report", "out").out
    assert {path.stem for path in files.glob("out/plots/*.pdf")} == {
        "speakers", "lengths", "distances", "relations",
    }  # fmt: skip


def test_split_keeps_media_and_replaces_nothing(cli, files):
    assert cli("split", CORPUS / "train.jsonl", "--to", "parts", "--ratios", "60/20/20").ok
    parts = [d for path in files.glob("parts/*") for d in mmddp.read(path)]
    assert sorted(d.media for d in parts) == sorted(
        d.media for d in mmddp.read(CORPUS / "train.jsonl")
    )
    assert "already exists" in cli("split", "gold.json", "--to", "parts").err
    assert cli("split", "gold.json", "--to", "folds", "--folds", "5").ok
    assert [len(mmddp.read(path)) for path in sorted(files.glob("folds/fold-4/*"))] == [1, 2, 7]


def test_parse_and_convert_write_the_same_page_with_gold(cli, files):
    for output in ("parsed.html", "parsed.json"):
        assert cli("parse", "poor.json", "--model", "last", "-o", output).ok
    assert cli("convert", "parsed.json", "-o", "both.html", "--gold", "poor.json").ok
    assert cli("convert", "parsed.json", "alone.html").ok
    parsed, both, alone = (
        (files / f"{n}.html").read_text("utf-8") for n in ("parsed", "both", "alone")
    )
    assert parsed == both != alone
