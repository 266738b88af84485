"""Stores logs and recorded predictions as a run, scored by the rules."""

import os
import shlex
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from tooljudge.config.options import Config, split_suite
from tooljudge.config.selection import open_suite, select
from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError, grouped
from tooljudge.conversations.base.files import noted_inputs, read_text
from tooljudge.conversations.base.secrets import without_secrets
from tooljudge.conversations.logs.log import Tools
from tooljudge.conversations.logs.matching import Matcher, is_foreign
from tooljudge.conversations.logs.reader import model_in_name, read_logs
from tooljudge.conversations.logs.trials import Trials
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Fault, Transcript
from tooljudge.conversations.suite.toolsources.sources import imported_tools, named_source
from tooljudge.rubrics.benchmarks.editions import recorded_notes
from tooljudge.rubrics.benchmarks.loading import read_predictions
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.exports.reading import ExportedRun, read_export
from tooljudge.runs.scoring import import_run
from tooljudge.store import Store
from tooljudge.store.records import Run, Setup, SuiteInfo, Target
from tooljudge.store.restoring import restore_run
from tooljudge.version import VERSION


@dataclass(frozen=True)
class Imported:
    run: Run
    errors: list[InputError]
    """One for each file or record that was left out."""
    warnings: list[str] = field(default_factory=list)
    """What the logs hold that was not imported, each with a count."""


def import_files(
    store: Store,
    paths: Sequence[str | Path],
    tools: str | Path | None,
    model: str | None,
    suite: str | None,
) -> Imported:
    """A whole export becomes a run of its own, unless an option asks to read it as logs."""
    exports, paths, warnings = ([], paths, []) if tools or model or suite else _sorted_out(paths)
    inputs = tuple(jsontext.storable(noted_inputs()))
    with store.transaction() if exports else nullcontext():
        runs = [
            restore_run(store, one.created, one.setup.replace(inputs=inputs), one.conversations)
            for one in exports
        ]
        # Reading every row finds a damaged one while the import can still be taken back.
        for run in runs:
            deque(store.results(run), maxlen=0)
    if paths or not runs:
        imported = _import_logs(store, paths, tools, model, suite)
    else:
        imported = Imported(store.run(runs.pop()), [])
    for run, one in zip(runs, exports, strict=False):
        warnings.append(f"{one.setup.origin and one.setup.origin.file} became run {run} by itself.")
    return replace(imported, warnings=[*warnings, *imported.warnings])


def _sorted_out(
    paths: Sequence[str | Path],
) -> tuple[list[ExportedRun], list[str | Path], list[str]]:
    """The whole exports, the paths to read as logs, and why any export is among those."""
    exports: list[ExportedRun] = []
    logs: list[str | Path] = []
    warnings = []
    for path in paths:
        inside = sorted(Path(path).iterdir()) if os.path.isdir(path) else [Path(path)]  # noqa: PTH112
        if not (inside and all(map(_looks_exported, inside))):
            logs.append(path)
            continue
        for file in inside:
            try:
                runs = read_export(file)
                why = "" if all(run.has_scenarios for run in runs) else "it is an older export"
            except InputError as error:
                why = error.problem
            if why:
                logs.append(file)
                warnings.append(f"{file} is read as logs, without its verdicts, because {why}.")
            else:
                exports += runs
    return exports, logs, warnings


def _looks_exported(path: Path) -> bool:
    """A pipe can be read only once, so it is left to the reader of logs."""
    try:
        text = read_text(path) if os.path.isfile(path) else ""  # noqa: PTH113
    except InputError:
        return False
    return all(f'"{key}"' in text for key in ("skipped_checks", "verdicts", "overrides"))


def _import_logs(
    store: Store,
    paths: Sequence[str | Path],
    tools: str | Path | None,
    model: str | None,
    suite: str | None,
) -> Imported:
    warned: Counter[str] = Counter()
    suites: list[SuiteInfo] = []

    def logs(usual: Tools) -> list[Transcript | InputError]:
        given = imported_tools(named_source(str(tools)), Path()) if tools else usual
        return list(read_logs(paths, given, model, lambda text: warned.update([text])))

    if not suite:
        read, notes = logs(None), list[str]()
    elif format := split_suite(suite)[0]:
        scenarios = list(open_suite(suite).scenarios)
        read = list(_predictions(paths, format, scenarios, model))
        notes = _editions(read) or _coverage(read, len(scenarios), "predictions")
        # A recorded reward would decide the outcome, which the benchmark's rule has just given.
        read = [one.replace(reward=None) if isinstance(one, Transcript) else one for one in read]
    else:
        scenarios, suites, _ = select(Config(suites=(suite,)))
        read = list(_as_plays(logs(offered_tools(scenarios)), scenarios))
        notes = _coverage(read, len(scenarios), "logs")
    errors = [one for one in read if isinstance(one, InputError)]
    transcripts = [one for one in read if isinstance(one, Transcript)]
    if not transcripts:
        fix = f"'{suite}' is not a benchmark: for recorded predictions, write FORMAT:PATH."
        problem = "\n".join([*grouped(errors), "Nothing was imported."])
        raise InputError(problem, fix if suites else "")
    warnings = [f"{text} Conversations affected: {count}." for text, count in warned.items()]
    if lacking := sum(transcript.scenario.tools is None for transcript in transcripts):
        notes.append(
            f"{lacking} of {len(transcripts)} conversations have no tool definitions, so the "
            "checks that need them were skipped. Give them with --tools."
        )
    notes += warnings
    if errors:
        notes.append(f"Files or records that could not be imported: {len(errors)}.")
    tools = without_secrets(str(tools)) if "://" in str(tools) else tools
    options = {"--tools": tools, "--model": model, "--suite": suite}
    flags = [str(word) for flag, value in options.items() if value for word in (flag, value)]
    protocols = {transcript.model: transcript.protocol for transcript in transcripts}
    setup = Setup(
        kind="predictions" if suite else "import",
        command=jsontext.storable(shlex.join(["tooljudge", "import", *map(str, paths), *flags])),
        version=VERSION,
        trials=max(transcript.trial for transcript in transcripts),
        variants=tuple(dict.fromkeys(filter(None, (t.scenario.variant for t in transcripts)))),
        targets=tuple(
            Target(label=name, info=info_from_name(name), protocol=protocol)
            for name, protocol in protocols.items()
        ),
        suites=tuple(suites),
        rubrics=load_rubrics(),
        notes=tuple(notes),
        unreadable=len(errors),
    )
    # Scored before the store is locked for writing, which would hold up other processes.
    scored = [(one, assess(one)) for one in transcripts]
    return Imported(store.run(import_run(store, setup, scored)), errors, warnings)


def _predictions(
    paths: Sequence[str | Path], format: str, scenarios: Sequence[Scenario], model: str | None
) -> Iterator[Transcript | InputError]:
    trials = Trials()
    for path in paths:
        try:
            for one in read_predictions(format, path, scenarios):
                name = model or one.model or model_in_name(Path(path))
                yield _numbered(one.replace(model=name), trials)
        except InputError as error:
            yield error


def _as_plays(
    logs: Sequence[Transcript | InputError], scenarios: Sequence[Scenario]
) -> Iterator[Transcript | InputError]:
    matcher, trials = Matcher(scenarios), Trials()
    for log in logs:
        try:
            yield log if isinstance(log, InputError) else _numbered(as_play(log, matcher), trials)
        except InputError as error:
            yield error


def offered_tools(scenarios: Sequence[Scenario]) -> Tools:
    """The scenarios' tools, for logs that hold no tool definitions."""
    return tuple({tool.name: tool for one in scenarios for tool in one.tools or ()}.values())


def as_play(log: Transcript, matcher: Matcher) -> Transcript:
    """The log as a play of its scenario. Raises InputError if it has none.

    A turn that the logged user never began is not the model's failure, unless it had failed.
    """
    play = matcher.matched(log)
    turns = play.scenario.turns
    begun = 1 + max((one.turn for one in play.messages if one.turn is not None), default=-1)
    if play.fault or begun >= len(turns) or not is_foreign(play):
        return play
    so_far = play.replace(scenario=play.scenario.replace(turns=turns[:begun]))
    if begun and assess(so_far).passed is False:
        return play
    detail = f"the log ends before turn {begun + 1} of {len(turns)}"
    return play.replace(fault=Fault(owner="tester", detail=detail))


def _numbered(one: Transcript, trials: Trials) -> Transcript:
    task = (one.model, one.scenario.suite, one.scenario.id, one.scenario.variant)
    return one.replace(trial=trials.take(task, one.trial))


def _editions(read: Sequence[Transcript | InputError]) -> list[str]:
    """Where the models' runs differ in what makes them comparable, each has its own notes."""
    by_model: dict[str, list[Transcript]] = {}
    for one in read:
        if isinstance(one, Transcript):
            by_model.setdefault(one.model, []).append(one)
    notes = {name: list(recorded_notes(own)) for name, own in by_model.items()}
    if len(set(map(tuple, notes.values()))) == 1:
        return next(iter(notes.values()))
    return [f"{name}: {note}" for name, own in notes.items() for note in own]


def _coverage(read: Sequence[Transcript | InputError], cases: int, what: str) -> list[str]:
    """A note for each model whose figures do not stand for the whole suite."""
    answered = {(one.model, one.scenario.id): None for one in read if isinstance(one, Transcript)}
    return [
        f"{name} has {what} for {count} of {cases} cases. The rest are left out."
        for name, count in Counter(name for name, _ in answered).items()
        if count < cases
    ]
