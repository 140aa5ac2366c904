from pathlib import Path

import pytest

from mmddp import Dialogue, InputError, Utterance
from mmddp.media.clips import Clip, attach_media, find_clips

TIMED = Dialogue([Utterance("a", start=1, end=2, id=7), Utterance("b", start=3, end=4)], id="d")


def test_a_pattern_gives_whole_clips_by_id_or_position():
    [dialogue] = attach_media([TIMED], "/c/{dialogue}_{utterance}.mp4")
    assert find_clips(dialogue, "audio") == [Clip(Path("/c/d_7.mp4")), Clip(Path("/c/d_1.mp4"))]


def test_a_recording_gives_spans():
    [dialogue] = attach_media([TIMED], "/c/{dialogue}.mp4")
    assert find_clips(dialogue, "video") == [Clip(Path("/c/d.mp4"), s) for s in [(1, 2), (3, 4)]]


def test_a_file_that_utterances_share_is_a_recording():
    shared = [Utterance("a", start=t, end=t + 1, audio=Path("all.wav")) for t in (0, 5)]
    assert [clip.span for clip in find_clips(Dialogue(shared), "audio")] == [(0, 1), (5, 6)]


def test_a_still_leaves_the_sound_to_the_recording():
    dialogue = Dialogue([Utterance("a", start=0, end=1, video=Path("a.png"))], media=Path("a.wav"))
    assert find_clips(dialogue, "audio") == [Clip(Path("a.wav"), (0, 1))]
    assert find_clips(dialogue, "video") == [Clip(Path("a.png"))]


def test_a_recording_needs_times():
    [fault] = find_clips(Dialogue([Utterance("a")], media=Path("a.wav")), "audio")
    assert "has no start and end" in str(fault)


@pytest.mark.parametrize(
    ("pattern", "message"), [("{utt}.wav", "unknown field"), ("{utterance}.wav", "the same clip")]
)
def test_bad_patterns(pattern, message):
    with pytest.raises(InputError, match=message):
        attach_media([TIMED, TIMED], pattern)
