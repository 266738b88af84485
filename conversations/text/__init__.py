"""Reads dates, numbers and sentences out of text."""
