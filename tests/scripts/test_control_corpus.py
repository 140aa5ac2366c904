"""The control corpus proves something only if nothing but room and scene marks a thread."""

import shutil

import make_control_corpus as control
import numpy as np
import pytest
from control_scenes import Scene, palette
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu
from synthetic import speak

from tests.support import chat, dialogues

needs_speech = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


@given(dialogues(), dialogues(), st.integers(0, 99))
def test_each_thread_keeps_its_order_and_links(a, b, seed):
    merged, threads = control.interleave([a, b], np.random.default_rng(seed))
    assert not merged.speakers()
    for thread, source in enumerate([a, b]):
        places = [place for place, own in enumerate(threads) if own == thread]
        assert [merged.utterances[p].text for p in places] == [u.text for u in source.utterances]
        links = {
            (places.index(x), places.index(y)): r
            for (x, y), r in merged.pairs().items()
            if x in places
        }
        assert links == source.pairs()


def test_order_does_not_give_the_thread_away():
    random = np.random.default_rng(0)
    threads = np.array([control.interleave([chat(10)] * 2, random)[1] for _ in range(400)])
    for distance in (1, 2, 3):
        assert np.mean(threads[:, distance:] == threads[:, :-distance]) == pytest.approx(
            9 / 19, abs=0.02
        )


def test_colour_hardly_gives_the_scene_away():
    random, same, different = np.random.default_rng(0), [], []
    for _ in range(15):
        colours = palette(random)
        a, b = (
            np.array([np.mean(next(scene.shot(1, random)), (0, 1)) for _ in range(6)])
            for scene in (Scene(colours, random), Scene(colours, random))
        )
        same += list(np.linalg.norm(a - np.roll(a, 1, 0), axis=1))
        different += list(np.linalg.norm(a - b, axis=1))
    assert mannwhitneyu(different, same).statistic / len(same) ** 2 < 0.6


@needs_speech
def test_no_two_voices_sound_the_same():
    """espeak-ng silently ignores a variant that it lacks, and any variant of some accents."""
    variants = " ".join(control.VOICES.values()).split()
    voices = [f"{control.ACCENTS[0]}+{v}" for v in variants]
    voices += [f"{accent}+{v}" for accent in control.ACCENTS[1:] for v in variants[:2]]
    assert len({speak("hello there", voice).tobytes() for voice in voices}) == len(voices)


@needs_speech
def test_noise_changes_the_media_and_nothing_else(tmp_path):
    pair, path = [chat(2), chat(2)], tmp_path / "test-000.mp4"
    plain, content = control.render(pair, "test", path, 0, noise=False), path.read_bytes()
    assert control.render(pair, "test", path, 0, noise=True) == plain
    assert path.read_bytes() != content
