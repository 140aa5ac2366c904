import pytest
from hypothesis import given
from hypothesis import strategies as st

import mmddp
from mmddp.parser.shuffling import shuffled
from tests.support import CORPUS


@given(st.lists(st.lists(st.none() | st.integers())), st.integers(0, 99))
def test_items_are_permuted_and_gaps_stay(rows, seed):
    result = shuffled(rows, seed, "audio")
    assert [[item is None for item in row] for row in result] == [
        [i is None for i in r] for r in rows
    ]
    assert sorted(str(i) for row in result for i in row) == sorted(str(i) for r in rows for i in r)


@pytest.mark.parametrize("modality", ["text", "audio", "video"])
def test_shuffling_reaches_the_scores_and_leaves_the_utterances(trained, modality):
    parser, gold = (
        mmddp.Parser.load(trained.folder, precision="32"),
        mmddp.read(CORPUS / "test.jsonl"),
    )
    plain = parser.parse(gold)
    first, again, other = (parser.parse(gold, shuffle=[modality], seed=s) for s in (0, 0, 1))
    assert plain != first == again != other
    assert [d.utterances for d in first] == [d.utterances for d in gold]
