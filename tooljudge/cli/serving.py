"""The command that starts the HTTP service."""

from typing import Annotated

from typer import Option

from conversations.base.errors import missing_extra
from tooljudge.cli import options as shared
from tooljudge.cli.console import say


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
