"""What every reader is given."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from mmddp.errors import InputError
from mmddp.files import read_text


class Source(NamedTuple):
    """A file, the user's own names for a table's columns, and how to flatten Glozz's CDUs."""

    path: Path
    columns: Mapping[str, str]
    cdus: str

    @property
    def folder(self) -> Path:
        """What its media paths are relative to."""
        return self.path.parent.resolve()

    def text(self) -> str:
        return read_text(self.path)

    def xml(self, program: str) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self.text().lstrip())
        except ElementTree.ParseError as error:
            raise InputError(f"is not valid XML ({error}). Save it again from {program}.") from None

    def lines(self) -> list[str]:
        return [line.strip() for line in re.split(r"\r*\n|\r", self.text())]
