"""The systems, and what each can do. docs/systems.md describes them."""

from collections.abc import Collection
from typing import Literal

System = Literal["default", "moddp", "relations", "bertline", "rltst", "llamipa", "local", "prompt"]

MAIN_NETWORK = ("default", "moddp", "relations")
"""The systems that are the main network, under different settings."""
WITHOUT_NETWORK = ("local", "prompt")
"""The systems that Lightning does not train."""
WITH_ACTS = ("default", "moddp", "rltst")

_NO_MEDIA = ("local", "relations", "bertline", "rltst")
_NEED_TEXT = ("bertline", "rltst", "llamipa")


def cannot_read(system: str, modalities: Collection[str]) -> str | None:
    """Why a system cannot work from just these modalities, if it cannot."""
    if system in _NO_MEDIA and set(modalities) - {"text"}:
        return "reads only text. Set modalities=text"
    if system in _NEED_TEXT and "text" not in modalities:
        return "needs text. Add it to modalities"
    return None
