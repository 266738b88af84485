"""Public data that the project does not bundle."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TOOLJUDGE_TEST_DATA") or Path(__file__).parents[3] / "shared" / "data")


def shared_data(relative):
    path = DATA / relative
    if not path.exists():
        pytest.skip(f"{relative} is not bundled; set TOOLJUDGE_TEST_DATA to a folder that has it")
    return path
