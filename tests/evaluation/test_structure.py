import pytest
from hypothesis import given

from mmddp import stats
from tests.support import chat, dialogues


@given(dialogues())
def test_crossing_links_equal_a_count_over_every_two(dialogue):
    spans = [sorted(pair) for pair in dialogue.pairs()]
    crossed = [any(a < c < b < d or c < a < d < b for c, d in spans) for a, b in spans]
    assert stats([dialogue])["crossing_links"] == sum(crossed)


def test_a_second_parent_makes_no_tree():
    assert stats([chat(3), chat(3, [(0, 2), (1, 2)]), chat(3, [])])["non_tree_dialogues"] == 1


@pytest.mark.parametrize(
    ("links", "speakers", "violations"),
    [
        ([(0, 1, "Elaboration"), (1, 2, "Narration"), (0, 3)], "A", 0),
        ([(0, 1, "Elaboration"), (1, 2, "Narration"), (1, 3)], "A", 1),
        ([(0, 1, "Narration"), (1, 2, "Elaboration"), (0, 3)], "A", 1),
        ([(0, 1, "Comment"), (0, 2, "Comment"), (1, 3)], "A", 1),
        ([(0, 1, "Comment"), (0, 2, "Comment"), (1, 3)], "ABCA", 0),
    ],
)
def test_the_right_frontier(links, speakers, violations):
    assert stats([chat(4, links, speakers)])["right_frontier_violations"] == violations
