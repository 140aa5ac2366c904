"""Builders that the tests share."""

import os
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import torch
from hypothesis import strategies as st

import mmddp
from mmddp import Dialogue, Link, Utterance
from mmddp.config.stored import Description
from mmddp.dialogue import RELATIONS
from mmddp.features.examples import Examples
from mmddp.features.media import prepare_media
from mmddp.features.store import FeatureStore
from mmddp.model.network import Network
from mmddp.parser.folder import SavedModel, write_model

ROOT = Path(__file__).parent.parent
FIXTURE = ROOT / "tests" / "fixtures" / "format-1"
CORPUS = ROOT / "mmddp" / "demo" / "corpus"
TINY = [
    *(f"{m}.encoder={FIXTURE / 'encoders' / m}" for m in ("text", "audio", "video")),
    "network.width=16",
    "trainer.precision=32",
    "trainer.accelerator=cpu",
]
"""Overrides for a network over tiny random encoders."""


def chat(size, links=None, speakers="ABC", **fields):
    """A dialogue of distinct utterances. `links` are (parent, child[, relation]) tuples."""
    utterances = [Utterance(f"line {i}", speakers[i % len(speakers)]) for i in range(size)]
    links = [(i - 1, i, "Comment") for i in range(1, size)] if links is None else links
    return Dialogue(utterances, [Link(*link) for link in links], **fields)


def tiny_config(*overrides):
    return mmddp.load_config("draddp", [*TINY, f"data.root={CORPUS}", *map(str, overrides)])


def python(*arguments, **options):
    """Run this Python with one thread, as tests run several at once."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | options.pop("env", {})
    command = [sys.executable, *map(str, arguments)]
    options = {"capture_output": True, "text": True, "timeout": 240, "cwd": ROOT} | options
    return subprocess.run(command, env=environment, **options)


@st.composite
def dialogues(draw, text=None, max_size=7):
    text = st.text(max_size=20) if text is None else text
    times = st.none() | st.floats(0, 9999).map(lambda t: round(t, 3))
    utterance = st.builds(
        lambda words, speaker, start: Utterance(words, speaker, start, start and start + 1),
        text,
        st.sampled_from([None, "Ann", "Bo", "李"]),
        times,
    )
    utterances = draw(st.lists(utterance, min_size=1, max_size=max_size))
    unit = st.integers(0, len(utterances) - 1)
    label = st.sampled_from([None, "Sequence", *RELATIONS[:3]])
    links = draw(
        st.lists(st.builds(Link, unit, unit, label, st.none() | st.floats(0, 1)), max_size=9)
    )
    links.sort(key=lambda link: link.child)
    return Dialogue(utterances, links, draw(st.sampled_from([None, "a", "b"])))


def write_media(
    path, seconds=4, *, pitch=200, shade=0, audio="aac", video="libx264", rate=16_000,
    layout="mono", times=None, late=0, offset=0, rotation=0,
):  # fmt: skip
    """A file that tells the time: in second t, the tone is pitch + 100 t Hz and the picture's left
    half has brightness shade + 10 t. Its sound starts `late`, and all its time stamps at `offset`.
    """
    with av.open(str(path), "w") as file:
        pictures = video and file.add_stream(video, 25, {"g": "50"}, width=64, height=32)
        sound = audio and file.add_stream(audio, rate, layout=layout)
        if pictures:
            if rotation:
                pictures.set_display_rotation(rotation)
            for time in times or [Fraction(i, 25) for i in range(int(25 * seconds))]:
                pixels = np.full((32, 64, 3), 255, np.uint8)
                pixels[:, :32] = (shade + 10 * int(time)) % 250
                frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
                frame.time_base, frame.pts = Fraction(1, 25), int(25 * (time + offset))
                file.mux(pictures.encode(frame))
            file.mux(pictures.encode(None))
        if sound:
            if audio == "mp3":  # at its default rate, pure tones overflow the encoder's buffer
                sound.cctx.bit_rate = 64_000
            t = np.arange(int(late * rate), int(seconds * rate)) / rate
            wave = 0.3 * np.sin(2 * np.pi * (pitch + 100 * np.floor(t)) * t)
            channels = np.tile(wave.astype("f4"), (len(av.AudioLayout(layout).channels), 1))
            frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
            frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
            frame.pts = int((late + offset) * rate)
            file.mux([*sound.encode(frame), *sound.encode(None)])
    return path


def random_network(*overrides):
    """A tiny network in which no trained weight is still the zero that it starts from."""
    torch.manual_seed(0)
    network = Network(tiny_config(*overrides).model_part(), ["Comment", "Result"])
    network.place(torch.device("cpu"), torch.float32)
    for weight in network.trained_weights().values():
        weight += 0.05 * torch.randn_like(weight)
    return network


def total_loss(network, batch):
    return sum(term.total for term in network.loss(batch).values())


def saved_model(network, weights=None):
    description = Description(labels=network.labels, config=network.config)
    return SavedModel(description, weights or network.trained_weights())


def save_network(network, folder):
    write_model(saved_model(network), folder)
    return mmddp.Parser.load(folder, precision="32", device="cpu")


def examples_for(network, dialogues, **options):
    encoders, store = network.clip_encoders, FeatureStore()
    media = prepare_media({"": dialogues}, encoders, store, remedy="", **options)
    return Examples(dialogues, network.config, network.labels, network.tokenizer, media)


def rewired(dialogue, random, error_rate):
    """The dialogue with about this share of its links given a random earlier parent."""
    links = [
        replace(link, parent=int(random.integers(link.child)))
        if random.random() < error_rate
        else link
        for link in dialogue.links
    ]
    return replace(dialogue, links=links)


@st.composite
def gold_and_predicted(draw):
    """Dialogues with at least one link, and the same dialogues with other links."""
    gold = [chat(3), *draw(st.lists(dialogues(), max_size=4))]
    others = [draw(dialogues()) for _ in gold]
    predicted = [
        replace(own, links=other.first(len(own.utterances)).links)
        for own, other in zip(gold, others, strict=True)
    ]
    return gold, predicted
