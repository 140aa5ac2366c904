"""Train every parser that needs no endpoint on STAC, and print their table for docs/results.md.

Usage: python scripts/compare_systems.py DATA WORK [--only SYSTEM ...] [KEY=VALUE ...]

DATA holds stac/ and, for rltst, molweni/. Finished runs in WORK are kept and others resume, but
the time of a resumed run is that of its last stretch.
"""

import argparse
import logging
from pathlib import Path

import mmddp

PUBLISHED = {
    "default": "",
    "moddp": "",
    "local": "",
    "bertline": "73.06 / 56.25",
    "rltst": "73.7 / 57.6",
    "llamipa": "77.5 / 60.7, with Llama 3 8B",
}
PROTOCOLS = ("shi", "links")


def row(system: str, data: Path, work: Path, overrides: list[str]) -> list[str]:
    places = [f"data.root={data / 'stac'}", f"output={work / system}"]
    run = mmddp.train("stac", [f"system={system}", *places, *overrides])
    gold = mmddp.read(data / "stac/test.json")
    predicted = mmddp.read(run.folder / "predictions/test.jsonl")
    results = [run.metrics["dev"], *(mmddp.evaluate(gold, predicted, p) for p in PROTOCOLS)]
    scores = [f"{r['link']['f1']:.2f} / {r['link_rel']['f1']:.2f}" for r in results]
    minutes = f"{run.metrics['seconds']['fit'] / 60:.1f}"
    return [f"`{system}`", *scores, minutes, PUBLISHED[system]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--only", nargs="+", choices=PUBLISHED, default=list(PUBLISHED))
    arguments = parser.parse_intermixed_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("mmddp").setLevel(logging.INFO)
    tests = [f"Test, `{protocol}`" for protocol in PROTOCOLS]
    columns = ["System", "Dev, `shi`", *tests, "Minutes", "Published"]
    rows = [row(s, arguments.data, arguments.work, arguments.overrides) for s in arguments.only]
    print("| " + " | ".join(columns) + " |", "|---" * len(columns) + "|", sep="\n")
    for cells in rows:
        print("| " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
