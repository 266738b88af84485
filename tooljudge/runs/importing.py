"""Stores logs and recorded predictions as a run, scored by the rules."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conversations.base import jsontext
from conversations.base.errors import InputError
from conversations.logs.reader import model_in_name, read_logs
from conversations.logs.trials import Trials
from conversations.model.transcript import Transcript
from conversations.suite.toolsources.json_file import read_tools_json
from rubrics.benchmarks.loading import read_predictions
from rubrics.benchmarks.registry import BENCHMARKS
from rubrics.definitions.loader import load_rubrics
from rubrics.rules import assess
from runner.endpoints.naming import info_from_name
from tooljudge.config.options import split_suite
from tooljudge.config.selection import open_suite
from tooljudge.runs.scoring import import_run
from tooljudge.store import Store
from tooljudge.store.records import Run, Setup, Target
from tooljudge.version import VERSION

_NO_EXPECTATIONS = (
    "Logs come without expectations, so the rules check only that each call was a possible one. "
    "A 5 from them does not mean that the task was done: that takes a judge."
)


@dataclass(frozen=True)
class Imported:
    run: Run
    errors: list[InputError]
    """One for each file or record that was left out."""


def import_files(
    store: Store,
    paths: Sequence[str | Path],
    tools: str | Path | None,
    model: str | None,
    suite: str | None,
) -> Imported:
    if suite:
        predicted, notes = _predictions(paths, suite, model)
        read: list[Transcript | InputError] = [*predicted]
    else:
        notes = [_NO_EXPECTATIONS]
        read = list(read_logs(paths, read_tools_json(Path(tools)) if tools else None, model))
    errors = [one for one in read if isinstance(one, InputError)]
    transcripts = [one for one in read if isinstance(one, Transcript)]
    if not transcripts:
        raise InputError("\n".join([*map(str, errors), "Nothing was imported."]))
    if lacking := sum(transcript.scenario.tools is None for transcript in transcripts):
        notes.append(
            f"{lacking} of {len(transcripts)} conversations have no tool definitions, so the "
            "checks that need them were skipped. Give them with --tools."
        )
    if errors:
        notes.append(f"Files or records that could not be imported: {len(errors)}.")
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
        rubrics=load_rubrics(),
        notes=tuple(notes),
    )
    # Scored before the store is locked for writing, which would hold up other processes.
    scored = [(one, assess(one)) for one in transcripts]
    return Imported(store.run(import_run(store, setup, scored)), errors)


def _predictions(
    paths: Sequence[str | Path], suite: str, model: str | None
) -> tuple[list[Transcript], list[str]]:
    """With a note for each model whose figures do not stand for the whole benchmark."""
    format, _ = split_suite(suite)
    if format is None:
        fix = f"Write FORMAT:PATH, with one of {', '.join(BENCHMARKS)}."
        raise InputError(f"'{suite}' is not a benchmark", fix)
    scenarios = open_suite(suite).scenarios
    predicted, trials = [], Trials()
    for path in paths:
        for transcript in read_predictions(format, path, scenarios):
            name = model or transcript.model or model_in_name(Path(path))
            task = (name, transcript.scenario.id, transcript.scenario.variant)
            trial = trials.take(task, transcript.trial)
            predicted.append(transcript.replace(model=name, trial=trial))
    answered = dict.fromkeys((one.model, one.scenario.id) for one in predicted)
    return predicted, [
        f"{name} has predictions for {count} of {len(scenarios)} cases. The rest are left out."
        for name, count in Counter(name for name, _ in answered).items()
        if count < len(scenarios)
    ]
