"""Conversations that were held elsewhere. docs/import.md describes the formats."""
