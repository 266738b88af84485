"""Side B against side A, paired by scenario. docs/scoring.md gives the method."""

from tooljudge.analysis.comparison.build import compare
from tooljudge.analysis.comparison.schema import MARGIN, Comparison, Flip, Side

__all__ = ["MARGIN", "Comparison", "Flip", "Side", "compare"]
