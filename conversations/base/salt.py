"""The secret without which nobody can test a guess against a masked value's stand-in."""

import os
from contextlib import suppress
from functools import cache
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path


@cache
def users_salt() -> bytes:
    """Made on first use. Where it cannot be kept, it lasts as long as the process."""
    path, fresh = user_data_path("tooljudge") / "salt", os.urandom(32)
    with suppress(OSError):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # The file is its owner's alone. A link shows it whole, and replaces no other process's.
            with NamedTemporaryFile(dir=path.parent, buffering=0) as file:
                file.write(fresh)
                with suppress(FileExistsError):
                    os.link(file.name, path)
        return path.read_bytes() or fresh
    return fresh
