"""Brings the runs and export files that a user names into one store, to report on them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tooljudge.analysis.comparison.naming import is_file
from tooljudge.conversations.base.errors import InputError
from tooljudge.runs.exports.reading import read_export
from tooljudge.store import Store
from tooljudge.store.locks import IN_MEMORY
from tooljudge.store.restoring import copy_run, restore_run

Name = int | str | Path
"""A run's number, a run's label, or an export file."""


@contextmanager
def gathered(store: Store, names: Sequence[Name]) -> Iterator[tuple[Store, list[int]]]:
    """A store that holds them all, and their numbers in it. `store` is never written to."""
    found = list(dict.fromkeys(_found(store, name) for name in names))
    own = [one for one in found if isinstance(one, int)]
    if own == found:
        yield store, own
        return
    # A file's run must not take the number of one that the user can name in a command.
    last = store.run().id if own else 0
    with Store(IN_MEMORY) as joined:
        joined.create()
        for run in own:
            copy_run(store, run, joined)
        runs = []
        for one in found:
            if isinstance(one, int):
                runs.append(one)
                continue
            for read in read_export(one):
                is_first = not last and read.id > 0
                last = read.id if is_first else last + 1
                restored = (read.created, read.setup, read.conversations)
                runs.append(restore_run(joined, *restored, number=last, keeps_ids=is_first))
        yield joined, runs


def _found(store: Store, name: Name) -> int | Path:
    """A number is a run's. A label takes precedence over a file, as it does in `compare`."""
    if isinstance(name, int) or (isinstance(name, str) and name.isdecimal()):
        return store.run_called(name).id
    if isinstance(name, str) and any(run.setup.label == name for run in store.runs() if name):
        return store.run_called(name).id
    path = Path(name)
    if is_file(path):
        return path
    if isinstance(name, Path) or path.suffix.lower() in (".jsonl", ".json") or _is_folder(path):
        problem = "this is a folder" if _is_folder(path) else "no such file"
        raise InputError(problem, "Name a file that `tooljudge export` wrote.", file=name)
    return store.run_called(name).id


def _is_folder(path: Path) -> bool:
    return bool(path.name) and os.path.isdir(path)  # noqa: PTH112
