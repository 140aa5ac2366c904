import pytest

import mmddp
from tests.support import chat


def test_distributions():
    result = mmddp.stats(
        [
            chat(4, [(0, 1, "Comment"), (3, 2, "Result"), (0, 3, None)], speakers="AB"),
            chat(11, [(0, 1, "Comment"), (0, 9, "Comment")]),
        ]
    )
    assert result["speakers"] == {"2": 1, "3": 1}
    assert result["lengths"] == {"up to 5": 1, "11 to 15": 1}
    assert result["relation_shares"] == {"Comment": 75, "Result": 25}
    assert result["distances"] == {
        "up to 2": {"backward": 1, "1": 1, "3": 1},
        "3 to 6": {"1": 1, "5 or more": 1},
    }


def test_moddps_label_shares_are_the_published_ones(data):
    """Table 6 of the DraDDP paper."""
    published = {
        "Question-answer_pair": 9.4, "Clarification_question": 6.4, "Comment": 16.4,
        "Acknowledgement": 2.7, "Contrast": 6.6, "Elaboration": 15.7, "Correction": 0.2,
        "Continuation": 9.3, "Explanation": 5.2, "Narration": 1.8, "Parallel": 2.3, "Q-Elab": 6.3,
        "Result": 6.8, "Conditional": 3.2, "Alternation": 4.5, "Background": 3.2,
    }  # fmt: skip
    dialogues = [d for path in (data / "moddp").glob("*.csv") for d in mmddp.read(path)]
    assert mmddp.stats(dialogues)["relation_shares"] == pytest.approx(published, abs=0.1)
