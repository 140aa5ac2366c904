"""Assembling a Config. Later sources win: defaults, init, preset, system, YAML file, overrides."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from mmddp.config.schema import Config, Section
from mmddp.config.stored import find_model, read_description, upgraded
from mmddp.config.systems import MAIN_NETWORK, System
from mmddp.config.validation import validated
from mmddp.errors import InputError, located, shown, unknown
from mmddp.files import StrPath, read_text

Settings = dict[str, Any]

# A wheel holds the presets inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent.parent
_PRESETS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


class _Early(Section):
    """The settings that say where others come from."""

    system: System = "default"
    init: str | None = None


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_PRESETS.glob("*.yaml"))}


def load_config(source: StrPath, overrides: Iterable[str] = ()) -> Config:
    """The settings of a preset or YAML file, with `key=value` overrides applied."""
    path = Path(source)
    if path.suffix.lower() in (".yaml", ".yml"):
        own = {"name": path.stem, **_read(path)}
        preset = own.pop("preset", None)
        if path.name == "config.yaml" and path.with_name("run.json").is_file():
            own = upgraded(own)
    else:
        own, preset = {}, str(source)
    with located(source):
        base = {} if preset is None else _preset(str(preset))
        changes = [own, *map(_override, overrides)]
        given = _merge(base, *changes)
        early = validated(_Early, {key: given[key] for key in given.keys() & _Early.model_fields})
        system = early.system
        if preset is None and own.get("system", system) != system:
            # A run's config.yaml spells out every setting, so the run would only change its name.
            raise InputError(f"holds the settings of system={own['system']}. Start from a preset.")
        overlay = _read(_PRESETS / "systems" / f"{system}.yaml")
        inherited = {} if early.init is None else _inherited(early.init)
        return validated(Config, _merge(inherited, base, overlay, *changes, resolve=True))


def _inherited(init: str) -> Settings:
    """The settings of the parts that a run takes over from the model that it starts from."""
    with located("init"):
        description = read_description(find_model(init))
        if description.system not in MAIN_NETWORK:
            raise InputError(
                f"{init} is of system={description.system}. Name a model of the main network."
            )
    config = description.config
    sections = {"network", "context", "pairs", "window", *config.modalities}
    return config.model_dump(include=sections | ({"fusion"} if config.media_modalities else set()))


def _preset(name: str) -> Settings:
    if name.lower() not in presets():
        raise unknown("preset", name, presets())
    own = {"name": name.lower(), **_read(presets()[name.lower()])}
    return _merge(_preset(own.pop("preset")), own) if "preset" in own else own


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
