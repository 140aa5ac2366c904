import json
import re
from dataclasses import replace
from itertools import combinations

import pytest
import timm
import torch
import transformers
from timm.models._hub import save_for_hf

from mmddp import InputError
from mmddp.model.audio import AudioEncoder, prosody
from mmddp.model.dropout import Dropout
from mmddp.model.loss import parsing_loss
from mmddp.model.network import Network, Scores
from tests.support import (
    FIXTURE,
    chat,
    examples_for,
    random_network,
    tiny_config,
    total_loss,
    write_media,
)

MODALITIES = ["text", "audio", "video"]
SUBSETS = ["+".join(s) or "none" for n in range(4) for s in combinations(MODALITIES, n)]


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """Builds a dialogue whose utterances each have a clip."""
    folder = tmp_path_factory.mktemp("clips")
    clips = [
        write_media(folder / f"{i}.mp4", 1 + i / 2, pitch=120 + 70 * i, shade=60 * i)
        for i in range(4)
    ]

    def build(audio=(0, 1, 2), video=(0, 1, 2)):
        dialogue = chat(len(audio), speakers="AAB")
        utterances = [
            replace(u, audio=clips[a], video=clips[v])
            for u, a, v in zip(dialogue.utterances, audio, video, strict=True)
        ]
        return replace(dialogue, utterances=utterances)

    return build


def scores_of(network, dialogues, **options):
    """The probabilities and relation logits of the first dialogue's candidates."""
    batch = examples_for(network, dialogues, **options).batch(range(len(dialogues)))
    scores = network(batch)
    mask = batch.candidates[0]
    return scores.links[0][mask].exp(), scores.relations[0][mask]


@pytest.mark.parametrize("system", ["default", "moddp"])
@pytest.mark.parametrize("modality", ["audio", "video"])
def test_one_modality_alone_changes_the_scores(filmed, system, modality):
    network = random_network(f"system={system}").eval()
    before, same = scores_of(network, [filmed()]), scores_of(network, [filmed()])
    after = scores_of(network, [filmed(**{modality: (0, 3, 2)})])
    for old, repeated, new in zip(before, same, after, strict=True):
        assert torch.equal(old, repeated)
        assert (old - new).abs().max() > 1e-3


@pytest.mark.parametrize("system", ["default", "moddp"])
def test_scores_do_not_depend_on_padding_or_batch_mates(filmed, system):
    network = random_network(f"system={system}").eval()
    longer = filmed((3, 2, 1, 0), (1, 3, 3, 0))
    alone = scores_of(network, [filmed()])
    for mates in ([longer], [chat(1), chat(50), longer]):
        torch.testing.assert_close(scores_of(network, [filmed(), *mates], mask_bad=True), alone)


def test_a_masked_modality_has_no_influence(filmed):
    network = random_network().eval()
    before = scores_of(network, [filmed()], mask=["video"])
    for name, weight in network.trained_weights().items():
        weight += ".video." in name
    torch.testing.assert_close(scores_of(network, [filmed()], mask=["video"]), before)


@pytest.mark.parametrize("subset", SUBSETS)
def test_every_subset_learns_without_loading_the_other_encoders(filmed, subset):
    unused = [f"{m}.encoder=/absent" for m in MODALITIES if m not in subset]
    network = random_network(f"modalities={subset}", *unused).eval()
    batch = examples_for(network, [filmed()]).batch([0])
    optimizer = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], 0.02)
    for _ in range(15):
        optimizer.zero_grad()
        total_loss(network, batch).backward()
        optimizer.step()
    assert network(batch).links[0].argmax(1).tolist() == [0, 0, 1]


@pytest.mark.parametrize("tuning", ["lora", "full"])
def test_tuned_encoders_run_live_and_every_weight_has_a_gradient(filmed, tuning):
    tuned = [f"{modality}.tuning={tuning}" for modality in ("text", "audio", "video")]
    network = random_network(*tuned, "fusion.modality_dropout=0").train()
    for dialogue, has_media in ((filmed(), True), (chat(3), False)):
        network.zero_grad()
        batch = examples_for(network, [dialogue], mask_bad=True).batch([0])
        total_loss(network, batch).backward()
        assert not [n for n, p in network.named_parameters() if p.requires_grad and p.grad is None]
        for encoder in network.clip_encoders.values():
            assert any(p.grad.any() for p in encoder.parameters() if p.requires_grad) == has_media


def test_folding_lora_into_the_weights_keeps_the_scores():
    network = random_network("modalities=text").eval()
    before = scores_of(network, [chat(4)])
    network.freeze(torch.float32)
    assert not [name for name in network.state_dict() if "lora" in name]
    torch.testing.assert_close(scores_of(network, [chat(4)]), before, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("depth", "layers"), [(0.3, {"2"}), (0.66, {"1", "2"}), (1, {"0", "1", "2"})]
)
def test_lora_adapts_the_upper_layers(depth, layers):
    encoder = AudioEncoder(tiny_config("audio.tuning=lora", f"audio.lora_depth={depth}").audio)
    names = [name for name in encoder.model.encoder.layers.state_dict() if "lora" in name]
    assert {name.split(".")[0] for name in names} == layers


def test_likeness_is_noisy_only_in_training_and_only_where_there_are_clips(filmed):
    def varies(noise, training, **options):
        settings = "modalities=audio", "network.dropout=0", f"pairs.likeness_noise={noise}"
        network = random_network(*settings).train(training)
        results = []
        for seed in (1, 2):
            torch.manual_seed(seed)
            results.append(scores_of(network, [filmed()], **options)[0])
        return not torch.equal(*results)

    assert varies(1, True)
    assert not (varies(0, True) or varies(1, False) or varies(1, True, mask=["audio"]))


def test_a_seed_gives_text_the_same_luck_with_or_without_media(filmed):
    weights, states = [], []
    for subset in ("text", "text+audio+video"):
        torch.manual_seed(3)
        network = Network(tiny_config(f"modalities={subset}"), ["Comment"]).train()
        network.place(torch.device("cpu"), torch.float32)
        scores_of(network, [filmed()])
        weights.append(network.trained_weights())
        states.append(torch.get_rng_state())
    assert all(torch.equal(weight, weights[1][name]) for name, weight in weights[0].items())
    assert torch.equal(*states)


def test_frozen_encoders_stay_in_eval_mode():
    network = random_network().train()
    assert [encoder.model.training for encoder in network.encoders.values()] == [True, False, False]


def test_times_that_training_never_saw_change_nothing():
    network = Network(tiny_config("modalities=text"), ["Comment"]).eval()
    plain = chat(3)
    timed = [replace(u, start=i, end=i + 2) for i, u in enumerate(plain.utterances)]
    timed = replace(plain, utterances=timed)
    torch.testing.assert_close(scores_of(network, [timed]), scores_of(network, [plain]))


def test_attention_features_are_the_means_of_the_encoders_own_weights():
    network = random_network("modalities=text").eval()
    text = examples_for(network, [chat(2), chat(3)]).batch([0, 1]).text
    encoder = network.encoders["text"]
    _, attention = encoder(text)
    first, _, last = text.lines()[2:]
    ids = torch.cat([torch.tensor(network.tokenizer.opening), *text.lines()[2:]])
    ids = torch.cat([ids, torch.tensor(network.tokenizer.closing)])
    [[heads]] = encoder.model(ids[None], output_attentions=True).attentions
    early, late = slice(1, 1 + len(first)), slice(-1 - len(last), -1)
    means = torch.cat([heads[:, late, early].mean((1, 2)), heads[:, early, late].mean((1, 2))])
    together, apart = attention.between(torch.tensor([4, 4]), torch.tensor([2, 0]))
    torch.testing.assert_close(together, (len(ids) * means + 0.02).log() + 1)
    assert not apart.any()


def test_training_masks_words_but_never_names_and_parsing_masks_nothing():
    network = random_network("modalities=text", "text.masking=0.999999")
    [rows] = examples_for(network, [chat(2)]).batch([0]).text.rows
    encoder, decode = network.encoders["text"], network.tokenizer._tokenizer.decode
    assert re.fullmatch(
        r"<s> John:(<mask>)+ Mary:(<mask>)+</s>", decode(encoder.train()._masked(rows)[0])
    )
    assert torch.equal(encoder.eval()._masked(rows), rows.ids)


def test_the_mix_weighs_the_top_layers(tmp_path):
    source = FIXTURE / "encoders/text"
    config = transformers.AutoConfig.from_pretrained(source, num_hidden_layers=3)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(source).save_pretrained(tmp_path)
    network = random_network("modalities=text", f"text.encoder={tmp_path}", "text.mix=2").eval()
    encoder, text = network.encoders["text"], examples_for(network, [chat(1)]).batch([0]).text
    encoder.mix.data = torch.tensor([0.25, 0.75]).log() / 8
    *_, second, third = encoder.model(text.rows[0].ids, output_hidden_states=True).hidden_states
    first_word = (0.25 * second + 0.75 * third)[0, text.spans[0, 1]]
    torch.testing.assert_close(encoder(text)[0][0, 0, 16:], first_word, atol=1e-4, rtol=0)


def test_the_loss_shares_a_child_among_its_parents():
    network = random_network("modalities=text")
    batch = examples_for(network, [chat(3, [(0, 2, "Comment"), (1, 2)], partial=True)]).batch([0])
    links = torch.tensor([0.5, 0.125, 0.375]).log().expand(1, 3, 3)
    scores = Scores(links, torch.zeros(1, 3, 3), torch.zeros(1, 3, 3, 2), None)
    terms = parsing_loss(scores, batch).values()
    assert [term.total.exp().item() for term in terms] == pytest.approx([4, 2, 8])
    assert [term.items for term in terms] == [1, 1, 1]


def test_prosody_hears_pitch_and_loudness():
    time = torch.arange(16_000) / 16_000
    low, high = (prosody(a * torch.sin(6.283 * f * time), 10) for a, f in [(0.5, 125), (0.05, 250)])
    assert (high - low)[5].tolist() == pytest.approx([1, 0, -2, 0], abs=0.1)


def test_a_wav2vec2_built_like_xlsr(tmp_path):
    source = FIXTURE / "encoders/audio"
    options = {"do_stable_layer_norm": True, "feat_extract_norm": "layer", "conv_bias": True}
    config = transformers.AutoConfig.from_pretrained(source, **options)
    whole = transformers.AutoModel.from_config(config).eval()
    whole.save_pretrained(tmp_path)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(tmp_path)
    encoder = AudioEncoder(tiny_config(f"audio.encoder={tmp_path}", "audio.layers=[1,2]").audio)
    wave = torch.randn(8000)
    states = whole(wave[None], output_hidden_states=True).hidden_states
    expected = [torch.nn.functional.layer_norm(states[i][0], [16]) for i in (1, 2)]
    torch.testing.assert_close(
        encoder.steps(wave)[:, :32], torch.cat(expected, 1), atol=5e-3, rtol=0
    )


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("text.encoder=/absent", "cannot be loaded"),
        (f"video.encoder={FIXTURE / 'encoders/text'}", "not an encoder like ViT"),
        ("audio.layers=[9]", "has 3 layers"),
    ],
    ids=["absent", "other-modality", "too-deep"],
)
def test_bad_encoders(override, message):
    with pytest.raises(InputError, match=message):
        random_network(override)


def test_a_timm_vit(tmp_path, filmed):
    save_for_hf(timm.create_model("test_vit"), tmp_path, safe_serialization=True)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(
        json.dumps(config | {"model_args": None})
    )  # as on the Hub
    network = random_network("modalities=video", f"video.encoder={tmp_path}").eval()
    before, after = (scores_of(network, [filmed(video=v)])[0] for v in [(0, 1, 2), (0, 3, 2)])
    assert (before - after).abs().max() > 1e-3


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.2)(torch.ones(333, 301))
    assert dropped.unique().tolist() == [0, 1.25]
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
