from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mmddp
from mmddp import Dialogue, InputError, Utterance


def corpus(episodes):
    return [
        Dialogue([Utterance(f"line {i}")], id=f"s1e{episode}_{i}", extra={"episode": episode})
        for i, episode in enumerate(episodes)
    ]


def ids(dialogues):
    return sorted(dialogue.id for dialogue in dialogues)


episode_lists = st.lists(st.integers(0, 12), max_size=40).map(lambda more: [*range(6), *more])


def test_sizes_follow_the_ratios_and_the_seed_decides_the_members():
    dialogues = corpus(range(100))
    parts = mmddp.split(dialogues, (7, 1, 2), seed=1)
    assert {name: len(part) for name, part in parts.items()} == {"train": 70, "dev": 10, "test": 20}
    assert (
        parts
        == mmddp.split(dialogues, (0.7, 0.1, 0.2), seed=1)
        != mmddp.split(dialogues, (7, 1, 2))
    )
    assert list(mmddp.split(dialogues, (9, 0, 1))) == ["train", "test"]


@given(episode_lists, st.integers(0, 99), st.sampled_from(["Episode", r"id:e(\d+)"]))
def test_every_dialogue_is_in_one_part_with_its_group(episodes, seed, key):
    dialogues = corpus(episodes)
    parts = mmddp.split(dialogues, seed=seed, group=[key]).values()
    assert all(parts)
    assert ids(d for part in parts for d in part) == ids(dialogues)
    assert sum(len({d.extra["episode"] for d in part}) for part in parts) == len(set(episodes))


@given(st.integers(2, 6), st.integers(0, 99))
def test_each_dialogue_is_tested_in_one_fold(count, seed):
    dialogues = corpus([i // 3 for i in range(40)])
    folds = mmddp.folds(dialogues, count, seed=seed, group=["episode"])
    assert ids(d for fold in folds for d in fold["test"]) == ids(dialogues)
    for fold in folds:
        assert all(fold.values())
        assert sum(len({d.extra["episode"] for d in part}) for part in fold.values()) == 14


def test_copies_of_a_dialogue_stay_together():
    parts = mmddp.split([replace(d, id=None) for d in corpus(range(10)) * 2])
    assert sorted(len({d.utterances[0].text for d in part}) for part in parts.values()) == [1, 1, 8]
    assert ids(d for part in parts.values() for d in part) == list(range(20))


def test_a_group_is_found_however_a_spreadsheet_wrote_it():
    dialogues = [
        Dialogue([Utterance(f"{i}", extra={"episode": episode}), Utterance("blank cell")])
        for i, episode in enumerate(["07", "7.0", 7, " 7", "8", "70"])
    ]
    assert sorted(map(len, mmddp.split(dialogues, group=["episode"]).values())) == [1, 1, 4]


def test_a_group_can_be_several_columns_of_a_table(data):
    dialogues = mmddp.read(next((data / "meld").glob("*.csv")))
    parts = mmddp.split(dialogues, group=["season", "episode"])
    episodes = [
        {(u.extra["Season"], u.extra["Episode"]) for d in part for u in d.utterances}
        for part in parts.values()
    ]
    assert sum(map(len, episodes)) == len(set().union(*episodes)) > 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"group": ["epsode"]},
            "dialogue s1e0_0: unknown key to group by 'epsode'. Did you mean episode",
        ),
        ({"group": ["id:x"]}, "does not match x"),
        ({"group": ["id:("]}, "not a regular expression"),
        ({"group": ["id:s1"]}, "3 parts cannot be made of 1 independent group"),
        ({"ratios": (1, -1, 1)}, "not shares"),
        ({"ratios": (1, float("nan"))}, "not shares"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        mmddp.split(corpus(range(5)), **options)
