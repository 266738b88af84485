"""Scores transcripts with a judge model, and audits that model."""
