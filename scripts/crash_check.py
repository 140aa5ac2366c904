"""Kill the whole job with SIGKILL at random moments, and check what each kill leaves behind.

The job extracts features, trains, saves and exports, on the demo corpus with tiny encoders. After
each kill, every file under its final name must be whole, and running the job again must give the
model and exports of a job that was never killed. Usage: python scripts/crash_check.py [KILLS]
"""

import json
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import torch
import yaml
from safetensors.torch import load_file

import mmddp
from mmddp.demo import run_demo

ENCODERS = Path(__file__).parent.parent / "tests" / "fixtures" / "format-1" / "encoders"
SETTINGS = [f"{m}.encoder={ENCODERS / m}" for m in ("text", "audio", "video")]
SETTINGS += ["init=null", "network.width=16", "trainer.precision=32", "trainer.max_epochs=4"]
OPENERS = {
    ".ckpt": lambda path: torch.load(path, weights_only=True),
    ".graphml": ElementTree.parse,
    ".json": lambda path: json.loads(path.read_bytes()),
    ".jsonl": mmddp.read,
    ".safetensors": load_file,
    ".svg": ElementTree.parse,
    ".yaml": lambda path: yaml.safe_load(path.read_bytes()),
}
# The first file of each stage. A kill comes a random time after one of them appears.
STAGES = {
    "extraction": "store/*/*",
    "training": "run/config.yaml",
    "saving": "run/model/*",
    "checkpoint": "run/.*.part",
    "prediction": "run/predictions/*",
    "export": "run/graphs/*",
}
LONGEST_WAIT = {"extraction": 1.5, "training": 1.5, "saving": 0.005, "prediction": 0.1}


def job(folder: Path) -> None:
    os.environ["MMDDP_STORE"] = str(folder / "store")
    torch.set_num_threads(1)
    run_demo(folder / "run", SETTINGS)


def start(folder: Path) -> multiprocessing.Process:
    process = multiprocessing.get_context("fork").Process(target=job, args=[folder])
    process.start()
    return process


def finish(folder: Path) -> dict[Path, bytes]:
    """Run the job to its end, and return its results."""
    process = start(folder)
    process.join()
    if process.exitcode:
        sys.exit("the job failed")
    return results(folder)


def results(folder: Path) -> dict[Path, bytes]:
    patterns = ("run/model/[!.]*", "run/predictions/[!.]*", "run/graphs/[!.]*")
    return {path: path.read_bytes() for pattern in patterns for path in folder.glob(pattern)}


def main(kills: int) -> None:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "job")
        expected = finish(folder)
        for kill in range(kills):
            shutil.rmtree(folder)
            stage = list(STAGES)[kill % len(STAGES)]
            process = start(folder)
            while process.is_alive() and not any(folder.glob(STAGES[stage])):
                pass
            time.sleep(chance.uniform(0, LONGEST_WAIT.get(stage, 0.002)))
            process.kill()
            process.join()
            files = [path for path in folder.rglob("*") if "logs" not in path.parts]
            for path in files:
                OPENERS.get(path.suffix, str)(path)
            exports = {p: c for p, c in results(folder).items() if p.parent.name != "model"}
            if not exports.items() <= expected.items() or finish(folder) != expected:
                sys.exit(f"kill {kill + 1}, during {stage}, changed the result")
            parts = sum(path.suffix == ".part" for path in files)
            print(f"{kill + 1:2} {stage:11} exit {process.exitcode}, {parts} scratch, same result")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
