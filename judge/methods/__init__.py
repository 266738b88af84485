"""The ways to get scores from a judge."""
