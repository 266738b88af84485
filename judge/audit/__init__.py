"""Puts a judge on trial, with conversations whose right verdict is known."""
