"""Audits a judge with conversations whose right verdict is known."""
