import re
import shutil
import subprocess
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given

from mmddp import Dialogue, InputError, Link, Utterance, write
from tests.support import chat, dialogues

MARKUP = '</text><script>&amp;"];\\N'
NOTES = {"gates": {"text": 0.5}, "candidates": [{"x": 1, "type": "Result", "score": 0.25}]}
AWKWARD = Dialogue(
    [Utterance(MARKUP, "<b>", extra=NOTES), Utterance("bell\x07")],
    [Link(0, 1, MARKUP, 0.75)],
    MARKUP,
)


def svg_texts(svg):
    return [node.text or "" for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_graphml(tmp_path):
    write([AWKWARD, chat(3)], tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert list(graph.edges) == [("d0_u0", "d0_u1"), ("d1_u0", "d1_u1"), ("d1_u1", "d1_u2")]
    assert graph.nodes["d0_u0"]["text"] == MARKUP
    assert graph.nodes["d0_u0"]["gates"] == '{"text": 0.5}'
    assert graph.edges["d0_u0", "d0_u1"].items() >= {"relation": MARKUP, "score": 0.75}.items()


def test_svg(tmp_path):
    write([AWKWARD], tmp_path / "a.svg")
    expected = {MARKUP, "<b>", f"0 → {MARKUP} 0.75", "or 1 Result 0.25", "gates text 0.50"}
    assert expected <= set(svg_texts((tmp_path / "a.svg").read_bytes()))


@given(dialogues())
def test_any_dialogue_gives_well_formed_xml_with_every_link(tmp_path_factory, dialogue):
    for name, query in (("a.svg", ".//{*}path[@class='arc']"), ("a.graphml", ".//{*}edge")):
        path = tmp_path_factory.getbasetemp() / name
        write([dialogue], path)
        assert len(ElementTree.parse(path).findall(query)) == len(dialogue.links)


def test_dot_keeps_text_inside_its_strings(tmp_path):
    write([AWKWARD], tmp_path / "a.dot")
    outside = re.sub(r'"(?:[^"\\]|\\.)*"', "", (tmp_path / "a.dot").read_text(encoding="utf-8"))
    assert "d0_u0 -> d0_u1" in outside
    assert "script" not in outside


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_the_text_as_it_is(tmp_path):
    write([AWKWARD], tmp_path / "a.dot")
    drawn = subprocess.run(["dot", "-Tsvg", tmp_path / "a.dot"], capture_output=True, check=True)
    assert {f"0. <b>: {MARKUP}", f"{MARKUP} 0.75"} <= set(svg_texts(drawn.stdout))


def test_an_unknown_extension(tmp_path):
    with pytest.raises(InputError, match=r"cannot write \.png files"):
        write([chat(2)], tmp_path / "a.png")
