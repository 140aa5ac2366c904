import os

import pytest
import torch

from mmddp import Dialogue, InputError, Utterance
from mmddp.features.media import prepare_media
from mmddp.features.store import FeatureStore
from mmddp.model.audio import AudioEncoder
from tests.support import tiny_config, write_media


def counting_encoder(*overrides, dtype=torch.float32, change=0):
    encoder = AudioEncoder(tiny_config(*overrides).audio)
    next(encoder.parameters()).data += change
    encoder.place(torch.device("cpu"), dtype)
    encoder.calls, encoder.stop_at, extract = 0, None, encoder.extract

    def count(clip):
        if encoder.calls == encoder.stop_at:
            raise KeyboardInterrupt
        encoder.calls += 1
        return extract(clip)

    encoder.extract = count
    return encoder


@pytest.fixture
def clips(tmp_path):
    return [write_wav(tmp_path / f"{i}.wav", 200 + 50 * i) for i in range(3)]


def write_wav(path, pitch):
    return write_media(path, 1, pitch=pitch, audio="pcm_s16le", video=None)


def features(clips, encoder, **options):
    dialogue = Dialogue([Utterance("a", audio=clip) for clip in clips], id="d")
    store = FeatureStore(clips[0].parent / "store")
    sources = prepare_media({"dev": [dialogue]}, {"audio": encoder}, store, remedy="", **options)
    return encoder(sources["audio"].batch(sources["audio"].usable(dialogue)))


def test_each_clip_is_encoded_once_whatever_its_name(clips, tmp_path):
    (tmp_path / "copy.wav").write_bytes(clips[0].read_bytes())
    encoder = counting_encoder()
    first = features([*clips, clips[1], tmp_path / "copy.wav"], encoder)
    again = features(clips, later := counting_encoder())
    assert (encoder.calls, later.calls) == (3, 0)
    assert torch.equal(first[:3], again) and torch.equal(first[0], first[4])


def test_a_changed_file_is_not_served_stale(clips):
    encoder = counting_encoder()
    before, status = features(clips, encoder), clips[0].stat()
    write_wav(clips[0], 900)
    os.utime(clips[0], ns=(status.st_atime_ns, status.st_mtime_ns))
    assert clips[0].stat().st_size == status.st_size
    changed = (features(clips, encoder) != before).flatten(1).any(1)
    assert changed.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("overrides", "options"),
    [
        (["audio.layers=[2,3]"], {}),
        (["audio.max_seconds=0.5"], {}),
        ([], {"dtype": torch.bfloat16}),
        ([], {"change": 0.1}),
    ],
    ids=["layers", "length", "precision", "weights"],
)
def test_a_changed_encoder_is_not_served_stale(clips, overrides, options):
    before = features(clips, counting_encoder())
    assert not torch.equal(features(clips, counting_encoder(*overrides, **options)), before)


def test_an_interrupted_extraction_resumes(clips):
    encoder = counting_encoder()
    encoder.stop_at = 2
    with pytest.raises(KeyboardInterrupt):
        features(clips, encoder)
    features(clips, later := counting_encoder())
    assert later.calls == 1


def test_a_truncated_entry_is_encoded_again(clips, tmp_path):
    before = features(clips, encoder := counting_encoder())
    entry = next(tmp_path.rglob("*.safetensors"))
    entry.write_bytes(entry.read_bytes()[:-8])
    assert torch.equal(features(clips, encoder), before) and encoder.calls == 4


def test_every_bad_clip_is_listed_unless_masked(clips):
    clips[0].unlink()
    clips[2].write_bytes(b"junk")
    with pytest.raises(InputError) as error:
        features(clips, counting_encoder())
    assert f"dev dialogue d, utterance 0, audio: {clips[0]} does not exist" in str(error.value)
    assert f"utterance 2, audio: {clips[2]} cannot be decoded" in str(error.value)
    masked = features(clips, counting_encoder(), mask_bad=True)
    assert masked.flatten(1).any(1).tolist() == [False, True, False]
