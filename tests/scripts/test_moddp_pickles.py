"""The importer, on files made to the layout of MODDP's download."""

import pickle

import numpy as np
import pytest
import torch
from array_pickles import load_arrays
from import_moddp_pickles import TABLES, convert
from PIL import Image
from scipy.io import wavfile
from transformers import BatchFeature

import mmddp
from mmddp.media.clips import Clip, find_clips

COLOURS = np.random.default_rng(0).integers(0, 256, (224, 224, 3), np.uint8)
PIXELS = (COLOURS.transpose(2, 0, 1)[None] / 127.5 - 1).astype("f4")
WAVE = np.sin(np.arange(8000) / 9).astype("f4") / 2


def run(folder, video, audio, protocol=4):
    for split, name in TABLES.items():
        (folder / name).write_text(f"{split}\t1\t{split}\tA\t你好\t1\t0,1\t<root>\n")
    for name, entry in (("video.pkl", video), ("audio.pkl", audio)):
        entries = dict.fromkeys(["root", "train_1", "dev_1", "test_1"], entry)
        (folder / name).write_bytes(pickle.dumps(entries, protocol))
    convert(folder, folder / "video.pkl", folder / "audio.pkl", folder / "out")


@pytest.mark.parametrize("protocol", [2, 4, 5])
@pytest.mark.parametrize(("array", "mapping"), [(np.array, dict), (torch.tensor, BatchFeature)])
def test_the_clips_hold_the_arrays(tmp_path, protocol, array, mapping):
    run(tmp_path, mapping({"pixel_values": array(PIXELS.copy())}), array(WAVE), protocol)
    [dialogue] = mmddp.read(tmp_path / "out/dev.jsonl")
    [picture], [sound] = find_clips(dialogue, "video"), find_clips(dialogue, "audio")
    assert picture == Clip(tmp_path / "out/clips/dev_1.png")
    assert (np.array(Image.open(picture.path)) == COLOURS).all()
    rate, samples = wavfile.read(sound.path)
    assert rate == 16_000 and (samples == WAVE).all()


@pytest.mark.parametrize(
    "kind", ["float64", "float32", "float16", "bfloat16", "int64", "int32", "int16", "uint8"]
)
def test_a_view_of_a_tensor_keeps_its_values(tmp_path, kind):
    view = torch.arange(12).to(getattr(torch, kind)).reshape(3, 4).T[1:]
    (tmp_path / "a.pkl").write_bytes(pickle.dumps({"a": view}))
    assert load_arrays(tmp_path / "a.pkl")["a"].tolist() == view.tolist()


@pytest.mark.parametrize("in_a_tensor", [False, True])
def test_a_pickle_runs_no_code(tmp_path, in_a_tensor):
    class Writer:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    class Storage:
        def __reduce__(self):
            return torch.storage._load_from_bytes, (pickle.dumps(Writer()),)

    with pytest.raises(mmddp.InputError, match=r"video\.pkl: asks for '_?io\.open'"):
        run(tmp_path, Storage() if in_a_tensor else Writer(), WAVE)
    assert not (tmp_path / "ran").exists() and not (tmp_path / "out").exists()


def test_swapped_files_are_refused(tmp_path):
    with pytest.raises(mmddp.InputError, match=r"entry 'train_1': has shape \(8000,\)"):
        run(tmp_path, WAVE, {"pixel_values": PIXELS})
