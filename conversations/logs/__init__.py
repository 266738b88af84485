"""Conversations that were held elsewhere. docs/logs.md describes the formats."""
