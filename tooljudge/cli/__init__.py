"""The command line. Commands parse, call the service and display; they import it on use."""

import atexit
import gc
import sys

from conversations.base.errors import InputError
from tooljudge.cli.status import BAD_INPUT, INTERRUPTED

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    # Few objects here form cycles, and none is worth searching for as the process ends.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)

    from tooljudge.cli.app import build_app
    from tooljudge.cli.console import say

    # Results are UTF-8 wherever they go, and no character can end a run.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app()(prog_name="tooljudge")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        say(f"Error: {error.filename or 'the output'}: {error.strerror or error}.")
        sys.exit(BAD_INPUT)
