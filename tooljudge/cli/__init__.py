"""The command line. Commands parse, call the service and display; they import it on use."""

import sys

from tooljudge.cli.app import build_app
from tooljudge.cli.status import BAD_INPUT, INTERRUPTED
from tooljudge.cli.termination import stopping_cleanly
from tooljudge.console import say
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import noting_inputs


def main() -> None:
    # Write UTF-8 everywhere, so that no character can crash a run.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    overview = sys.argv[1:] in ([], ["-h"], ["--help"], ["--version"])
    try:
        with stopping_cleanly(), noting_inputs():
            build_app(overview=overview, only="".join(sys.argv[1:2]))(prog_name="tooljudge")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        say(f"Error: {error.filename or 'the output'}: {error.strerror or error}.")
        sys.exit(BAD_INPUT)
