"""The eight rubrics, the rule-based checks and the metrics. Pure functions."""
