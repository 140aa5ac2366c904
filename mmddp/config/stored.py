"""The settings that model folders and run folders hold, from this release or an earlier one."""

import json
import re
from pathlib import Path
from typing import Any

lazy from huggingface_hub import snapshot_download

from mmddp.config.schema import Calibration, ModelConfig, Section
from mmddp.config.systems import System
from mmddp.config.validation import validated
from mmddp.console import log
from mmddp.errors import InputError, located, shown
from mmddp.files import StrPath, read_text

FORMAT = 3
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"
DEFAULT = Path(__file__).parent.parent / "default"
"""The model folder of the parser that comes with the package."""

# What was done before each key existed, where its default does something else.
_BEFORE = {"pairs": {"several": False, "attention": False}, "text": {"mix": 1, "masking": 0}}


class Shot(Section):
    """A worked example that `system=prompt` shows before each question."""

    question: str
    answer: str


class Description(Section):
    """The content of model.json. `language` is the only one that the model knows, if it says."""

    format: int = FORMAT
    system: System = "default"
    labels: list[str]
    acts: tuple[str, ...] = ()
    config: ModelConfig
    calibration: Calibration = Calibration()
    language: str | None = None
    shots: tuple[Shot, ...] = ()


def upgraded(settings: Any) -> Any:
    """Stored settings, in which each key that is newer than they are keeps its old meaning."""
    if not isinstance(settings, dict):
        return settings
    return settings | {
        name: keys | settings[name]
        for name, keys in _BEFORE.items()
        if isinstance(settings.get(name), dict)
    }


def find_model(model: StrPath | None) -> Path:
    """The model folder that a run folder, model folder, Hub id or "default" stands for."""
    if model is None:
        return DEFAULT
    path = Path(model).expanduser()
    if (path / DESCRIPTION).is_file():
        return path
    if (path / "model" / DESCRIPTION).is_file():
        if not (path / "metrics.json").exists():
            log.warning("%s has not finished, so this is its best model so far.", path)
        return path / "model"
    if model == "default":
        return DEFAULT
    fix = "Give a run folder, a model folder, a Hub id or `default`."
    if path.exists():
        raise InputError(f"{path}: holds no {DESCRIPTION}. {fix}")
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(model)) or path.parent.is_dir():
        raise InputError(f"{path}: no such folder. {fix}")
    try:
        return Path(snapshot_download(str(model), allow_patterns=[DESCRIPTION, WEIGHTS]))
    except Exception:  # the Hub client and its HTTP library raise many unrelated types
        raise InputError(f"{model}: no such folder, nor a model the Hub will give. {fix}") from None


def read_description(folder: Path) -> Description:
    with located(folder / DESCRIPTION):
        try:
            record = json.loads(read_text(folder / DESCRIPTION))
            version, config = record["format"], record["config"]
        except json.JSONDecodeError, RecursionError, KeyError, TypeError:
            raise InputError("is damaged or incomplete. Copy the model again.") from None
        if version not in range(1, FORMAT + 1):
            raise InputError(
                f"has format {shown(version)}, and this mmddp reads up to {FORMAT}. Upgrade mmddp."
            )
        current = record | {"format": FORMAT, "config": upgraded(config)}
        return anchor_encoders(validated(Description, current), folder)


def anchor_encoders(description: Description, folder: Path) -> Description:
    """With absolute paths for the encoders that are folders, relative to `folder`."""
    config, sections = description.config, {}
    for modality in config.modalities:
        section = getattr(config, modality)
        if (path := folder / section.encoder).is_dir():
            sections[str(modality)] = section.model_copy(update={"encoder": str(path.resolve())})
    return description.model_copy(update={"config": config.model_copy(update=sections)})
