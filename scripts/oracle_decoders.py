"""How many gold links each decoder misses when its scores are perfect.

Usage: python scripts/oracle_decoders.py FILE...
"""

import sys

import numpy as np

import mmddp
from mmddp.decoding import DECODERS, ROOT, Arcs
from mmddp.features.speakers import Cast


def oracle(dialogue: mmddp.Dialogue) -> Arcs:
    """Every pair is a candidate, with confidence 1 if it is gold and otherwise 0."""
    size, gold = len(dialogue.utterances), dialogue.pairs()
    pairs = [(ROOT if x == y else x, y) for y in range(size) for x in range(size)]
    parent, child = np.array(pairs).T
    truth = np.array([pair in gold for pair in pairs], float)
    score = np.where(parent == ROOT, 0.01, truth).astype(np.float32)
    return Arcs(child, parent, score, truth, np.array(Cast(dialogue).speakers))


def main() -> None:
    dialogues = [d for d in mmddp.read(sys.argv[1:]) if d.utterances]
    total = sum(len(d.pairs()) for d in dialogues)
    for name, decode in DECODERS.items():
        found = 0
        for dialogue in dialogues:
            arcs = oracle(dialogue)
            found += int(arcs.confidence[decode(arcs)].sum())
        print(f"{name}: misses {total - found:,} of {total:,} links, {1 - found / total:.2%}")


if __name__ == "__main__":
    main()
