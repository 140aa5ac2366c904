from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from mmddp import limits
from mmddp.config.schema import AudioConfig, VideoConfig
from mmddp.media.clips import BadClip, Clip
from mmddp.media.reading import read_clips
from mmddp.media.video import VideoReader
from tests.support import write_media

AUDIO, VIDEO = AudioConfig(), VideoConfig()
CONTAINERS = {
    "a.mp4": {"rate": 48_000, "layout": "5.1"},
    "a.mkv": {"offset": 7},
    "a.mov": {"layout": "stereo"},
    "a.m4a": {"video": None, "rate": 22_050},
    "a.ts": {"offset": 100},
    "b.mp4": {"offset": 3},
    "a.webm": {"audio": "libopus", "video": "libvpx", "rate": 48_000},
    "a.wav": {"audio": "pcm_s16le", "video": None, "rate": 8000},
    "a.mp3": {"audio": "mp3", "video": None, "rate": 44_100, "layout": "stereo"},
    "a.flac": {"audio": "flac", "video": None},
}


def read(path, spans, config):
    results = dict(read_clips([Clip(path, span) for span in spans], config))
    return [results[Clip(path, span)] for span in spans]


def second_heard(wave):
    hertz = np.abs(np.fft.rfft(wave)).argmax() * 16_000 / len(wave)
    return round((hertz - 200) / 100)


def seconds_seen(frames):
    return [round(frame[:, :8].mean() / 10) for frame in frames]


@pytest.fixture(scope="module", params=CONTAINERS)
def recording(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("media") / request.param
    return write_media(path, 20, **CONTAINERS[request.param])


def test_spans_hold_what_happens_at_their_times(recording):
    spans = [(0, 1), (17, 18), (2, 3), (19, 20.2)]
    waves = [wave for wave, _ in read(recording, spans, AUDIO)]
    assert [second_heard(wave) for wave in waves] == [0, 17, 2, 19]
    assert [len(wave) for wave in waves[:3]] == [16_000] * 3
    if CONTAINERS[recording.name].get("video", True):
        results = read(recording, [(0, 3), (1, 3), (17, 20)], VIDEO)
        assert [seconds_seen(frames) for frames, _ in results] == [[0, 1, 2], [1, 2], [17, 18, 19]]


def test_a_span_is_the_same_alone_and_among_others(recording):
    spans = [(0, 0.5), (0.1, 2), (1.3, 2.1), (3.07, 4.9), (13, 14.4)]
    for config in (AUDIO, VIDEO)[: 2 if CONTAINERS[recording.name].get("video", True) else 1]:
        for span, (together, _) in zip(spans, read(recording, spans, config), strict=True):
            [(alone, _)] = read(recording, [span], config)
            np.testing.assert_allclose(alone, together, atol=2e-3 if config is AUDIO else 0)


def test_a_late_span_is_reached_by_seeking(tmp_path):
    reader = VideoReader(write_media(tmp_path / "a.mp4", 60, audio=None), VIDEO)
    decode, decoded = reader._decode, []
    reader._decode = lambda: (decoded.append(frame.time) or frame for frame in decode())
    reader.read((57, 58))
    assert 54 < min(decoded) < 58


def test_sound_that_starts_late_follows_silence(tmp_path):
    path = write_media(tmp_path / "a.mkv", late=2, audio="flac")
    [(wave, _), (before, _)] = read(path, [(1, 3), (0, 1)], AUDIO)
    assert not wave[:15_900].any() and not before.any()
    assert second_heard(wave[16_000:]) == 2


def test_a_variable_frame_rate(tmp_path):
    times = [Fraction(t) for t in (0, "1/25", 1, 7, 9)]
    [(frames, _)] = read(write_media(tmp_path / "a.mp4", 10, times=times), [(4, 9)], VIDEO)
    assert seconds_seen(frames) == [1, 1, 1, 7, 7]


def test_rotated_video_is_turned_upright(tmp_path):
    [(frames, _)] = read(write_media(tmp_path / "a.mp4", 1, rotation=90), [None], VIDEO)
    assert frames.shape == (1, 64, 32, 3)
    assert frames[0, -8:].mean() < 10 < 240 < frames[0, :8].mean()  # left went anticlockwise


@pytest.mark.parametrize("name", ["a.png", "100%d.jpg"])
def test_a_still_image_fits_any_span(tmp_path, name):
    Image.new("RGB", (40, 30), (50, 50, 50)).save(tmp_path / name)
    results = read(tmp_path / name, [None, (60, 70)], VIDEO)
    assert [seconds_seen(frames) for frames, _ in results] == [[5], [5]]


def test_long_clips_are_shortened_and_empty_ones_lengthened(tmp_path):
    path = write_media(tmp_path / "a.mp4", 6)
    results = read(path, [None, (2, 2)], AudioConfig(max_seconds=1))
    assert [(len(wave), cut) for wave, cut in results] == [(16_000, True), (1600, False)]
    results = read(path, [None, (2.5, 2.5)], VideoConfig(max_frames=2))
    assert [(seconds_seen(frames), cut) for frames, cut in results] == [
        ([1, 4], True),
        ([2], False),
    ]


@pytest.mark.parametrize("config", [AUDIO, VIDEO], ids=["audio", "video"])
def test_bad_clips_say_why_and_spare_the_rest(tmp_path, config, monkeypatch):
    path = write_media(tmp_path / "a.mkv", 20)
    monkeypatch.setattr(limits, "CLIP_SECONDS", 10)
    too_long, good, late = read(path, [(0, 15), (1, 2), (19, 25)], config)
    assert "over the limit" in str(too_long) and "before the span 19-25 s" in str(late)
    assert not isinstance(good, BadClip)

    path.write_bytes(path.read_bytes()[:3000])
    assert isinstance(read(path, [(18, 19)], config)[0], BadClip)
    path.write_bytes(b"not media")
    assert "cannot be decoded" in str(read(path, [None], config)[0])


def test_a_clip_whose_picture_stops_before_its_sound(tmp_path):
    path = write_media(tmp_path / "a.mp4", 9, times=[Fraction(i, 25) for i in range(50)])
    assert seconds_seen(read(path, [None], VIDEO)[0][0]) == [0, 1]
    assert len(read(path, [None], AUDIO)[0][0]) == pytest.approx(9 * 16_000, abs=1024)


def test_a_title_that_is_not_utf8(tmp_path):
    path = write_media(tmp_path / "a.wav", 2, audio="pcm_s16le", video=None)
    content = path.read_bytes()
    assert content.count(b"Lavf") == 1  # the name of the program that wrote it
    path.write_bytes(content.replace(b"Lavf", "Café".encode("latin-1")))
    assert second_heard(read(path, [(1, 2)], AUDIO)[0][0]) == 1


def test_a_missing_stream(tmp_path):
    path = write_media(tmp_path / "a.mp4", 1, audio=None)
    assert "has no audio stream" in str(read(path, [None], AUDIO)[0])
