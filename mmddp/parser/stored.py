"""Parsers that are kept in a model folder, and finding the one that a folder is for."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from mmddp.config.stored import DESCRIPTION, Description
from mmddp.config.systems import MAIN_NETWORK, WITHOUT_NETWORK
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.features.examples import Examples
from mmddp.features.media import Extractor, prepare_media
from mmddp.features.store import FeatureStore
from mmddp.features.tokens import Tokenizer
from mmddp.files import StrPath
from mmddp.parser.base import ParseOptions, Parser
from mmddp.parser.folder import SavedModel, write_model
from mmddp.parser.language import check_language
from mmddp.parser.shuffling import shuffled
lazy from mmddp.model.base import ParsingNetwork
lazy from mmddp.model.network import Network
lazy from mmddp.parser.given_pairs import PairLabeller
lazy from mmddp.parser.neural import NeuralParser

_REMEDY = (
    "Point --media at the files, or go without: --mask-bad-media for these clips, "
    "--mask MODALITY for a whole modality."
)


class StoredParser(Parser):
    def __init__(self, saved: SavedModel) -> None:
        self.saved, self.description = saved, saved.description
        self.modalities = self.description.config.modalities

    def save(self, folder: StrPath) -> None:
        path = Path(folder).expanduser()
        if (path / DESCRIPTION).exists():
            raise InputError(f"{path}: already holds a model. Choose another folder.")
        write_model(self.saved, path)

    def examples(
        self,
        dialogues: list[Dialogue],
        options: ParseOptions,
        encoders: Mapping[str, Extractor],
        tokenizer: Tokenizer | None = None,
    ) -> Examples:
        """The dialogues in windows, with their media read, masked and shuffled as asked."""
        if self.modalities and set(self.modalities) <= set(options.mask):
            raise InputError("every modality of this model is masked. Leave it one to read.")
        description = self.description
        if description.language:
            check_language(dialogues, description.language)
        media = prepare_media(
            {"": dialogues},
            encoders,
            FeatureStore(options.store),
            mask=options.mask,
            mask_bad=options.mask_bad_media,
            remedy=_REMEDY,
        )
        examples = Examples(
            dialogues, description.config, description.labels, tokenizer, media, description.acts
        )
        for modality in examples.clips.keys() & options.shuffle:
            examples.clips[modality] = shuffled(examples.clips[modality], options.seed, modality)
        return examples


def open_parser(saved: SavedModel, device: str | None, precision: str) -> Parser:
    system = saved.description.system
    if system in WITHOUT_NETWORK:
        parser: Parser = system_module(system).load(saved)
        return parser
    return (PairLabeller if system == "relations" else NeuralParser)(saved, device, precision)


def build_network(description: Description) -> ParsingNetwork:
    """The untrained network of a model."""
    system = description.system
    kind = Network if system in MAIN_NETWORK else system_module(system).Network
    return kind(description.config, description.labels, description.acts)


def system_module(system: str) -> ModuleType:
    return import_module(f"mmddp.systems.{system}")


def require_extra(system: str, library: str) -> None:
    if find_spec(library) is None:
        raise InputError(
            f"system={system} needs {library}. In the clone, run: pip install '.[{system}]'"
        )
