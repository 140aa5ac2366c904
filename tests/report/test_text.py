from hypothesis import given
from hypothesis import strategies as st

from mmddp.report.text import one_line, wrap


def test_lines_break_between_words_or_else_anywhere():
    assert wrap("one two three abcdefghij", 7) == ["one two", "three", "abcdefg", "hij"]
    assert wrap("一二三四五", 4) == ["一二", "三四", "五"]


@given(st.text(), st.integers(1, 20))
def test_wrapping_loses_only_spaces(text, width):
    assert "".join(wrap(text, width)).replace(" ", "") == one_line(text).replace(" ", "")
