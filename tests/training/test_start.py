from dataclasses import replace

import pytest
import torch

from mmddp import InputError, load_config, read
from mmddp.training.start import starting_network
from tests.support import CORPUS, TINY, chat, examples_for, random_network, save_network

TRAIN = read(CORPUS / "train.jsonl")[:2]


def started(folder, *overrides, train=TRAIN):
    media = [setting for setting in TINY if not setting.startswith(("text", "network"))]
    network = starting_network(load_config("draddp", [f"init={folder}", *media, *overrides]), train)
    network.place(torch.device("cpu"), torch.float32)
    return network.eval()


@pytest.mark.parametrize("modalities", ["text", "text,audio", "text,audio,video"])
def test_new_branches_leave_the_scores_as_they_were(tmp_path, modalities):
    earlier = random_network("modalities=text").eval()
    save_network(earlier, tmp_path)
    later = started(tmp_path, f"modalities={modalities}")
    before, after = (n(examples_for(n, TRAIN).batch([0, 1])) for n in (earlier, later))
    torch.testing.assert_close(after.links, before.links, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(after.relations[..., :2], before.relations, atol=1e-4, rtol=1e-4)
    assert later.labels[:2] == earlier.labels and len(later.labels) > 2


def test_new_branches_can_still_learn(tmp_path):
    save_network(random_network("modalities=text"), tmp_path)
    network = started(tmp_path)
    batch = examples_for(network, TRAIN).batch([0])
    network(batch).links[batch.gold].sum().backward()
    for modality in ("audio", "video"):
        assert network.fusion.embed[modality].norm.weight.grad.any()
        assert network.pairs.likeness[modality].output.weight.grad.any()


def test_labels_that_the_new_data_lacks_are_kept(tmp_path):
    save_network(random_network("modalities=text"), tmp_path)
    train = [replace(chat(3, [(0, 1, "result"), (1, 2, "Contrast")]))]
    labels = started(tmp_path, "modalities=text", train=train).labels
    assert labels == ["Comment", "Result", "Contrast"]


def test_a_setting_that_the_weights_do_not_fit(tmp_path):
    save_network(random_network("modalities=text"), tmp_path)
    with pytest.raises(InputError, match=r"has network\.width=16, and this run has 32"):
        started(tmp_path, "network.width=32")
