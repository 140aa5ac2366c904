"""Time the product through its Python API and its command line. Run it on an idle machine.

Usage: python scripts/benchmark.py DATA [--yardstick SCRIPT] [--runs RUN ...] [--only JOB ...]

DATA holds stac/ (from `mmddp fetch`), molweni/, meld/ (dev_sent_emo.csv and clips/), stac-glozz/
and gdtb/. Models have the real base encoders and heads trained for one step, which cost the same
as finished ones. That is not so of `llamipa` or `ilp`, whose work depends on what they predict, so
the `systems` job takes finished runs and `parse_options` the included parser.
Prints one JSON line for each measurement. docs/performance.md explains them.
"""

import argparse
import json
import logging
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import torch
from benchmark_inputs import fill_store, synthetic_recording, transcript, user_files

import mmddp
from mmddp.hardware import find_device, find_dtype
from mmddp.media.clips import attach_media

type Parse = Callable[[list[mmddp.Dialogue]], object]

REPEATS = 3
# The preset's recipe, without the validation passes that the yardstick does not make either.
TRAINING = ["data.test=null", "trainer.limit_val_batches=0", "video.max_frames=1"]
PEAK_MEMORY = (  # measured by a small parent, as a child's peak starts from its parent's size
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def report(job: str, **figures: float) -> None:
    print(json.dumps({"job": job} | {k: round(v, 2) for k, v in figures.items()}), flush=True)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def output_of(*arguments: object) -> str:
    result = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def command(*arguments: object) -> dict[str, float]:
    """The wall time, with start-up and model loading, and the peak memory of one command."""
    started = time.perf_counter()
    peak = output_of("-c", PEAK_MEMORY, sys.executable, "-m", "mmddp", *arguments)
    return {"cli_seconds": time.perf_counter() - started, "peak_gb": int(peak) * 1024 / 1e9}


def size(dialogues: list[mmddp.Dialogue]) -> int:
    return sum(len(dialogue.utterances) for dialogue in dialogues)


class Benchmark:
    def __init__(self, data: Path, yardstick: Path | None, runs: list[Path], scratch: Path) -> None:
        self.data, self.yardstick, self.runs, self.scratch = data, yardstick, runs, scratch
        self.stac, self.meld = data / "stac", data / "meld/dev_sent_emo.csv"
        self.clips, self.out = data / "meld/clips", scratch / "out.json"
        self.device = find_device()
        self.dtype = find_dtype("auto", self.device.type)
        os.environ["MMDDP_STORE"] = str(scratch / "store")

    def matrix_rate(self) -> None:
        rows = 1024 if self.device.type == "cpu" else 2**18
        left, right = (torch.randn(n, 768).to(self.device, self.dtype) for n in (rows, 3072))
        # Reading an element waits for a GPU to finish.
        seconds = min(timed(lambda: (left @ right.T)[0, 0].item()) for _ in range(50))
        report(f"matrix multiply on {self.device}", gflops=2 * rows * 768 * 3072 / seconds / 1e9)

    def parse_text(self) -> None:
        parser, file = mmddp.Parser.load(self.text_model), self.stac / "test.json"

        def rate() -> float:
            return size(mmddp.read(file)) / timed(lambda: parser.parse(mmddp.read(file)))

        parser.parse(mmddp.read(file)[:1])
        figures = self.against(rate, "dialogue", file)
        report("parse STAC test", **figures, **self.parse(file, self.text_model))

    def train_text(self) -> None:
        """The yardstick takes the first 200 dialogues, and ours a whole epoch."""
        settings = ["stac", f"data.root={self.stac}", "trainer.max_epochs=1"]
        yardstick = "dialogue", self.stac / "train.json", "--train", "--limit", 200
        self.training("train on STAC", settings, yardstick)

    def parse_media(self) -> None:
        parser = mmddp.Parser.load(self.media_model)

        def rate() -> float:
            clips = shutil.copytree(self.clips, self.fresh())  # so that they are hashed anew
            seconds = timed(lambda: parser.parse(self.filmed(clips), store=self.fresh()))
            return size(self.filmed(clips)) / seconds

        rate()  # the yardstick, too, warms up on these clips
        figures = self.against(rate, "moddp", self.meld, "--clips", self.clips)
        mmddp.write(self.filmed(self.clips), file := self.scratch / "filmed.json")
        report("parse MELD clips", **figures, **self.parse(file, self.media_model))

    def train_media(self) -> None:
        assert self.media_model  # which fills the store
        yardstick = "moddp", self.meld, "--clips", self.clips, "--train"
        self.training("train on MELD clips", self.media_settings, yardstick)

    def long_transcripts(self) -> None:
        parse = mmddp.Parser.load(self.text_model).parse
        self.transcripts("parse", (2_000, 20_000), parse, "--model", self.text_model)

    def systems(self) -> None:
        for run in self.runs:
            self.transcripts(run.name, (20, 300), mmddp.Parser.load(run).parse, "--model", run)

    def parse_options(self) -> None:
        parse, lengths = mmddp.Parser.load().parse, (20, 1_000)
        self.transcripts("included parser", lengths, parse)
        self.transcripts("ilp", lengths, partial(parse, decoder="ilp"), "--decoder", "ilp")
        self.transcripts("segment", lengths, lambda said: parse(mmddp.segment(said)), "--segment")

    def long_recordings(self) -> None:
        for minutes in (1, 60):
            dialogue = transcript(mmddp.read(self.stac / "train.json"), 25 * minutes)
            media = synthetic_recording(self.scratch / f"{minutes}.mp4", minutes)
            mmddp.write([replace(dialogue, media=media)], file := self.scratch / "recorded.json")
            report(f"parse {minutes} min of video", **self.parse(file, self.media_model))
        report("parse 60 min, store filled", **self.parse(file, self.media_model, self.store))
        report("view 60 min of video", **command("convert", file, self.scratch / "out.html"))

    def large_store(self) -> None:
        """Training whose features, which are random, are larger than its memory allowance."""
        folder, store = self.fresh(), self.fresh()
        dialogues = mmddp.read(self.stac / "train.json")
        corpus = fill_store(dialogues * 13, self.media_model, folder, store)
        mmddp.write(corpus[1:], folder / "train.json")
        mmddp.write(corpus[:1], folder / "dev.json")
        settings = [f"data.root={folder}", f"data.store={store}", f"output={self.fresh()}"]
        settings += ["trainer.max_epochs=1", "trainer.limit_train_batches=200", *TRAINING]
        stored = sum(entry.stat().st_size for entry in store.glob("*/*")) / 1e9
        report("train on a large store", store_gb=stored, **command("train", "draddp", *settings))

    def light_commands(self) -> None:
        corpus = [d for path in sorted(self.data.glob("molweni/*.json")) for d in mmddp.read(path)]
        for count in (100, 9_000):
            mmddp.write(corpus[-count:], file := self.scratch / "corpus.json")
            jobs = {
                "stats": [],
                "stats --report": ["--report", self.fresh()],
                "convert": [self.out],
                "convert to html": [self.scratch / "out.html"],
                "evaluate": [file],
                "evaluate --breakdown": [file, "--breakdown"],
                "evaluate --report": [file, "--report", self.fresh()],
                "compare": [file, file],
            }
            for job, arguments in jobs.items():
                self.quick(f"{job} {count:,}", job.split()[0], file, *arguments)
            self.quick(
                f"agree {count:,}", "agree", file, shutil.copy(file, self.scratch / "b.json")
            )
            report(f"split {count:,}", **command("split", file, "--to", self.fresh()))
        for kind in ("csv", "graphml", "dot", "svg"):
            self.quick(f"convert 9,000 to {kind}", "convert", file, self.scratch / f"out.{kind}")
        self.quick("convert 9,000 from csv", "convert", self.scratch / "out.csv", self.out)
        self.quick("--help", "--help")

    def readers(self) -> None:
        for length in (1_500, 15_000):
            dialogue = transcript(mmddp.read(self.stac / "train.json"), length)
            for file in user_files(dialogue, self.fresh()):
                self.reading(file)

    def corpus_readers(self) -> None:
        for pattern in ("gdtb/*.rels", "stac-glozz/*/discourse/SILVER"):
            for path in sorted(self.data.glob(pattern)):
                self.reading(path)

    @cached_property
    def text_model(self) -> Path:
        return self.train(["stac", f"data.root={self.stac}", "trainer.max_steps=1"]).folder

    @cached_property
    def media_model(self) -> Path:
        return self.train([*self.media_settings, "trainer.max_steps=1"]).folder

    @cached_property
    def media_settings(self) -> list[str]:
        """MELD has no labels, so its clips get placeholder links, and are repeated 100 times."""
        folder = self.fresh()
        dialogues = mmddp.Parser.load("last").parse(self.filmed(self.clips))
        mmddp.write(dialogues * 100, folder / "train.json")
        mmddp.write([dialogues[0].first(2)], folder / "dev.json")
        return ["draddp", f"data.root={folder}", "trainer.max_epochs=1"]

    def filmed(self, clips: Path) -> list[mmddp.Dialogue]:
        """The MELD dialogues whose clips are at hand."""
        present = [d for d in mmddp.read(self.meld) if (clips / f"dia{d.id}_utt0.mp4").exists()]
        return attach_media(present, clips / "dia{dialogue}_utt{utterance}.mp4")

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch), "new")

    def train(self, settings: list[str]) -> mmddp.training.Run:
        return mmddp.train(settings[0], [*settings[1:], *TRAINING, f"output={self.fresh()}"])

    def training(self, job: str, settings: list[str], yardstick: tuple[object, ...]) -> None:
        def rate() -> float:
            metrics = self.train(settings).metrics
            seconds = metrics["seconds"]["read"] + metrics["seconds"]["fit"]
            return metrics["train_utterances"] / seconds

        figures = self.against(rate, *yardstick, repeats=1)
        report(job, **figures, **command("train", *settings, *TRAINING, f"output={self.fresh()}"))

    def parse(self, file: Path, model: Path, store: Path | None = None) -> dict[str, float]:
        self.store = store or self.fresh()
        return command("parse", file, "--model", model, "--store", self.store, "-o", self.out)

    def transcripts(
        self, job: str, lengths: tuple[int, ...], parse: Parse, *options: object
    ) -> None:
        """Parse one dialogue of each length, through the API and then with the command."""
        said, file = mmddp.read(self.stac / "test.json"), self.scratch / "long.json"
        parse([transcript(said, 3)])
        for length in lengths:
            mmddp.write([transcript(said, length)], file)
            seconds = timed(lambda: parse(mmddp.read(file)))
            figures = command("parse", file, *options, "-o", self.out)
            report(f"{job}, {length:,} utterances", api_seconds=seconds, **figures)

    def reading(self, path: Path) -> None:
        what = f"{size(mmddp.read(path)):,} from {path.suffix or path.name}"
        report(f"read {what}", api_seconds=timed(lambda: mmddp.read(path)))
        self.quick(f"convert {what}", "convert", path, self.out)

    def quick(self, job: str, *arguments: object) -> None:
        runs = [timed(lambda: output_of("-m", "mmddp", *arguments)) for _ in range(REPEATS)]
        report(job, cli_seconds=statistics.median(runs))

    def against(
        self, rate: Callable[[], float], *arguments: object, repeats: int = REPEATS
    ) -> dict[str, float]:
        """Median utterances a second, ours and the yardstick's, measured in turns."""
        ours, theirs = [], []
        for _ in range(repeats):
            ours.append(rate())
            if self.yardstick:
                precision = ["--bf16"] * (self.dtype == torch.bfloat16)
                theirs.append(json.loads(output_of(self.yardstick, *arguments, *precision)))
        figures = {"api_per_second": statistics.median(ours)}
        if theirs:
            figures["yardstick"] = statistics.median(result["per_second"] for result in theirs)
            figures["ratio"] = figures["api_per_second"] / figures["yardstick"]
        return figures


JOBS = [
    "matrix_rate", "parse_text", "train_text", "parse_media", "train_media",
    "long_transcripts", "long_recordings", "large_store", "light_commands", "readers",
    "corpus_readers", "systems", "parse_options",
]  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--yardstick", type=Path, help="a script that times the plain encoders")
    parser.add_argument("--runs", nargs="+", type=Path, default=[], help="for the systems job")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, metavar="JOB")
    arguments = parser.parse_args()
    logging.getLogger("mmddp").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        data = arguments.data.resolve()
        benchmark = Benchmark(data, arguments.yardstick, arguments.runs, Path(scratch))
        for job in arguments.only:
            getattr(benchmark, job)()


if __name__ == "__main__":
    main()
