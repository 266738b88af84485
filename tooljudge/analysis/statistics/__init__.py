"""Means with intervals, and paired tests. docs/scoring.md gives the method."""

from tooljudge.analysis.statistics.intervals import TOP_SCORE, Estimate

__all__ = ["TOP_SCORE", "Estimate"]
