"""What every reader is given."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mmddp.files import read_text


class Source(NamedTuple):
    """A file, and for a table the user's own names for its columns, by field."""

    path: Path
    columns: Mapping[str, str]

    @property
    def folder(self) -> Path:
        """What its media paths are relative to."""
        return self.path.parent.resolve()

    def text(self) -> str:
        return read_text(self.path)

    def lines(self) -> list[str]:
        return [line.strip() for line in re.split(r"\r*\n|\r", self.text())]
