from xml.etree import ElementTree

from hypothesis import given

from mmddp import Dialogue, Link, Utterance
from tests.support import dialogues


def test_to_networkx():
    utterances = [
        Utterance("Hi", "Ann", 1, 2, extra={"act": "greet"}),
        Utterance("Yo"),
        Utterance("Hm"),
    ]
    links = [Link(0, 1, "Result", 0.2), Link(0, 1, "Comment")]
    graph = Dialogue(utterances, links, "d1").to_networkx()
    assert dict(graph.nodes(data=True)) == {
        0: {"text": "Hi", "speaker": "Ann", "start": 1, "end": 2, "act": "greet"},
        1: {"text": "Yo"},
        2: {"text": "Hm"},
    }
    assert list(graph.edges(data=True)) == [(0, 1, {"relation": "Comment"})]
    assert graph.graph == {"id": "d1"}


@given(dialogues())
def test_a_dialogue_draws_itself(dialogue):
    picture = ElementTree.fromstring(dialogue._repr_svg_())
    assert len(picture.findall(".//{*}circle")) == len(dialogue.utterances)
    assert len(picture.findall("{*}path")) == len(dialogue.links)
