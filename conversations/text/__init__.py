"""Reads ids, numbers, dates, words and sentences out of text."""
