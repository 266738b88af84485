import gc
import os
import sys
from pathlib import Path

import pytest

# Containers often turn bytecode off. Each process that a test starts would then compile anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The salt of stand-ins is not to be written among the developer's own data.
os.environ["XDG_DATA_HOME"] = str(Path(__file__).parents[1] / ".pytest_cache" / "data")
# A full collection walks every loaded library and suite.
gc.set_threshold(50_000, 20, 20)

from tests.support.cli import cli  # noqa: E402
from tests.support.trust import checks  # noqa: E402

__all__ = ["checks", "cli"]


@pytest.hookimpl(trylast=True)
def pytest_collection_finish():
    gc.freeze()


def pytest_sessionfinish():
    """Spares pytest's closing collections the suites and libraries that the tests loaded."""
    gc.collect()
    gc.freeze()
