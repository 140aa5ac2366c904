"""Assembling a Config. Later sources win: defaults, preset, system, YAML file, overrides."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mmddp.config.schema import Config, Section
from mmddp.errors import InputError, located, shown, unknown
from mmddp.files import StrPath, read_text

S = TypeVar("S", bound=Section)
Settings = dict[str, Any]

# A wheel holds the presets inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent.parent
_PRESETS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_PRESETS.glob("*.yaml"))}


def load_config(source: StrPath, overrides: Iterable[str] = ()) -> Config:
    """The settings of a preset or YAML file, with `key=value` overrides applied."""
    path = Path(source)
    if path.suffix.lower() in (".yaml", ".yml"):
        own = {"name": path.stem, **_read(path)}
        preset = own.pop("preset", None)
    else:
        own, preset = {}, str(source)
    with located(source):
        base = {} if preset is None else _preset(str(preset))
        changes = [own, *map(_override, overrides)]
        system = validated(
            Config, {"system": _merge(base, *changes).get("system", "default")}
        ).system
        if preset is None and own.get("system", system) != system:
            # A run's config.yaml spells out every setting, so the run would only change its name.
            raise InputError(f"holds the settings of system={own['system']}. Start from a preset.")
        overlay = _read(_PRESETS / "systems" / f"{system}.yaml")
        return validated(Config, _merge(base, overlay, *changes, resolve=True))


def validated(schema: type[S], settings: object) -> S:
    """`settings` as an instance of `schema`, or an error that names every bad key and value."""
    try:
        return schema.model_validate(settings)
    except ValidationError as error:
        raise InputError("\n".join(_explain(schema, e) for e in error.errors())) from None


def _explain(schema: Any, error: ErrorDetails) -> str:
    key = ".".join(str(part) for part in error["loc"] if isinstance(part, str))
    if error["type"] == "extra_forbidden":
        sections = [str(part) for part in error["loc"][:-1]]
        for section in sections:
            schema = schema.model_fields[section].annotation
        return str(unknown("key", key, [".".join([*sections, f]) for f in schema.model_fields]))
    if error["type"] == "value_error":
        return f"{key}: {error['ctx']['error']}."
    if error["type"] == "model_type":
        return f"{key} is {shown(error['input'])}, but is a section. Set {key}.KEY instead."
    return f"{key} is {shown(error['input'])}. {error['msg']}."


def _preset(name: str) -> Settings:
    if name.lower() not in presets():
        raise unknown("preset", name, presets())
    return {"name": name.lower(), **_read(presets()[name.lower()])}


def _read(path: Path) -> Settings:
    with located(path):
        settings = _yaml(read_text(path)) or {}
        if not isinstance(settings, dict):
            raise InputError(f"holds {shown(settings)}. Write `key: value` lines.")
        return settings


def _yaml(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"not valid YAML: {' '.join(str(error).split())}") from None


def _override(override: str) -> Settings:
    key, equals, text = override.partition("=")
    if not (key and equals):
        raise InputError(f"the override {shown(override)} is not of the form key=value.")
    # The schema converts scalars, as only it knows that `output=010` is a name and not an 8.
    is_pattern = key == "data.media" or (text.startswith("{") and ":" not in text)
    needs_yaml = key.startswith("trainer.") or (text.startswith(("[", "{")) and not is_pattern)
    is_null = text.lower() in ("null", "none", "") and key != "modalities"
    value = None if is_null else _yaml(text) if needs_yaml else text
    for part in reversed(key.split(".")[1:]):
        value = {part: value}
    return {key.split(".")[0]: value}


def _merge(*layers: Settings, resolve: bool = False) -> Any:
    try:
        return OmegaConf.to_container(OmegaConf.merge(*layers), resolve=resolve)
    except (OmegaConfBaseException, TypeError) as error:
        raise InputError(" ".join(str(error).split())) from None
