"""Runs and their evidence, in one SQLite file. docs/store.md describes it."""

from tooljudge.store.database import StoreError
from tooljudge.store.writer import Store

__all__ = ["Store", "StoreError"]
