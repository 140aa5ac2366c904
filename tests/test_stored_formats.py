"""Folders that a release wrote must open in every later one. Never regenerate these fixtures."""

import json
import shutil

import pytest

import mmddp
from tests.support import ROOT

FIXTURES = sorted((ROOT / "tests/fixtures").glob("format-*"))


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
@pytest.mark.parametrize("model", ["run", "run/model"])
def test_the_model_still_gives_its_predictions(fixture, model):
    parser = mmddp.Parser.load(fixture / model, precision="32", device="cpu")
    [parsed] = parser.parse(mmddp.read(fixture / "data/test.jsonl"))
    [stored] = mmddp.read(fixture / "run/predictions/test.jsonl")
    assert parsed.pairs() == stored.pairs()
    scores = [[link.score for link in dialogue.links] for dialogue in (parsed, stored)]
    assert scores[0] == pytest.approx(scores[1], abs=2e-3)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_the_run_is_still_recognised_as_finished(fixture, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(fixture, tmp_path / "copy"))
    stored = json.loads((fixture / "run/metrics.json").read_text())
    assert mmddp.train("run/config.yaml").metrics == stored


def test_a_run_keeps_the_folder_name_by_which_it_is_found_again(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES[2], tmp_path / "copy"))
    shutil.move("run", "lightning_logs/draddp-b1d86bf5")
    run = mmddp.train("lightning_logs/draddp-b1d86bf5/config.yaml", ["output=null"])
    assert run.folder.name == "draddp-b1d86bf5"


def test_a_setting_newer_than_a_run_still_makes_another_run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES[0], tmp_path / "copy"))
    with pytest.raises(mmddp.InputError, match=r"holds another run, with pairs\.likeness_noise"):
        mmddp.train("run/config.yaml", ["pairs.likeness_noise=2"])
