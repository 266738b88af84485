"""Conversations that were logged elsewhere. docs/import.md describes the formats."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from conversations.base import jsontext
from conversations.base.errors import InputError
from conversations.base.fields import folded
from conversations.base.record import digest_of
from conversations.logs.entries import Entry, entries
from conversations.logs.formats import FORMATS
from conversations.logs.log import Log, Tools
from conversations.logs.trials import Trials
from conversations.model.scenario import Scenario
from conversations.model.transcript import Transcript

SUITE = "import"

_EXPECT_UNUSED = (
    "An `expect` in a log is not scored. Write it in a suite, and name that with --suite."
)
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TIME_STAMP = re.compile(
    r"(?<!\d)(?:20\d\d-\d\d-\d\d(?:[-_T ]\d\d[-:.]?\d\d(?:[-:.]?\d\d)?Z?)?"
    r"|20\d{6}[-_T]?\d{4,6}Z?)(?!\d)"
)
_SIZED = re.compile(r"([^:]+?)[-_](e?\d+(?:[.x]\d+)?[bm](?:[-_.].*)?)", re.IGNORECASE)
_TAU_RUN = re.compile(r"(?:tool-calling|act|react|few-shot)-(.+)-\d\.\d+_range_.*")


def model_in_name(path: Path) -> str:
    """`2025-06-14-00-32-51-gemma3-12b-it-qat.json` names `gemma3:12b-it-qat`."""
    stem = jsontext.storable(path.stem)
    if run := _TAU_RUN.fullmatch(stem):
        return run[1]
    name: str = _TIME_STAMP.sub("", stem).strip("-_ .") or stem
    sized = _SIZED.fullmatch(name)
    if sized:
        return f"{sized[1]}:{sized[2]}"
    # A hosted model's own name may end in a date.
    return str(stem) if re.fullmatch(rf"{re.escape(name)}-\d{{4}}-\d\d-\d\d", stem) else name


class _Naming:
    """Keeps each model's (scenario, variant, trial) unique, and one task's id the same."""

    def __init__(self) -> None:
        self._trials = Trials()
        self._suite_of: dict[str, str] = {}
        self._script_of: dict[str, str] = {}
        self._id_of_script: dict[str, str] = {}

    def name(self, log: Log, model: str, place: str) -> tuple[str, int]:
        name = log.id or self._unnamed(log, model, place)
        if self._suite_of.setdefault(name, log.suite) != log.suite:
            name = f"{log.suite}/{name}"
        return name, self._trials.take((model, name, log.variant), log.trial)

    def _unnamed(self, log: Log, model: str, place: str) -> str:
        """Another model that was told exactly the same things had the same task."""
        told = (each for each in log.messages if each.role in ("system", "user"))
        script = digest_of(*(each.content for each in told if not each.results))
        known = self._id_of_script.get(script)
        if known is not None and (model, known, log.variant) not in self._trials:
            return known
        name = place
        if self._script_of.setdefault(name, script) != script:
            name = f"{place}-{script[:6]}"
        self._id_of_script.setdefault(script, name)
        return name


def _read_entry(entry: Entry, tools: Tools) -> Log:
    try:
        fields = jsontext.storable(entry.fields)
        log = next(filter(None, (each.read(fields, tools) for each in FORMATS)), None)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "call"
        raise InputError(f"a message's {field} is not valid: {first['msg']}", "Mend it.") from None
    except ValueError as error:
        raise InputError(str(error), "Mend or remove the record.") from None
    if log is None:
        raise InputError(
            "this is not a conversation",
            "Give a list of messages, or an object with `messages`, `request` or `traj`.",
        )
    if log.fault is None and not any(message.role == "assistant" for message in log.messages):
        raise InputError("the conversation has no assistant message", "Remove it from the log.")
    return log


def _has_expectations(entry: Entry) -> bool:
    lists = (value for value in entry.fields.values() if isinstance(value, list))
    holders = chain([entry.fields], (folded(item) for items in lists for item in items))
    return any(key.startswith("expect") for holder in holders for key in holder)


def _read_file(
    path: Path, tools: Tools, model: str | None, naming: _Naming, warn: Callable[[str], None]
) -> Iterator[Transcript | InputError]:
    stem, source = jsontext.storable([path.stem, path.name])
    for entry in entries(path):
        if isinstance(entry, InputError):
            yield entry
            continue
        try:
            log = _read_entry(entry, tools)
        except InputError as error:
            place = f"record {entry.number}: " if entry.number else ""
            yield InputError(place + error.problem, error.fix, file=path, line=entry.line)
            continue
        if _has_expectations(entry):
            warn(_EXPECT_UNUSED)
        target = model or log.model or model_in_name(path)
        name, trial = naming.name(log, target, f"{stem}-{entry.number}" if entry.number else stem)
        yield Transcript(
            scenario=Scenario(id=name, suite=SUITE, variant=log.variant, tools=log.tools),
            model=target,
            trial=trial,
            protocol=log.protocol,
            messages=log.messages,
            fault=log.fault,
            source=source,
        )


def _files(path: Path) -> Sequence[Path | InputError]:
    try:
        if not path.is_dir():
            return [path]
        names = [each for each in path.iterdir() if not each.name.startswith(".")]
    except OSError as error:
        return [InputError(f"cannot be read: {error.strerror}", "Check the path.", file=path)]
    empty = InputError("the folder has no .json or .jsonl file", "Name the logs.", file=path)
    return sorted(each for each in names if each.suffix.lower() in _SUFFIXES) or [empty]


def read_logs(
    paths: Iterable[str | Path],
    tools: Tools = None,
    model: str | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Iterator[Transcript | InputError]:
    """Yields an error in place of each bad file or record, and goes on.

    `tools` serves the logs that hold no definitions. `model` replaces whatever a log says.
    `warn` is told, for each conversation, of anything in it that is not taken over.
    """
    naming, seen = _Naming(), set()
    for path in chain.from_iterable(_files(Path(given)) for given in paths):
        if isinstance(path, InputError):
            yield path
        elif path.absolute() not in seen:
            seen.add(path.absolute())
            try:
                yield from _read_file(path, tools, model, naming, warn)
            except InputError as error:
                yield error
