"""Multimodal discourse parsing of multi-party dialogue.

Public names load on first use, so that `import mmddp` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mmddp.config import load_config as load_config
    from mmddp.corpora import fetch as fetch
    from mmddp.corpora.partition import folds as folds
    from mmddp.corpora.partition import split as split
    from mmddp.dialogue import Dialogue as Dialogue
    from mmddp.dialogue import Link as Link
    from mmddp.dialogue import Utterance as Utterance
    from mmddp.dialogue.cutting import split_at_silences as split_at_silences
    from mmddp.errors import InputError as InputError
    from mmddp.evaluation import evaluate as evaluate
    from mmddp.evaluation import stats as stats
    from mmddp.evaluation.agreement import agree as agree
    from mmddp.evaluation.agreement import merge as merge
    from mmddp.evaluation.comparison import compare as compare
    from mmddp.experiments import ablate as ablate
    from mmddp.formats import read as read
    from mmddp.formats import write as write
    from mmddp.parser import Parser as Parser
    from mmddp.parser.segmenting import segment as segment
    from mmddp.training import train as train

_HOMES = {
    "Dialogue": "dialogue",
    "InputError": "errors",
    "Link": "dialogue",
    "Parser": "parser",
    "Utterance": "dialogue",
    "ablate": "experiments",
    "agree": "evaluation.agreement",
    "compare": "evaluation.comparison",
    "evaluate": "evaluation",
    "fetch": "corpora",
    "folds": "corpora.partition",
    "load_config": "config",
    "merge": "evaluation.agreement",
    "read": "formats",
    "segment": "parser.segmenting",
    "split": "corpora.partition",
    "split_at_silences": "dialogue.cutting",
    "stats": "evaluation",
    "train": "training",
    "write": "formats",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mmddp' has no attribute {name!r}")
    return getattr(import_module(f"mmddp.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
