"""Known corpora: downloading them, and reading a run's splits."""

from mmddp.corpora.download import fetch

__all__ = ["fetch"]
