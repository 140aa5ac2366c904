"""Imports point down this list, and what comes from `corpora` on needs no torch."""

import ast

import pytest

from tests.support import ROOT

LAYERS = [
    "cli", "demo", "experiments", "systems", "training", "parser", "model", "features", "ranks",
    "hardware", "corpora", "formats", "report", "evaluation", "decoding", "media", "config",
    "dialogue", "console", "files", "errors", "launch", "limits",
]  # fmt: skip


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    imported = set()
    for file in [*ROOT.glob(f"mmddp/{layer}.py"), *ROOT.glob(f"mmddp/{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {
                    (prefix + n.name).removeprefix("mmddp.").split(".")[0] for n in node.names
                }
    if layer == "dialogue":
        imported.remove("report")  # imported only when a dialogue draws itself in Jupyter
    assert not imported & set(LAYERS[: LAYERS.index(layer)])
    assert "torch" not in imported or LAYERS.index(layer) < LAYERS.index("corpora")
