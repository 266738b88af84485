"""Widgets that draw what they are given. None of them reads the store."""
