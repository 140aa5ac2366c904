from mmddp import Dialogue, Utterance
from mmddp.report.terminal import graph_lines
from tests.support import chat


def test_a_small_graph():
    dialogue = chat(4, [(0, 1, "Result", 0.5), (0, 2, "Comment"), (2, 3)], id="d")
    assert [line.plain for line in graph_lines(dialogue, 0)] == [
        "dialogue d",
        "╭┬─ 0                   A: line 0",
        "│╰▶ 1  ← 0 Result 0.50  B: line 1",
        "╰┬▶ 2  ← 0 Comment      C: line 2",
        " ╰▶ 3  ← 2              A: line 3",
    ]


def test_text_cannot_drive_the_terminal():
    _, line = graph_lines(Dialogue([Utterance("\x1b[2J[red]hi\n")]), 0)
    assert line.plain.endswith("\ufffd[2J[red]hi")
