import json
import shutil
from dataclasses import replace

import huggingface_hub
import pytest
import torch
from hypothesis import given, settings

from mmddp import Dialogue, InputError, Parser, read, stats
from tests.support import CORPUS, chat, dialogues, examples_for, random_network, save_network

TEST = read(CORPUS / "test.jsonl")


@pytest.fixture(scope="module")
def text_parser(tmp_path_factory):
    return save_network(random_network("modalities=text"), tmp_path_factory.mktemp("text"))


@pytest.fixture(scope="module")
def parser(trained):
    return Parser.load(trained.folder, precision="32", device="cpu")


@pytest.mark.parametrize("tuning", ["frozen", "lora", "full"])
def test_a_saved_and_reloaded_model_gives_the_same_scores(tmp_path, tuning):
    network = random_network(*(f"{m}.tuning={tuning}" for m in ("text", "audio", "video"))).eval()
    loaded = save_network(network, tmp_path / "a")
    loaded.save(tmp_path / "b")
    again = Parser.load(tmp_path / "b", precision="32", device="cpu")
    before, after = (n(examples_for(n, TEST[:1]).batch([0])) for n in (network, again.network))
    torch.testing.assert_close(after, before, atol=1e-4, rtol=1e-4)
    assert again.parse(TEST[:1]) == loaded.parse(TEST[:1])


@pytest.mark.parametrize("decoder", ["greedy", "mst"])
def test_a_158_unit_dialogue_loses_no_unit(text_parser, decoder):
    dialogue = chat(158, speakers="AABC")
    [parsed] = text_parser.parse([dialogue], decoder=decoder, candidates=99)
    assert [u.text for u in parsed.utterances] == [u.text for u in dialogue.utterances]
    chosen = {link.child: {link.parent} for link in parsed.links}
    for child, utterance in enumerate(parsed.utterances):
        considered = {c["x"] for c in utterance.extra["candidates"]} | chosen.get(child, set())
        ahead = {child + 1} if child % 4 == 0 else set()
        assert considered == set(range(max(child - 20, 0), child)) | ahead


@settings(max_examples=30)
@given(dialogues())
def test_any_dialogue_parses_to_a_forest_whatever_its_gold(text_parser, dialogue):
    empty, parsed = text_parser.parse([Dialogue([]), dialogue])
    assert (empty, parsed.utterances) == (Dialogue([]), dialogue.utterances)
    assert [parsed] == text_parser.parse([replace(dialogue, links=[])])
    result = stats([parsed])
    assert result["utterances_with_several_parents"] == result["problems"]["cyclic_dialogues"] == 0


def test_parse_gives_the_runs_own_predictions(trained, parser):
    assert parser.parse(TEST) == read(trained.folder / "predictions/test.jsonl")


def test_candidates_gates_and_masks(parser):
    [parsed] = parser.parse(TEST[:1], candidates=2, gates=True, mask=["video"])
    extra = parsed.utterances[-1].extra
    assert (
        extra["masked"] == ["video"] and extra["gates"]["video"] == 0 < extra["gates"]["audio"] < 1
    )
    first, second = extra["candidates"]
    assert 0 < second["score"] <= first["score"] < 1
    assert parser.parse([parsed]) == parser.parse(TEST[:1])


def test_missing_media_stops_a_parse(parser):
    with pytest.raises(InputError, match="audio: every utterance names no media file"):
        parser.parse([chat(3)])


def test_a_hub_id_is_downloaded(trained, monkeypatch):
    hub = {"lab/parser": trained.folder / "model"}
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda name, **_: hub[name])
    assert Parser.load("lab/parser").modalities == ["text", "audio", "video"]
    with pytest.raises(InputError, match="lab/other: no such folder"):
        Parser.load("lab/other")


def test_saving_does_not_overwrite_a_model(trained, text_parser):
    with pytest.raises(InputError, match="already holds a model"):
        text_parser.save(trained.folder / "model")


def edited(**changes):
    return lambda content: json.dumps(json.loads(content) | changes).encode()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("weights.safetensors", lambda content: content[:-9], "is missing or incomplete"),
        ("model.json", lambda content: content[:99], "is damaged or incomplete"),
        ("model.json", edited(format=9, future=True), "has format 9.*Upgrade mmddp"),
        ("model.json", edited(labels=["Comment"]), "the weights do not fit"),
    ],
)
def test_a_damaged_or_newer_model(trained, tmp_path, file, damage, message):
    folder = shutil.copytree(trained.folder / "model", tmp_path / "model")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        Parser.load(folder)
