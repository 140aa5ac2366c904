import errno

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmddp import InputError
from mmddp.files import read_text, replacing


@settings(max_examples=500)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_misread(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_bytes(f"text\n{text}".encode())
    assert read_text(path) == f"text\n{text}"


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    path = tmp_path / "a.json"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
