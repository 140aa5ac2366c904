"""Loading a parser and parsing with it."""

from mmddp.parser.base import Parser

__all__ = ["Parser"]
