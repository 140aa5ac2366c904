"""Training a parser with Lightning."""

from mmddp.training.job import Run, train

__all__ = ["Run", "train"]
