"""Helps to write a suite."""
