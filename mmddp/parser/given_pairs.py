"""`system=relations`: labelling pairs that are already linked."""

from dataclasses import replace

from mmddp.dialogue import Dialogue, Link
from mmddp.dialogue.cutting import linked_pairs
from mmddp.errors import InputError
from mmddp.parser.base import ParseOptions, unparsed
from mmddp.parser.neural import NeuralParser


class PairLabeller(NeuralParser):
    """The network reads each link's two utterances as a dialogue of their own."""

    def blank(self, dialogue: Dialogue) -> Dialogue:
        links = [Link(link.parent, link.child) for link in dialogue.links]
        return replace(unparsed(dialogue), links=links, partial=dialogue.partial)

    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        if options.decoder or options.candidates or options.gates:
            raise InputError(
                "system=relations only labels. Drop the decoder, candidates and gates."
            )
        if dialogues and not any(dialogue.links for dialogue in dialogues):
            raise InputError(
                "system=relations labels links that are given, and these dialogues have none. "
                "Give a file with links, such as a .rels file, or use a parser's model."
            )
        examples, scores = self.scores(linked_pairs(dialogues), options)
        # Each pair is one window, in which only one arc has the first utterance as its parent.
        best = (scores[n].relation[scores[n].parent == 0].item() for n in range(len(scores)))
        labels = (examples.labels[number] if examples.labels else None for number in best)
        return [
            replace(d, links=[replace(link, relation=next(labels)) for link in d.links])
            for d in dialogues
        ]
