"""What a store holds, as others may see it, and the files that it must protect."""

import os
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.model.label import Label
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.store.records import Conversation, Override, Result, Run
from tooljudge.store.writer import Store


class MaskedStore(Store):
    """Masks evidence as it is read, before any format can shorten or escape a key."""

    def __init__(self, store: Store) -> None:
        vars(self).update(vars(store))
        self._store = store
        self.masked = Masker()

    def conversation(self, conversation: int | Result) -> Conversation:
        return self.masked(self._store.conversation(conversation))

    def assessment(self, conversation: int) -> Assessment | None:
        return self.conversation(conversation).assessment

    def verdicts(self, conversation: int) -> dict[str, dict[str, Verdict]]:
        return self.masked(self._store.verdicts(conversation))

    def label(self, conversation: int) -> Label | None:
        return self.masked(self._store.label(conversation))

    def overrides(self, conversation: int) -> dict[str, Override]:
        return self.masked(self._store.overrides(conversation))


def stored_inputs(runs: Iterable[Run]) -> Iterator[str | Path]:
    """The files that they were made from. They are found only when they are asked for."""
    for run in runs:
        yield from run.setup.inputs
        # The command also names what a later judge was given, and all that an older run read.
        named = [*shlex.split(run.setup.command), *(one.source for one in run.setup.suites)]
        for word in filter(None, named[2:] if run.setup.command else named):
            yield word
            if not run.setup.inputs and os.path.isdir(word):  # noqa: PTH112
                files = Path(word).rglob("*")
                yield from (one for one in files if one.suffix in (".json", ".jsonl", ".yaml"))
