"""Grids of runs, and what they show."""

from mmddp.experiments.ablation import Ablation, ablate

__all__ = ["Ablation", "ablate"]
