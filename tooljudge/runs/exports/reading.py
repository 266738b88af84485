"""Reads the runs of an export file, and makes sure that each is whole."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsonfile import read_json_items
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.logs.exported import whole_message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.assessment import Assessment
from tooljudge.runs.exports.lines import (
    Head,
    Line,
    messages_digest,
    without_access,
    without_code,
)
from tooljudge.runs.exports.older import with_stored
from tooljudge.store.records import Checks, Origin, Setup
from tooljudge.store.restoring import Restored

FIX = "Write it again with: tooljudge export RUN -o FILE"
_TOP_SCORE = 5


class ExportedRun(NamedTuple):
    id: int
    created: str
    setup: Setup
    conversations: list[Restored]
    has_scenarios: bool
    """False for an older export, which cannot be scored again as it was."""


def read_lines(path: Path) -> Iterator[tuple[int, Line]]:
    """Each with its number in the file."""
    is_empty = True
    for item in read_json_items(path, FIX):
        with explained(path, item.line):
            line = Line.model_validate(item.data)
        is_empty = False
        yield item.line, line
    if is_empty:
        raise InputError("it has no conversations", FIX, file=path)


@contextmanager
def explained(path: Path, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError, KeyError) as error:
        why = str(error)
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            why = f"{'.'.join(map(str, first['loc'])) or 'the line'}: {first['msg']}"
        problem = f"this is not a line of an export ({why})"
        raise InputError(problem, FIX, file=path, line=line) from None


def read_export(path: Path) -> list[ExportedRun]:
    """Exports may be joined end to end, so a file can hold several runs."""
    runs: dict[tuple[int, str], dict[int, tuple[int, Line]]] = defaultdict(dict)
    for number, line in read_lines(path):
        lines = runs[line.run, line.stored.run if line.stored else ""]
        if line.id in lines:
            problem = f"{line.model} is in this file more than once"
            raise InputError(problem, "Keep one run in each file.", file=path, line=number)
        lines[line.id] = number, line
    return [_run(path, [lines[id] for id in sorted(lines)]) for lines in runs.values()]


def _run(path: Path, numbered: Sequence[tuple[int, Line]]) -> ExportedRun:
    lines = [line for _, line in numbered]
    has_scenarios = all(line.stored for line in lines)
    with explained(path):
        lines = lines if has_scenarios else with_stored(lines)
    stored = [(line.model, line.stored) for line in lines if line.stored]
    heads = {model: one.head for model, one in stored if one.head}
    scenarios = {one.scenario_key: without_code(one.scenario) for _, one in stored if one.scenario}
    for model, count in Counter(line.model for line in lines).items():
        if model not in heads or heads[model].conversations != count:
            whole = f" of {heads[model].conversations:,}" if model in heads else ""
            problem = f"it lacks some conversations of {model}, and has {count:,}{whole}"
            raise InputError(problem, FIX, file=path)
    conversations = []
    for (number, _), line in zip(numbered, lines, strict=True):
        with explained(path, number):
            conversations.append(_restored(line, scenarios))
    with explained(path):
        setup = _setup(path, heads)
    created = next(iter(heads.values())).created
    return ExportedRun(lines[0].run, created, setup, conversations, has_scenarios)


def _setup(path: Path, heads: dict[str, Head]) -> Setup:
    setup = without_access(next(iter(heads.values())).setup)
    if unknown := heads.keys() - {target.label for target in setup.targets}:
        raise ValueError(f"its run has no model called {min(unknown)}")
    # Both are parsed again whenever the run is read, so a mistake must show now.
    shlex.split(setup.command)
    Config.model_validate(setup.config)
    return setup.replace(
        targets=tuple(target for target in setup.targets if target.label in heads),
        judges=tuple(judge.replace(checks=judge.checks or Checks()) for judge in setup.judges),
        origin=Origin(
            file=str(path), set_aside={model: head.set_aside for model, head in heads.items()}
        ),
    )


def _restored(line: Line, scenarios: dict[str, Scenario]) -> Restored:
    stored = line.stored
    if stored is None or stored.scenario_key not in scenarios:
        raise ValueError("the line that holds its scenario is missing")
    if stored.messages_digest != messages_digest(line.messages):
        raise ValueError("its messages were changed after they were scored")
    given = [one.final for one in line.scores.values()] + [o.score for o in line.overrides.values()]
    if any(score is not None and not 0 <= score <= _TOP_SCORE for score in given):
        raise ValueError(f"a score is not from 0 to {_TOP_SCORE}")
    facets: Json = line.baseline.get("facets")
    return Restored(
        id=line.id,
        model=line.model,
        trial=line.trial,
        transcript=Transcript(
            **stored.transcript,
            scenario=scenarios[stored.scenario_key],
            messages=tuple(map(whole_message, line.messages)),
        ),
        assessment=None
        if stored.assessment is None
        else Assessment(**stored.assessment, findings=line.findings),
        played=line.played,
        unscored=stored.unscored,
        fault=line.whose_fault,
        due=stored.due,
        scores=line.scores,
        verdicts=line.verdicts,
        verdict_keys=stored.verdict_keys,
        overrides=line.overrides,
        label=line.labelled,
        facets=facets,
    )
