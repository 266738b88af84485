import shutil
from pathlib import Path

import pytest

# Run 1 is judged, with a server's and a judge's fault, an override and an audit. Run 2 has trials
# and a variant, run 3 is a log, and run 4 is a benchmark's recorded predictions.
STORE = Path(__file__).with_name("store-509fdc7.db")


@pytest.fixture
def released(cli):
    """The command line, on a copy of a store that the first release wrote."""
    shutil.copy(STORE, cli.db)
    return cli
