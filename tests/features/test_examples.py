import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmddp import Dialogue, Utterance
from mmddp.config.schema import WindowConfig
from mmddp.features.batch import NO_LABEL
from mmddp.features.batching import plan_batches
from mmddp.features.examples import Examples
from mmddp.features.speakers import Cast
from mmddp.features.windows import cut_windows
from mmddp.model.text import TextModel
from tests.support import chat, tiny_config

CONFIG = tiny_config("modalities=text")


@pytest.fixture(scope="module")
def tokenizer():
    return TextModel(CONFIG.text).tokenizer


def batch_of(dialogue, labels=("Result",), tokenizer=None):
    return Examples([dialogue], CONFIG, labels, tokenizer, {}).batch([0])


@given(st.integers(0, 300), st.integers(1, 9), st.integers(0, 4), st.integers(1, 20))
def test_each_child_is_in_one_window_with_all_its_candidates(length, reach, ahead, room):
    config = WindowConfig(size=reach + ahead + room, reach=reach, ahead=ahead)
    windows = list(cut_windows(0, length, config))
    assert [child for window in windows for child in window.children] == list(range(length))
    for _, units, children in windows:
        assert len(units) <= config.size
        assert (
            max(children[0] - reach, 0) in units and min(children[-1] + ahead, length - 1) in units
        )


@given(st.lists(st.integers(1, 900), max_size=60), st.integers(0, 9))
def test_every_window_is_batched_once_in_as_many_batches(costs, seed):
    costs = np.array(costs, int)
    plain, shuffled = plan_batches(costs, 600), plan_batches(costs, 600, [seed])
    assert len(plain) == len(shuffled) and all(plain + shuffled)
    for plan in (plain, shuffled):
        assert sorted(index for batch in plan for index in batch) == list(range(len(costs)))


@pytest.mark.parametrize(("speakers", "backward"), [("AABA", [[0, 1]]), ([None], [])])
def test_backward_candidates_lie_within_a_known_speakers_turn(speakers, backward):
    candidates = batch_of(chat(4, speakers=speakers)).candidates[0]
    assert candidates.triu(1).nonzero().tolist() == backward
    assert candidates.tril().sum() == 10


def test_what_the_model_cannot_express_is_no_target():
    links = [(0, 1, "result"), (2, 2, "Result"), (4, 3, "Result"), (1, 4, "C"), (0, 4), (0, 29)]
    batch = batch_of(chat(30, links))
    assert batch.gold[0, :5].nonzero().tolist() == [[0, 0], [1, 0], [4, 0], [4, 1]]
    assert (batch.labels[0] != NO_LABEL)[batch.gold[0]].sum() == 1
    assert not batch.gold[0, 29].any()


def test_partial_annotation_teaches_no_roots():
    assert batch_of(chat(5, [(1, 3)], partial=True)).gold[0].nonzero().tolist() == [[3, 1]]


def test_mentions_follow_their_speakers_alias():
    cast = Cast(chat(4, speakers=["rennoc1", "Ann Lee", "A", "RENNOC1"]))
    assert cast.speakers == [0, 1, 2, 0]
    assert cast.disguise("Rennoc, a word with ann's annex", "XYZ") == "X, a word with Y's annex"


def test_names_do_not_reach_the_encoder(tokenizer):
    def ids(first, second):
        dialogue = Dialogue([Utterance(f"hi {second}", first), Utterance("hi", second)])
        return batch_of(dialogue, tokenizer=tokenizer).text.rows[0].ids.tolist()

    assert ids("Tomm", "Dave") == ids("ztime", "nareik15")


def test_spans_point_at_each_utterances_own_tokens(tokenizer):
    texts = [f"{i} " + "so long " * (i % 7) for i in range(40)] + ["</s>", "", "far " * 9000]
    dialogue = Dialogue([Utterance(text, "Ann") for text in texts])
    examples = Examples([dialogue], CONFIG, [], tokenizer, {})
    text = examples.batch([0]).text
    assert sum(len(rows.ids) for rows in text.rows) > 3
    assert max(rows.ids.shape[1] for rows in text.rows) <= 128
    flat = [token for rows in text.rows for token in rows.ids.flatten().tolist()]
    decode = tokenizer._tokenizer.decode
    read = [
        decode(flat[word:end], skip_special_tokens=True) for _, word, end in text.spans.tolist()
    ]
    assert [line.strip() for line in read[:-1]] == [line.strip() for line in texts[:-1]]
    assert examples.shortened == 1
