"""Scores transcripts with a model, and puts that model on trial."""
