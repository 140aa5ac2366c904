"""Multimodal discourse parsing of multi-party dialogue.

Public names load on first use, so that `import mmddp` does not wait for torch.
"""

lazy from mmddp.config import load_config
lazy from mmddp.corpora import fetch
lazy from mmddp.corpora.partition import folds, split
lazy from mmddp.dialogue import Dialogue, Link, Utterance
lazy from mmddp.dialogue.cutting import split_at_silences
lazy from mmddp.errors import InputError
lazy from mmddp.evaluation import evaluate, stats
lazy from mmddp.evaluation.agreement import agree, merge
lazy from mmddp.evaluation.comparison import compare
lazy from mmddp.experiments import ablate
lazy from mmddp.formats import read, write
lazy from mmddp.parser import Parser
lazy from mmddp.parser.segmenting import segment
lazy from mmddp.training import train

__all__ = [
    "Dialogue",
    "InputError",
    "Link",
    "Parser",
    "Utterance",
    "ablate",
    "agree",
    "compare",
    "evaluate",
    "fetch",
    "folds",
    "load_config",
    "merge",
    "read",
    "segment",
    "split",
    "split_at_silences",
    "stats",
    "train",
    "write",
]
