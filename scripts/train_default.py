"""Train the parser that comes with mmddp, and pack it as a model folder.

Usage: python scripts/train_default.py DATA WORK [--without CORPUS] [KEY=VALUE ...]

DATA holds stac/, molweni/, msdc/ and ami/. The packed model is WORK/default, to be copied to
mmddp/default. Running the same command again resumes it. score_default.py scores the result.
"""

import argparse
import logging
from pathlib import Path

from default_mixture import PASSES, mixture

import mmddp
from mmddp.parser.folder import SavedModel, read_model, write_model

SETTINGS = ["name=default", "modalities=text", "data.shards=6", "trainer.max_epochs=6"]


def pack(model: Path, folder: Path) -> None:
    """Half precision halves the size, and is finer than the bf16 that the model was trained in."""
    description, weights = read_model(model)
    halved = {name: weight.half() for name, weight in weights.items()}
    config = description.config.model_copy(update={"decoder": "dag"})
    packed = description.model_copy(update={"config": config, "language": "en"})
    write_model(SavedModel(packed, halved), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--without", choices=PASSES, help="a corpus to leave out")
    arguments = parser.parse_intermixed_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("mmddp").setLevel(logging.INFO)

    work, corpora = arguments.work, [name for name in PASSES if name != arguments.without]
    for split, dialogues in mixture(arguments.data, corpora, seed=0).items():
        mmddp.write(dialogues, work / f"{split}.jsonl")
    places = [f"data.root={work}", "data.test=null", f"output={work / 'run'}"]
    run = mmddp.train("draddp", [*SETTINGS, *places, *arguments.overrides])
    pack(run.folder / "model", work / "default")


if __name__ == "__main__":
    main()
