"""Drafts of suites, from logs or by an author model."""
