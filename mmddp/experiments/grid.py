"""The systems that an ablation compares."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from mmddp.config import Config, load_config
from mmddp.config.systems import cannot_read
from mmddp.dialogue import Dialogue
from mmddp.errors import InputError
from mmddp.files import StrPath
from mmddp.media.clips import Clip, find_clips

_NOT_VARIED = {
    "modalities": "Use --modalities.",
    "seed": "Use --seeds.",
    "output": "Each run has its own folder under it.",
    "protocol": "Scores under different protocols cannot be compared.",
}


class Variant(NamedTuple):
    """One row of the table. `settings` holds its value for each varied key."""

    settings: dict[str, str]
    config: Config

    @property
    def name(self) -> str:
        settings = (f"{key}={value}" for key, value in self.settings.items())
        return ",".join([self.config.modality_name, *settings])


def offered_subsets(config: Config, train: Sequence[Dialogue]) -> list[str]:
    """Every subset of the config's modalities or, if it names none, of those that the data has.

    Subsets that the system cannot read are left out.
    """
    modalities: list[str] = list(config.modalities)
    if "modalities" not in config.model_fields_set:
        for modality in ("audio", "video"):
            if any(isinstance(clip, Clip) for d in train for clip in find_clips(d, modality)):
                modalities.append(modality)
    sizes = range(len(modalities) + 1)
    subsets = [names for n in sizes for names in combinations(modalities, n)]
    return ["+".join(names) or "none" for names in subsets if not cannot_read(config.system, names)]


def plan_variants(
    source: StrPath,
    overrides: Sequence[str],
    subsets: Iterable[str],
    vary: Mapping[str, Iterable[object]],
) -> list[Variant]:
    """Each subset with each combination of values. A bad one fails here, before any training."""
    values = {key: [str(value) for value in given] for key, given in vary.items()}
    for key, given in values.items():
        if key in _NOT_VARIED:
            raise InputError(f"{key} cannot be varied. {_NOT_VARIED[key]}")
        if len(set(given)) < 2:
            raise InputError(f"{key} needs two or more values to vary over, as in {key}=A,B.")
    variants = {}
    for chosen, subset in product(product(*values.values()), subsets):
        settings = dict(zip(values, chosen, strict=True))
        changes = [f"{key}={value}" for key, value in (settings | {"modalities": subset}).items()]
        variant = Variant(settings, load_config(source, [*overrides, *changes]))
        variants[variant.name] = variant
    return list(variants.values())


def reference(variant: Variant, variants: Sequence[Variant]) -> Variant | None:
    """What a row is measured against: text alone under its settings, else an earlier row."""
    first, own = variants[0], variant.config.modalities
    wanted = [(["text"], variant.settings), (own, first.settings)]
    if own != ["text"]:
        wanted.append((first.config.modalities, first.settings))
    for modalities, settings in wanted:
        for other in variants:
            if (other.config.modalities, other.settings) == (modalities, settings) and (
                other is not variant
            ):
                return other
    return None


def steps(variants: Sequence[Variant]) -> list[tuple[Variant, Variant]]:
    """Each (later, earlier) that differ in one thing: a modality added, or a setting changed."""

    def is_step(later: Variant, earlier: Variant) -> bool:
        ours, theirs = set(later.config.modalities), set(earlier.config.modalities)
        changed = [key for key in later.settings if later.settings[key] != earlier.settings[key]]
        if len(changed) == 1 and ours == theirs:
            return earlier.settings[changed[0]] == variants[0].settings[changed[0]]
        return not changed and theirs < ours and len(ours - theirs) == 1

    return [pair for pair in product(variants, variants) if is_step(*pair)]
