"""Scores and corpus statistics."""

from mmddp.evaluation.baseline import attach_to_previous
from mmddp.evaluation.scores import evaluate
from mmddp.evaluation.statistics import problems, stats

__all__ = ["attach_to_previous", "evaluate", "problems", "stats"]
