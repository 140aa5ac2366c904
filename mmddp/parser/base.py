"""The interface of every parser."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from mmddp.console import log
from mmddp.decoding import find_decoder
from mmddp.dialogue import Dialogue, Link
from mmddp.errors import InputError, unknown
from mmddp.evaluation.baseline import BASELINES
from mmddp.files import StrPath
from mmddp.media.clips import attach_media
from mmddp.parser.shuffling import shuffled, texts, with_texts

_WRITTEN_BY_PARSERS = ("candidates", "gates", "masked")


@dataclass(frozen=True)
class ParseOptions:
    """The arguments of `Parser.parse`."""

    decoder: str | None = None
    candidates: int = 0
    gates: bool = False
    mask: Collection[str] = ()
    mask_bad_media: bool = False
    store: StrPath | None = None
    shuffle: Collection[str] = ()
    seed: int = 0


class Parser(ABC):
    modalities: Collection[str] = ()

    @staticmethod
    def load(model: StrPath, *, device: str | None = None, precision: str = "auto") -> "Parser":
        """Load a run folder, a model folder, a Hub id, or a baseline: "last" or "last-other"."""
        if model in BASELINES:
            return Baseline(str(model))
        from mmddp.parser.folder import find_model, read_model

        saved = read_model(find_model(model))
        from mmddp.parser.neural import NeuralParser

        return NeuralParser(saved, device, precision)

    def parse(
        self,
        dialogues: Iterable[Dialogue],
        *,
        media: StrPath | None = None,
        decoder: str | None = None,
        candidates: int = 0,
        gates: bool = False,
        mask: Collection[str] = (),
        mask_bad_media: bool = False,
        store: StrPath | None = None,
        shuffle: Collection[str] = (),
        seed: int = 0,
    ) -> list[Dialogue]:
        """The dialogues, in order, with predicted links in place of any that they had.

        Args:
            media: One recording, or a pattern with `{dialogue}` and `{utterance}`.
            decoder: "greedy" or "mst", in place of the model's own.
            candidates: How many other parents to list in each utterance's `extra["candidates"]`.
            gates: Whether to give each utterance's fusion gates in `extra["gates"]`.
            mask: Modalities to go without, of "audio" and "video".
            mask_bad_media: Whether to go without clips that cannot be read, rather than stop.
            store: The folder of encoded clips.
            shuffle: Modalities to shuffle between all the utterances, as a control.
            seed: The seed of that shuffle.
        """
        if decoder is not None:
            find_decoder(decoder)  # a bad name fails before the work
        mask = _modalities(mask, "mask", ["audio", "video"])
        shuffle = _modalities(shuffle, "shuffle", ["text", "audio", "video"])
        if media is not None and not {"audio", "video"} & set(self.modalities):
            log.warning("This model reads no audio or video, so %s does not affect it.", media)
        blank = [unparsed(dialogue) for dialogue in attach_media(list(dialogues), media)]
        options = ParseOptions(
            decoder, candidates, gates, mask, mask_bad_media, store, shuffle, seed
        )
        if "text" not in shuffle:
            return self._parse(blank, options)
        mixed = with_texts(blank, shuffled(texts(blank), seed, "text"))
        return with_texts(self._parse(mixed, options), texts(blank))

    @abstractmethod
    def save(self, folder: StrPath) -> None:
        """Write a model folder that `Parser.load` opens."""

    @abstractmethod
    def _parse(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]: ...


@dataclass(eq=False)
class Baseline(Parser):
    name: str

    def save(self, folder: StrPath) -> None:
        raise InputError(f"a baseline has nothing to save. Load it as `{self.name}`.")

    def _parse(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        rule = BASELINES[self.name]
        return [
            replace(dialogue, links=[Link(*pair, label) for pair, label in rule(dialogue).items()])
            for dialogue in dialogues
        ]


def _modalities(given: Collection[str], verb: str, choices: list[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in choices:
            raise unknown(f"modality to {verb}", name, choices)
    return names


def unparsed(dialogue: Dialogue) -> Dialogue:
    """The dialogue without its links, or anything else that an earlier parse left on it."""
    utterances = [
        replace(u, extra={k: v for k, v in u.extra.items() if k not in _WRITTEN_BY_PARSERS})
        if not u.extra.keys().isdisjoint(_WRITTEN_BY_PARSERS)
        else u
        for u in dialogue.utterances
    ]
    return replace(dialogue, utterances=utterances, links=(), partial=None)
