"""Scores and corpus statistics."""

from mmddp.evaluation.scores import evaluate
from mmddp.evaluation.statistics import problems, stats

__all__ = ["evaluate", "problems", "stats"]
