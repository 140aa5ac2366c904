import pytest

import mmddp
from mmddp import InputError
from mmddp.experiments.grid import offered_subsets, plan_variants, reference, steps
from tests.support import CORPUS, chat


def test_the_subsets_are_those_of_the_config_or_else_of_the_data():
    filmed = mmddp.read(CORPUS / "dev.jsonl")
    assert offered_subsets(mmddp.load_config("stac"), [chat(3)]) == ["none", "text"]
    assert offered_subsets(mmddp.load_config("stac"), filmed) == [
        "none", "text", "audio", "video", "text+audio", "text+video", "audio+video",
        "text+audio+video",
    ]  # fmt: skip
    named = mmddp.load_config("stac", ["modalities=audio+text"])
    assert offered_subsets(named, filmed) == ["none", "text", "audio", "text+audio"]
    assert offered_subsets(mmddp.load_config("stac", ["system=bertline"]), filmed) == ["text"]


def test_rows_are_compared_with_text_under_the_same_settings():
    variants = plan_variants("stac", [], ["text", "Audio+Text"], {"context.layers": [1, 2]})
    assert [v.config.context.layers for v in variants] == [1, 1, 2, 2]
    assert [reference(v, variants) for v in variants] == [
        None,
        variants[0],
        variants[0],
        variants[2],
    ]
    found = [(variants.index(later), variants.index(earlier)) for later, earlier in steps(variants)]
    assert found == [(1, 0), (2, 0), (3, 1), (3, 2)]


def test_without_text_rows_are_compared_with_the_first():
    variants = plan_variants("stac", [], ["none", "audio", "audio"], {})
    assert [reference(v, variants) for v in variants] == [None, variants[0]]


@pytest.mark.parametrize(
    ("subsets", "vary", "message"),
    [
        (["text"], {"fusion.gate": [True, False]}, "Did you mean fusion.gated"),
        (["text"], {"decoder": ["mst", "best"]}, "decoder is 'best'"),
        (["text"], {"decoder": ["mst"]}, "two or more values"),
        (["text"], {"seed": [1, 2]}, "Use --seeds"),
        (["text+sound"], {}, "'sound'"),
        ([""], {}, "modalities: is empty"),
    ],
)
def test_a_bad_grid_is_refused(subsets, vary, message):
    with pytest.raises(InputError, match=message):
        plan_variants("stac", [], subsets, vary)
