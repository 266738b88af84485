"""Rule-based checks: what can be told from a transcript without a model."""
