"""Large synthetic inputs for benchmark.py."""

from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np
import openpyxl
import pysubs2
import torch
from praatio import textgrid

import mmddp
from mmddp import Dialogue
from mmddp.features.store import FeatureStore, save_entry
from mmddp.media.clips import find_clips

CUE_SECONDS, FPS, RATE = 2.4, 25, 48_000


def transcript(dialogues: list[Dialogue], length: int) -> Dialogue:
    """One long dialogue made of the utterances of many, with a cue every 2.4 seconds."""
    pool = cycle(utterance for dialogue in dialogues for utterance in dialogue.utterances)
    cues = enumerate(islice(pool, length))
    return Dialogue([replace(u, start=i * CUE_SECONDS, end=i * CUE_SECONDS + 2) for i, u in cues])


def user_files(dialogue: Dialogue, folder: Path) -> list[Path]:
    """A timed dialogue as subtitles, a plain transcript, a workbook and a TextGrid."""
    said, subtitles = dialogue.utterances, pysubs2.SSAFile()
    book, grid = openpyxl.Workbook(), textgrid.Textgrid()
    book.active.append(["speaker", "text", "start", "end"])
    for u in said:
        times = round(u.start * 1000), round(u.end * 1000)
        subtitles.append(pysubs2.SSAEvent(*times, f"{u.speaker}: {u.text}"))
        book.active.append([u.speaker, u.text.lstrip("=") or ".", u.start, u.end])
    for speaker in dict.fromkeys(u.speaker for u in said):
        intervals = [(u.start, u.end, u.text) for u in said if u.speaker == speaker]
        grid.addTier(textgrid.IntervalTier(speaker, intervals, 0, said[-1].end))
    folder.mkdir()
    for kind in ("srt", "vtt", "ass"):
        subtitles.save(folder / f"talk.{kind}")
    (folder / "talk.txt").write_text("\n".join(event.text for event in subtitles))
    book.save(folder / "talk.xlsx")
    grid.save(str(folder / "talk.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    return sorted(folder.iterdir())


def synthetic_recording(path: Path, minutes: int) -> Path:
    """A 720p H.264 pan over a pattern, with noise for sound: one minute, repeated."""
    random = np.random.default_rng(0)
    scene = random.integers(16, 235, (27, 80), np.uint8).repeat(40, 0).repeat(40, 1)
    with av.open(path, "w") as file:
        video = file.add_stream("libx264", FPS, {"preset": "veryfast"}, width=1280, height=720)
        audio = file.add_stream("aac", RATE, layout="stereo")
        packets = []
        for tick in range(60 * FPS):
            picture = np.ascontiguousarray(scene[:, tick : tick + 1280])
            packets += video.encode(av.VideoFrame.from_ndarray(picture, "yuv420p"))
        noise = random.normal(0, 0.1, (2, 60 * RATE - 1536)).astype("f4")
        sound = av.AudioFrame.from_ndarray(noise, "fltp", "stereo")
        sound.sample_rate, sound.pts = RATE, 0
        packets += [*video.encode(None), *audio.encode(sound), *audio.encode(None)]
        packets.sort(key=lambda packet: packet.dts * packet.time_base)
        for minute in range(minutes):
            for packet in packets:
                copy, shift = av.Packet(bytes(packet)), int(60 * minute / packet.time_base)
                copy.pts, copy.dts = packet.pts + shift, packet.dts + shift
                copy.stream, copy.time_base = packet.stream, packet.time_base
                copy.is_keyframe, copy.duration = packet.is_keyframe, packet.duration
                file.mux(copy)
    return path


def fill_store(dialogues: list[Dialogue], model: Path, folder: Path, store: Path) -> list[Dialogue]:
    """Give each utterance a span of its own, and store random features for it."""
    folder.mkdir()
    media = synthetic_recording(folder / "all.mp4", 1)
    encoders = mmddp.Parser.load(model).network.clip_encoders
    corpus, starts = [], iter(np.arange(0, 58, 1e-4).tolist())
    for dialogue in dialogues:
        spans = zip(dialogue.utterances, starts, strict=False)
        utterances = [replace(u, start=start, end=start + 2) for u, start in spans]
        corpus.append(replace(dialogue, utterances=utterances, media=media))
        for modality, encoder in encoders.items():
            for clip in find_clips(corpus[-1], modality):
                entry = FeatureStore(store).entry(clip, encoder.fingerprint)
                save_entry(entry, torch.randn(encoder.tokens, encoder.width), False)
    return corpus
