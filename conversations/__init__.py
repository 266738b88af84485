"""Scenarios and transcripts, and how they are read from suites, logs and replies."""
