"""The interface of every parser."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from mmddp.console import log
from mmddp.decoding import find_decoder
from mmddp.dialogue import PREDICTED_ACT, Dialogue, Link
from mmddp.errors import InputError, unknown
from mmddp.evaluation.baseline import BASELINES
from mmddp.files import StrPath
from mmddp.media.clips import attach_media
from mmddp.parser.shuffling import shuffled, texts, with_texts
lazy from mmddp.config.stored import find_model
lazy from mmddp.media.checking import check_spans
lazy from mmddp.parser.folder import read_model
lazy from mmddp.parser.stored import open_parser

INVALID = "invalid_answer"
_WRITTEN_BY_PARSERS = ("candidates", "gates", "masked", INVALID, PREDICTED_ACT)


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
    def load(
        model: StrPath | None = None, *, device: str | None = None, precision: str = "auto"
    ) -> Parser:
        """Load a run folder, a model folder, a Hub id, or a baseline: "last" or "last-other".

        With no model, load the English parser that comes with mmddp.
        """
        if model in BASELINES:
            return Baseline(str(model))
        folder = find_model(model)  # a bad name fails before the wait for torch
        return open_parser(read_model(folder), device, precision)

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
            decoder: "greedy", "mst", "dag" or "ilp", in place of the model's own.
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
        blank = [self.blank(dialogue) for dialogue in attach_media(list(dialogues), media)]
        if media is not None and not mask_bad_media:
            self.check_viewable(blank)
        if not (self._reads_media or shuffle) and any(map(_has_media, blank)):
            log.warning(
                "This model was not trained on audio or video, so the media does not affect the "
                "graph. Only the viewer uses it."
            )
        options = ParseOptions(
            decoder, candidates, gates, mask, mask_bad_media, store, shuffle, seed
        )
        if "text" not in shuffle:
            return self.predict(blank, options)
        mixed = with_texts(blank, shuffled(texts(blank), seed, "text"))
        return with_texts(self.predict(mixed, options), texts(blank))

    def blank(self, dialogue: Dialogue) -> Dialogue:
        """What this parser may see of a dialogue."""
        return unparsed(dialogue)

    def check_viewable(self, dialogues: Sequence[Dialogue]) -> None:
        """Refuse a recording that does not fit. A model that reads it finds that out anyway."""
        if not self._reads_media:
            check_spans(dialogues, "Give the right recording, or go on with --mask-bad-media.")

    @property
    def _reads_media(self) -> bool:
        return not {"audio", "video"}.isdisjoint(self.modalities)

    @abstractmethod
    def save(self, folder: StrPath) -> None:
        """Write a model folder that `Parser.load` opens."""

    @abstractmethod
    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        """What `parse` does once it has checked its arguments and made the dialogues blank."""


@dataclass(eq=False)
class Baseline(Parser):
    name: str

    def save(self, folder: StrPath) -> None:
        raise InputError(f"a baseline has nothing to save. Load it as `{self.name}`.")

    def predict(self, dialogues: list[Dialogue], options: ParseOptions) -> list[Dialogue]:
        rule = BASELINES[self.name]
        return [
            replace(dialogue, links=[Link(*pair, label) for pair, label in rule(dialogue).items()])
            for dialogue in dialogues
        ]


def _has_media(dialogue: Dialogue) -> bool:
    return bool(dialogue.media) or any(u.audio or u.video for u in dialogue.utterances)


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
