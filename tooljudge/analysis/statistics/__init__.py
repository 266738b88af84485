"""Means with intervals, and paired tests. docs/statistics.md gives the method."""

from tooljudge.analysis.statistics.intervals import TOP_SCORE, Estimate, estimate, pass_hat_k

__all__ = ["TOP_SCORE", "Estimate", "estimate", "pass_hat_k"]
