"""The run folder, which belongs to one combination of settings and data."""

import hashlib
import json
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout
from pydantic import ValidationError

from mmddp.config import Config
from mmddp.config.stored import WEIGHTS, find_model, upgraded
from mmddp.corpora.splits import Splits
from mmddp.errors import InputError, shown
from mmddp.features.store import file_digest
from mmddp.files import write_text
from mmddp.media.clips import Clip, find_clips

FORMAT = 1
# The checksum of the weights that `init=default` stood for until version 0.4.0.
_FIRST_DEFAULT = "8fbb6a669eb5656a93ffce1bf4127f063f83b347e24fd49395539a999236e660"


class RunFolder:
    def __init__(self, config: Config, splits: Splits) -> None:
        self.config = config
        self._inputs = _input_digests(config, splits)
        init = _digests([find_model(config.init) / WEIGHTS] if config.init else [])
        self._identity = {
            "format": FORMAT,
            "data": _checksum(self._inputs + init),
            "config": _settings(config),
        }
        digest = _checksum(json.dumps(self._identity, sort_keys=True))
        self.path = Path(config.output or f"lightning_logs/{config.name}-{digest[:8]}").expanduser()
        self.model = self.path / "model"
        self.checkpoint = self.path / "resume.ckpt"
        self._metrics, self._record = self.path / "metrics.json", self.path / "run.json"
        self._held = ExitStack()

    def check(self) -> None:
        """Refuse a folder that holds anything but this same run."""
        fix = "Set output= to another folder, or delete this one."
        if self._record.is_file():
            stored = self._stored_identity()
            past_its_start = self.checkpoint.is_file() or self._metrics.is_file()
            if past_its_start and stored.get("data") == _checksum(self._inputs + _FIRST_DEFAULT):
                self._identity["data"] = stored["data"]
            if difference := _difference(self._identity, stored):
                raise InputError(f"{self.path}: holds another run, with {difference}. {fix}")
        elif self.path.is_file() or any(not p.name.startswith(".") for p in self.path.glob("*")):
            raise InputError(
                f"{self.path}: is not empty, and holds no run of these settings. {fix}"
            )

    def _stored_identity(self) -> dict[str, Any]:
        """With the settings that were added after the record was written."""
        record = _read_json(self._record)
        with suppress(ValidationError):  # which leaves the bad setting to be named as a difference
            record["config"] = _settings(Config.model_validate(upgraded(record.get("config"))))
        return record

    def claim(self) -> None:
        """Take the folder until `release`."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._held.enter_context(FileLock(self.path / ".lock", blocking=False))
        except Timeout:
            raise InputError(
                f"{self.path}: a running job is using it. Wait for that job."
            ) from None
        self.check()
        for scratch in self.path.rglob(".*.part"):  # left by a job that was killed
            scratch.unlink()
        write_text(self._record, json.dumps(self._identity, indent=2) + "\n")
        settings = self.config.model_dump()
        write_text(
            self.path / "config.yaml", yaml.dump(settings, sort_keys=False, allow_unicode=True)
        )

    def release(self) -> None:
        self._held.close()

    def metrics(self) -> dict[str, Any] | None:
        """The results, if the run has finished."""
        return _read_json(self._metrics) if self._metrics.is_file() else None

    def finish(self, metrics: dict[str, Any]) -> None:
        write_text(self._metrics, json.dumps(metrics, indent=2) + "\n")
        self.checkpoint.unlink(missing_ok=True)


def _settings(config: Config) -> dict[str, Any]:
    """Those that affect the result."""
    settings = config.model_dump(exclude={"output": True, "name": True, "data": {"store"}})
    if config.system != "bertline":
        del settings["bertline"]
    return settings


def _read_json(path: Path) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(record := json.loads(path.read_bytes()), dict):
            return record
    raise InputError(f"{path}: is damaged. Set output= to another folder, or delete this one.")


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _input_digests(config: Config, splits: Splits) -> str:
    clips = [
        clip
        for modality in config.media_modalities
        for dialogues in splits.dialogues.values()
        for dialogue in dialogues
        for clip in find_clips(dialogue, modality)
    ]
    media = dict.fromkeys(clip.path for clip in clips if isinstance(clip, Clip))
    return _digests([*splits.files, *media])


def _digests(paths: list[Path]) -> str:
    return "".join(file_digest(path) for path in paths if path.is_file())


def _difference(ours: Any, theirs: Any, key: str = "") -> str | None:
    """The first thing in which another run's record differs from ours."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        names = sorted(ours.keys() | theirs.keys())
        found = (_difference(ours.get(n), theirs.get(n), f"{key}.{n}") for n in names)
        return next(filter(None, found), None)
    if ours == theirs:
        return None
    if key == ".data":
        return "different data in its files or its init"
    return f"{key.removeprefix('.config')[1:]}={shown(theirs)} where this one has {shown(ours)}"
