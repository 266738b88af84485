"""The commands that start another front end."""

import sys
from typing import Annotated

from typer import Option

from tooljudge.cli import options as shared
from tooljudge.console import say
from tooljudge.conversations.base.errors import InputError, missing_extra


def serve(
    host: Annotated[
        str,
        Option("--host", metavar="ADDRESS", help="Any but loopback needs TOOLJUDGE_SERVE_TOKEN."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    config: shared.ConfigFile = None,
    db: shared.Db = None,
) -> None:
    """Score logs and start runs over HTTP."""
    try:
        from tooljudge.service.app import serve_until_stopped
    except ModuleNotFoundError:
        raise missing_extra("serve", "The service") from None

    serve_until_stopped(host, port, config, db, say)


def tui(db: shared.Db = None) -> None:
    """Launch runs, watch them, and review the evidence."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "`tooljudge tui` needs a terminal",
            "In a script or a pipe, use `tooljudge run`, `report` and `show`.",
        )
    from tooljudge.tui.app import run_app

    run_app(db)
