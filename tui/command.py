"""The `tui` subcommand. Every start of `tooljudge` imports this, so it imports little itself."""

import sys

from conversations.base.errors import InputError
from tooljudge.cli.options import Db


def tui(db: Db = None) -> None:
    """Launch runs, watch them, and review the evidence."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "`tooljudge tui` needs a terminal",
            "In a script or a pipe, use `tooljudge run`, `report` and `show`.",
        )
    from tui.app import run_app

    run_app(db)
