"""Getting a job's audio and video ready: checking every clip, and encoding each once."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from mmddp import ranks
from mmddp.config.schema import AudioConfig, ModelConfig, VideoConfig
from mmddp.console import counted, log, track
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.features.batch import MediaBatch
from mmddp.features.store import FeatureStore, load_entry, save_entry, was_shortened
from mmddp.media.clips import BadClip, Clip, find_clips
from mmddp.media.reading import read_clips


class Extractor(Protocol):
    @property
    def config(self) -> AudioConfig | VideoConfig: ...

    @property
    def fingerprint(self) -> str | None:
        """Changes with any weight or setting that changes the output. None while it trains."""

    def extract(self, clip: Tensor) -> Tensor: ...


class Unencoded(NamedTuple):
    """Stands for an encoder, where a system takes clips as they are."""

    config: AudioConfig | VideoConfig
    fingerprint: None = None

    def extract(self, clip: Tensor) -> Tensor:
        return clip


def unencoded(config: ModelConfig) -> dict[str, Unencoded]:
    return {modality: Unencoded(getattr(config, modality)) for modality in config.media_modalities}


class MediaSource:
    """The clips of one modality that could be read, and the way to their tensors."""

    def __init__(self, modality: str, config: AudioConfig | VideoConfig) -> None:
        self.modality, self.config = modality, config
        self.shortened: dict[Clip, bool] = {}
        self.faults: dict[Clip, BadClip] = {}
        self._entries: dict[Clip, Path] = {}

    def fill(
        self, clips: Sequence[Clip], encoder: Extractor, store: FeatureStore, strict: bool
    ) -> None:
        """Read the clips that the store lacks. A strict job stops encoding at the first fault."""
        for clip in clips:
            if not clip.path.is_file():
                self.faults[clip] = BadClip(f"{clip.path} does not exist")
            elif encoder.fingerprint is not None:
                self._entries[clip] = store.entry(clip, encoder.fingerprint)
        ordered = sorted(clips, key=Clip.place)
        rank, size = ranks.rank_and_size()
        mine = ordered[len(ordered) * rank // size : len(ordered) * (rank + 1) // size]
        self._read(mine, encoder, strict)
        self.faults = ranks.union(self.faults)
        if encoder.fingerprint is None:
            self.shortened = ranks.union(self.shortened)
        elif size > 1 and not (strict and self.faults):  # the others' clips, now in the store
            self._read([clip for clip in clips if clip not in self.shortened], encoder, strict)

    def fault(self, clip: Clip | BadClip) -> BadClip | None:
        return self.faults.get(clip) if isinstance(clip, Clip) else clip

    def usable(self, dialogue: Dialogue) -> list[Clip | None]:
        return [
            clip if isinstance(clip, Clip) and clip in self.shortened else None
            for clip in find_clips(dialogue, self.modality)
        ]

    def batch(self, clips: Sequence[Clip | None]) -> MediaBatch:
        present = [clip for clip in clips if clip is not None]
        tensors = {c: load_entry(self._entries[c]) for c in present if c in self._entries}
        for clip, decoded in read_clips(set(present) - set(tensors), self.config):
            if isinstance(decoded, BadClip):
                raise decoded
            tensors[clip] = torch.from_numpy(decoded[0])
        mask = torch.tensor([clip is not None for clip in clips])
        return MediaBatch(mask, [tensors[clip] for clip in present])

    def _read(self, clips: Sequence[Clip], encoder: Extractor, strict: bool) -> None:
        for clip in clips:
            if clip in self._entries and (cut := was_shortened(self._entries[clip])) is not None:
                self.shortened[clip] = cut
        wanted = [clip for clip in clips if clip not in self.shortened and clip not in self.faults]
        results = read_clips(wanted, self.config)
        for clip, decoded in track(results, f"Reading {self.modality}", len(wanted)):
            if isinstance(decoded, BadClip):
                self.faults[clip] = decoded
            elif not (strict and self.faults):
                content, self.shortened[clip] = decoded
                entry = self._entries.get(clip)
                if entry and was_shortened(entry) is None:
                    save_entry(entry, encoder.extract(torch.from_numpy(content)), decoded[1])


def prepare_media(
    splits: Mapping[str, Sequence[Dialogue]],
    encoders: Mapping[str, Extractor],
    store: FeatureStore,
    *,
    mask: Collection[str] = (),
    mask_bad: bool = False,
    remedy: str,
) -> dict[str, MediaSource]:
    """A source for each modality. Bad clips raise one error that lists them all, or are masked.

    `mask` names modalities to leave unread, and `remedy` tells the user how to mask bad clips.
    """
    sources = {}
    faults: list[str] = []
    for modality, encoder in encoders.items():
        sources[modality] = source = MediaSource(modality, encoder.config)
        if modality in mask:
            continue
        places = [
            (f"{split} {dialogue.title(position)}, utterance {index}".strip(), clip)
            for split, dialogues in splits.items()
            for position, dialogue in enumerate(dialogues)
            for index, clip in enumerate(find_clips(dialogue, modality))
        ]
        clips = list(dict.fromkeys(clip for _, clip in places if isinstance(clip, Clip)))
        source.fill(clips, encoder, store, strict=not mask_bad)
        found = ((place, source.fault(clip)) for place, clip in places)
        bad = [(place, str(fault)) for place, fault in found if fault]
        if bad and mask_bad:
            log.warning("Masked %d of %s.", len(bad), counted(len(places), f"{modality} clip"))
        elif not clips and len({fault for _, fault in bad}) == 1:
            faults.append(f"{modality}: every utterance {bad[0][1]}")
        else:
            faults += [f"{place}, {modality}: {fault}" for place, fault in bad]
        if shortened := sum(source.shortened.values()):
            limit = "audio.max_seconds" if modality == "audio" else "video.max_frames"
            total = counted(len(clips), f"{modality} clip")
            log.warning("Shortened %d of %s to %s.", shortened, total, limit)
    if faults:
        listing = "".join(f"\n  {fault}" for fault in faults)
        raise InputError(f"the model needs media that cannot be read:{listing}\n{remedy}")
    return sources
