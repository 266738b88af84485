"""Conversations that were logged elsewhere. docs/logs.md describes the formats."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsonfile import JsonValue
from tooljudge.conversations.base.record import Json, digest_of
from tooljudge.conversations.logs.conversation import conversations_in
from tooljudge.conversations.logs.entries import LogEntry, entries, file_entries, with_history
from tooljudge.conversations.logs.history import joined
from tooljudge.conversations.logs.log import Log, Tools, Warn
from tooljudge.conversations.logs.trials import Trials
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript

SUITE = "import"

_UNNAMED = "log"
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".eval")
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


class _Found(NamedTuple):
    """A conversation, or what is wrong with it, and where it stands."""

    log: Log | InputError
    path: Path | None = None
    line: int | None = None
    number: int | None = None
    """From 1. None where it is the only one of its file."""

    def error(self, error: InputError) -> InputError:
        if error.file is not None:
            return error
        place = f"record {self.number}: " if self.number else ""
        return InputError(place + error.problem, error.fix, file=self.path, line=self.line)


def _found_in(
    records: Iterable[LogEntry | InputError], path: Path | None, tools: Tools
) -> list[_Found]:
    found: list[_Found] = []
    for entry in with_history(records):
        if isinstance(entry, InputError):
            found.append(_Found(entry))
        else:
            logs = conversations_in(entry.fields, tools)
            found += [_Found(log, path, entry.line) for log in logs]
    if not found:
        problem = f"the {'file' if path else 'log'} holds no conversation"
        return [_Found(InputError(problem, "Check that it is a log.", file=path))]
    if len(found) == 1:
        return found
    return [each._replace(number=number) for number, each in enumerate(found, 1)]


def _transcripts(
    found: list[_Found], model: str | None, warn: Warn
) -> Iterator[Transcript | InputError]:
    whole = joined({at: each.log for at, each in enumerate(found) if isinstance(each.log, Log)})
    naming = _Naming()
    for at, each in enumerate(found):
        log = each.log if isinstance(each.log, InputError) else whole.get(at)
        if log is None:
            continue
        if isinstance(log, Log) and not (log.fault or _has_reply(log)):
            fix = " ".join(log.warnings) or "Remove it from the log."
            log = InputError("the conversation has no assistant message", fix)
        if isinstance(log, InputError):
            yield each.error(log)
            continue
        for warning in log.warnings:
            warn(warning)
        path = each.path or Path(_UNNAMED)
        stem, source = jsontext.storable([path.stem, path.name])
        target = model or log.model or model_in_name(path)
        name, trial = naming.name(log, target, f"{stem}-{each.number}" if each.number else stem)
        yield Transcript(
            scenario=Scenario(
                id=name, suite=SUITE, variant=log.variant, tools=log.tools, tags=log.details.tags
            ),
            model=target,
            trial=trial,
            protocol=log.protocol,
            messages=log.messages,
            fault=log.fault,
            source=source,
            logged_id=log.details.id,
            time=log.details.time,
            metadata=log.details.metadata,
            reward=log.details.reward,
            label=_placed(log),
            failed_earlier=log.failed_earlier,
        )


def _placed(log: Log) -> Label | None:
    """Its label, without a message that is none of its replies."""
    label = log.details.label
    replies = [at for at, one in enumerate(log.messages) if one.role == "assistant"]
    return label.replace(message=None) if label and label.message not in replies else label


def _has_reply(log: Log) -> bool:
    return any(message.role == "assistant" for message in log.messages)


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
    warn: Warn = lambda _: None,
) -> Iterator[Transcript | InputError]:
    """Yields an error in place of each bad file or record, and goes on.

    `tools` serves the logs that hold no definitions. `model` replaces whatever a log says.
    `warn` is told, for each conversation, of anything in it that is not taken over.
    """
    found, seen = list[_Found](), set()
    for path in chain.from_iterable(_files(Path(given)) for given in paths):
        if isinstance(path, InputError):
            found.append(_Found(path))
        elif path.absolute() not in seen:
            seen.add(path.absolute())
            try:
                found += _found_in(file_entries(path), path, tools)
            except InputError as error:
                found.append(_Found(error))
    # Requests are joined after all files are read, as a proxy may write one file for each.
    yield from _transcripts(found, model, warn)


def read_log(
    value: Json, tools: Tools = None, model: str | None = None, warn: Warn = lambda _: None
) -> Transcript:
    """One conversation, in any format, from JSON in memory. Raises InputError for anything else."""
    found = _found_in(entries(iter([JsonValue(value, 1)])), None, tools)
    transcripts = []
    for each in _transcripts([each._replace(line=None) for each in found], model, warn):
        if isinstance(each, InputError):
            raise each
        transcripts.append(each)
    if len(transcripts) > 1:
        raise InputError(f"the log holds {len(transcripts)} conversations", "Give one at a time.")
    return transcripts[0]
