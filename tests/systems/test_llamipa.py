from dataclasses import replace
from functools import partial
from shutil import copytree

import networkx
import pytest
import torch
from transformers import AutoModelForCausalLM

import mmddp
from mmddp import InputError, Utterance
from mmddp.model.tuned import restored
from mmddp.systems.llamipa import Network
from mmddp.systems.llamipa.backbone import words
from mmddp.systems.llamipa.reading import Reading
from tests.support import CORPUS, TINY, chat, examples_for, tiny_config, total_loss
from tests.systems.backbones import MODALITIES, save_backbone

LABELS = ["Comment", "Result"]


@pytest.fixture(scope="module")
def backbones(tmp_path_factory):
    return {kind: save_backbone(kind, tmp_path_factory.mktemp("backbone")) for kind in MODALITIES}


def config_for(backbones, kind="llama", *overrides):
    settings = [f"text.encoder={backbones[kind]}", f"modalities={MODALITIES[kind]}"]
    return tiny_config("system=llamipa", *settings, *overrides)


def network_for(backbones, kind="llama", *overrides):
    torch.manual_seed(0)
    network = Network(config_for(backbones, kind, *overrides).model_part(), LABELS, ())
    network.place(torch.device("cpu"), torch.float32)
    return network.eval()


def filmed():
    return mmddp.read(CORPUS / "dev.jsonl")[0].first(3)


def written(network, batch):
    with torch.no_grad():
        scores = network(batch)
    chosen = scores.links[0].isfinite().tril(-1).nonzero().tolist()
    return {(p, c): LABELS[scores.relations[0, c, p].argmax()] for c, p in chosen}


def texts(network, dialogue):
    lessons = network._lessons(examples_for(network, [dialogue]).batch([0]))
    decode = network.tokenizer._tokenizer.decode
    return [
        (decode([t for p in pieces for t in p["input_ids"][0]]), decode([*targets.values()]))
        for pieces, targets in lessons
    ]


def test_history_shows_earlier_answers_and_without_it_they_are_hidden(backbones):
    dialogue = chat(3, [(0, 1, "Comment"), (0, 2, "Result"), (1, 2)])
    [(text, taught)] = texts(network_for(backbones), dialogue)
    assert text.endswith(" B Mary: line 1 => A Comment,\n C David: line 2 => B Link, A Result,\n")
    assert taught == "\n A Comment,\n B A Result,\n"
    *_, (text, taught) = texts(network_for(backbones, "llama", "llamipa.history=false"), dialogue)
    assert text.endswith(" B Mary: line 1\n C David: line 2 => B Link, A Result,\n")
    assert taught == " B A Result,\n"


@pytest.mark.parametrize("history", [True, False])
def test_it_learns_to_write_two_parents_and_a_second_root(backbones, history):
    network = network_for(backbones, "llama", f"llamipa.history={history}")
    dialogue = chat(4, [(0, 1, "Comment"), (0, 3, "Result"), (2, 3, "Comment")])
    batch = examples_for(network, [dialogue]).batch([0])
    assert written(network, batch) != dialogue.pairs()
    optimizer = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], 0.02)
    for _ in range(50):
        optimizer.zero_grad()
        total_loss(network, batch).backward()
        optimizer.step()
    assert written(network, batch) == dialogue.pairs()


@pytest.mark.parametrize("kind", MODALITIES)
@torch.no_grad()
def test_reading_on_from_the_cache_equals_reading_afresh(backbones, kind):
    network = network_for(backbones, kind)
    [lines] = network._lines(examples_for(network, [filmed()]).batch([0]))
    for pieces in (lines[0] + lines[1], [words([7, 8, 9])]):  # with media, and then without
        reading = Reading(network._backbone, 1)
        for added in (pieces, [words([10, 11])]):
            reading.add(0, added)
            reading._next_logits()
        reading.rewind(0, len(pieces))
        reading.add(0, [words([12, 13, 14])])
        cached = reading._next_logits()
        afresh, _ = network._backbone([[*pieces, words([12, 13, 14])]], [(0, -1)])
        torch.testing.assert_close(cached, afresh, atol=1e-4, rtol=0)


@pytest.mark.parametrize("other", [[7, 8], [7, 8, 9]])
def test_of_options_that_never_part_the_first_is_written(backbones, other):
    reading = Reading(network_for(backbones)._backbone, 1)
    assert reading.choose({0: {3: [7, 8], 4: other}}) == {0: (3, 1.0)}


@pytest.mark.parametrize("history", [True, False])
@pytest.mark.parametrize("kind", ["llama", "qwen2.5-vl"])
@torch.no_grad()
def test_windows_read_side_by_side_get_the_answers_that_they_get_alone(backbones, kind, history):
    window = ["window.size=5", "window.reach=2", "modalities=text"]
    network = network_for(backbones, kind, f"llamipa.history={history}", *window)
    assert network._backbone.skips_gaps
    head, end = network._backbone.model.get_output_embeddings(), network._end[0]
    head.bias = torch.nn.Parameter(-1.5 * (torch.arange(head.out_features) == end))  # more links
    examples = examples_for(network, [chat(2), chat(7), filmed()])
    together = network(examples.batch(range(len(examples.windows))))
    assert together.relations.sum() > 5
    for number, part in enumerate(examples.windows):
        alone, size = network(examples.batch([number])), len(part.units)
        assert torch.equal(together.relations[number, :size, :size], alone.relations[0])
        chances = together.odds[number, :size, :size].sigmoid()
        torch.testing.assert_close(chances, alone.odds[0].sigmoid(), atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", list(MODALITIES)[1:])
def test_each_modality_reaches_the_loss_and_lora_is_on_the_language_model(backbones, kind):
    network = network_for(backbones, kind)
    batch = examples_for(network, [filmed()]).batch([0])
    loss = total_loss(network, batch).item()
    for modality, media in batch.media.items():
        turned = batch.media | {modality: media._replace(items=[i // 2 for i in media.items])}
        assert total_loss(network, batch._replace(media=turned)).item() != pytest.approx(loss)
    trained = network.trained_weights()
    assert len(trained) == 2 * 7 * 2
    assert {weight.shape[0] for name, weight in trained.items() if "lora_A" in name} == {8}


@pytest.mark.parametrize("kind", MODALITIES)
def test_the_loss_of_a_batch_is_the_sum_of_its_windows(backbones, kind):
    network = network_for(backbones, kind)
    examples = examples_for(network, [filmed().first(2), filmed()])
    short, long, both = (total_loss(network, examples.batch(w)) for w in ([0], [1], [0, 1]))
    torch.testing.assert_close(short + long, both, atol=1e-3, rtol=0)


def test_a_typed_placeholder_stays_text(backbones):
    network = network_for(backbones, "qwen2.5-omni")
    dialogue = filmed()
    said = [replace(u, text="<|AUDIO|> <|image_pad|>") for u in dialogue.utterances]
    batch = examples_for(network, [replace(dialogue, utterances=said)]).batch([0])
    assert total_loss(network, batch).isfinite()


@pytest.mark.parametrize("kind", ["llama", "qwen2.5-omni"])
def test_a_barely_trained_model_still_writes_valid_graphs(backbones, kind, tmp_path):
    mmddp.write([filmed()], tmp_path / "dev.jsonl")
    files = [f"data.dev={tmp_path / 'dev.jsonl'}", "data.test=null", f"output={tmp_path / 'run'}"]
    window = ["window.size=4", "window.reach=2", "trainer.max_steps=2"]
    run = mmddp.train(config_for(backbones, kind, *files, *window))
    [parsed] = mmddp.Parser.load(run.folder).parse([chat(9)], mask_bad_media=True)
    assert parsed.links and networkx.is_directed_acyclic_graph(parsed.to_networkx())
    assert all(0 < k.child - k.parent <= 2 and k.relation and k.score for k in parsed.links)


def test_lora_keeps_its_precision_when_folded_into_a_bf16_checkpoint(backbones, tmp_path):
    halved = {"llama": copytree(backbones["llama"], tmp_path / "halved")}
    AutoModelForCausalLM.from_pretrained(backbones["llama"]).bfloat16().save_pretrained(
        halved["llama"]
    )
    trained = network_for(halved)
    for weight in (weights := trained.trained_weights()).values():
        weight.normal_(std=0.05)
    build = partial(Network, trained.config, LABELS, ())
    loaded = restored(build, weights, torch.device("cpu"), torch.float32)
    batch = examples_for(trained, [chat(5)]).batch([0])
    torch.testing.assert_close(total_loss(loaded, batch), total_loss(trained, batch))


def test_refusals_name_their_cause(backbones):
    with pytest.raises(InputError, match="takes no video"):
        network_for(backbones, "qwen2-audio", "modalities=text+video")
    with pytest.raises(InputError, match="is not a causal language model"):
        network_for(backbones, "llama", TINY[0])
    with pytest.raises(InputError, match="has letters for up to 25"):
        network_for(backbones, "llama", "window.reach=26")
    network = network_for(backbones)
    long = replace(chat(30), utterances=[Utterance("word " * 200)] * 30)
    with pytest.raises(InputError, match="over 2,048 tokens"):
        total_loss(network, examples_for(network, [long]).batch([0]))
