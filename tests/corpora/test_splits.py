import pytest

from mmddp import InputError, load_config, read, stats, write
from mmddp.corpora.splits import learnable_labels, load_splits
from tests.support import chat


def splits_of(folder, *overrides, **files):
    for name, dialogues in files.items():
        write(dialogues, folder / f"{name}.jsonl")
    return load_splits(load_config("draddp", [f"data.root={folder}", *overrides]).data)


def test_overlap_is_found_by_content_and_not_by_id(tmp_path):
    train = [chat(2, id="a"), chat(3, id="b"), chat(4, id="c")]
    splits = splits_of(tmp_path, train=train, dev=[chat(3, id="a")], test=[chat(4, id="z")])
    assert (splits.dialogues["train"], splits.left_out) == (train[:1], 2)


def test_a_test_split_that_is_off_is_not_opened(tmp_path):
    (tmp_path / "test.json").write_text("not JSON")
    splits = splits_of(tmp_path, "data.test=null", train=[chat(2)], dev=[chat(3)])
    assert list(splits.dialogues) == ["train", "dev"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"train": [chat(2)]}, "data.dev: .* does not exist"),
        ({"train": [chat(2)], "dev": [chat(2)]}, "nothing to train on"),
        ({"train": [chat(2, [])], "dev": [chat(3)]}, "has no links"),
    ],
)
def test_unusable_splits(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        splits_of(tmp_path, **files)


def test_a_corpus_brings_its_own_labels_but_not_its_strays():
    links = [(0, 1, "Joke"), (1, 2, "joke"), (2, 3, "C"), (3, 4, "Result"), (4, 5)]
    assert learnable_labels([chat(6, links)]) == ["Result", "Joke"]


@pytest.mark.parametrize(
    ("preset", "sizes", "left_out", "labels"),
    [
        ("stac", [936, 103, 109], 11, 16),
        ("moddp", [604, 87, 173], 0, 16),
        ("msdc", [407, 32, 101], 0, 16),
    ],
)
def test_presets_read_their_corpora(data, preset, sizes, left_out, labels):
    splits = load_splits(load_config(preset, [f"data.root={data / preset}"]).data)
    assert [len(dialogues) for dialogues in splits.dialogues.values()] == sizes
    assert (splits.left_out, len(learnable_labels(splits.dialogues["train"]))) == (left_out, labels)


def test_molweni_has_its_known_oddities(data):
    splits = load_splits(load_config("molweni", [f"data.root={data / 'molweni'}"]).data)
    problems = stats(splits.dialogues["train"])["problems"]
    assert (problems["cyclic_dialogues"], problems["self_links"]) == (2, 3)
    assert problems["other_labels"] == {"C": 1}


def test_meld(data):
    result = stats(read(data / "meld/dev_sent_emo.csv"))
    assert (result["dialogues"], result["utterances"], result["links"]) == (114, 1109, 0)
