"""Score a general-purpose parser on each corpus, and on text that lacks what they have.

Usage: python scripts/score_default.py DATA [--model M] [--split dev|test] [--only CORPUS ...]

DATA holds stac/, molweni/, msdc/, ami/ and meld/. AMI is scored on its dev split, with one parent
for each utterance. MELD has no labels, so it shows only how far the links reach.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

from default_mixture import PASSES, bare, load_corpus

import mmddp
from mmddp import Dialogue, Parser
from mmddp.report.scores import brief

FORMS = {
    "no punctuation or capitals": lambda u: replace(u, text=bare(u.text)),
    "no speakers": lambda u: replace(u, speaker=None),
    "no times": lambda u: replace(u, start=None, end=None),
}


def forms(dialogues: list[Dialogue]) -> dict[str, list[Dialogue]]:
    changed = {
        name: [replace(d, utterances=[change(u) for u in d.utterances]) for d in dialogues]
        for name, change in FORMS.items()
    }
    return {"as published": dialogues} | {n: d for n, d in changed.items() if d != dialogues}


def score(parser: Parser, data: Path, name: str, split: str) -> None:
    gold = load_corpus(data, name)["dev" if name == "ami" else split]
    protocols = ["shi", "links"] if name in ("stac", "molweni") else ["links"]
    for form, dialogues in forms(gold).items():
        parsed = parser.parse(dialogues, decoder="mst" if name == "ami" else None)
        for protocol in protocols:
            result = mmddp.evaluate(dialogues, parsed, protocol)
            print(f"{name}, {form}, {protocol}: {brief(result)}", flush=True)
        print(f"  calibration error: {result['calibration_error']}")


def reach(parser: Parser, data: Path) -> None:
    for form, dialogues in forms(mmddp.read(data / "meld/dev_sent_emo.csv")).items():
        lengths = [abs(k.child - k.parent) for d in parser.parse(dialogues) for k in d.links]
        near, far = lengths.count(1) / len(lengths), sum(n > 3 for n in lengths) / len(lengths)
        print(f"meld, {form}: {near:.1%} of links to a neighbour, {far:.1%} longer than 3")


def main() -> None:
    corpora = [*PASSES, "meld"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="by default, the parser that comes with mmddp")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--only", nargs="+", choices=corpora, default=corpora)
    arguments = parser.parse_args()
    logging.getLogger("mmddp").setLevel(logging.ERROR)
    model = Parser.load(arguments.model)
    for name in arguments.only:
        if name == "meld":
            reach(model, arguments.data)
        else:
            score(model, arguments.data, name, arguments.split)


if __name__ == "__main__":
    main()
