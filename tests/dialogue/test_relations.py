import pytest

from mmddp.dialogue import RELATIONS, mark_partial, relation_key, standard_relation
from tests.support import chat


@pytest.mark.parametrize(
    ("spelling", "relation"),
    [
        ("QAP", "Question-answer_pair"),
        ("question_answer_PAIR", "Question-answer_pair"),
        ("Answer / Question answer pair", "Question-answer_pair"),
        ("Q_Elab", "Q-Elab"),
        ("Q-elab / Follow-up question", "Q-Elab"),
        (" Commentary.", "Comment"),
        ("Clarification Q", "Clarification_question"),
        ("Sequence", "Sequence"),
    ],
)
def test_spellings(spelling, relation):
    assert standard_relation(spelling) == relation


def test_keys_tell_labels_apart_but_not_spellings():
    assert len({relation_key(relation) for relation in RELATIONS}) == 16
    assert relation_key("my label") == relation_key("My_Label") != relation_key("my table")


def test_only_sparse_untyped_annotation_is_taken_for_partial():
    assert mark_partial([chat(9, [(0, 1)])])[0].partial
    assert not mark_partial([chat(9, [(0, 1, "Result")])])[0].partial
    assert not mark_partial([chat(3, [(0, 1), (1, 2)])])[0].partial
    assert not mark_partial([chat(9, [(0, 1)], partial=False)])[0].partial
