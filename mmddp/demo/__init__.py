"""The whole job on a small embedded corpus, which is synthetic and model-labelled."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mmddp.console import log
from mmddp.dialogue import Dialogue
from mmddp.files import StrPath
from mmddp.formats import read, shows_gold, write
from mmddp.parser import Parser
from mmddp.training import Run, train

CORPUS = Path(__file__).parent / "corpus"

_SETTINGS = [
    "name=demo",
    "init=default",
    "video.fps=0.4",  # one frame for each of these short utterances
    "optimizer.batch_tokens=200",
    "trainer.max_epochs=3",
]


class Demo(NamedTuple):
    run: Run
    graphs: list[Dialogue]
    files: list[Path]


def run_demo(output: StrPath | None = None, overrides: Iterable[str] = ()) -> Demo:
    """Add audio and video to the default parser, then export the test graphs in every format."""
    log.info("The demo corpus is synthetic. The first run downloads three encoders, about 1.2 GB.")
    run = train("draddp", [f"data.root={CORPUS}", f"output={output or ''}", *_SETTINGS, *overrides])
    gold = read(CORPUS / "test.jsonl")
    graphs = Parser.load(run.folder).parse(gold)
    kinds = ("json", "jsonl", "csv", "graphml", "dot", "svg", "html")
    files = [run.folder / "graphs" / f"test.{kind}" for kind in kinds]
    for file in files:
        write(graphs, file, gold=gold if shows_gold(file) else None)
    return Demo(run, graphs, files)
