"""How a command that works on a run ends: its table, the way to resume, and its exit status."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from tooljudge.analysis.comparison import Comparison
from tooljudge.analysis.gates import Gate
from tooljudge.cli.progress import Display
from tooljudge.cli.status import DONE, GATE_FAILED, INTERRUPTED, UNSCORED
from tooljudge.config.keys import GATES
from tooljudge.config.options import Config
from tooljudge.console import emit, say
from tooljudge.conversations.base.record import JsonObject
from tooljudge.evaluator import Evaluator
from tooljudge.plaintext import clock, one_line, table
from tooljudge.report import render_summary
from tooljudge.report.sections import numbers
from tooljudge.runs.forecast import Forecast, Load
from tooljudge.store import StoreError
from tooljudge.store.records import Run

_FAULTS_SHOWN = 3


def work_on(
    db: Path | None,
    work: Callable[[Evaluator], Run],
    gates: JsonObject | None = None,
    executes_tools: bool = False,
    stored: int | None = None,
    display: Display | None = None,
) -> int:
    """`gates` are for a run that exists: `stored`, or else the latest."""
    display = display or Display()
    with Evaluator(db, on_event=display) as evaluator:
        if gates and "must_pass" in gates:
            # A misspelt name is refused before any model is called.
            evaluator.gates(evaluator.stored_run(stored).id, **gates)
        try:
            with display:
                run = work(evaluator)
        except (KeyboardInterrupt, StoreError) as error:
            if display.run:
                command = _resume(display.run, db, executes_tools)
                say(f"Stopped. What was stored is kept. To finish: {command}")
                if display.has_rounds:
                    say("That plays everything, unless you add --until-settled or --budget.")
            if isinstance(error, StoreError):
                raise
            raise typer.Exit(INTERRUPTED) from None
        return conclude(evaluator, run, db, gates)


def conclude(evaluator: Evaluator, run: Run, db: Path | None, gates: JsonObject | None) -> int:
    report = evaluator.report(run.id, **(gates or {}))
    emit([render_summary(report, db_flag(db))])
    for owner, detail, count in evaluator.faults(run.id)[:_FAULTS_SHOWN] if run.unscored else ():
        say(f"{count} unscored, by a fault of the {owner}: {detail}")
    stored = {key: run.setup.config[key] for key in GATES if key in run.setup.config}
    if asked := stored | (gates or {}):
        return tell_gates(evaluator, evaluator.gates(report, **asked), db)
    return UNSCORED if run.unscored else DONE


def take_gates(options: dict[str, Any]) -> JsonObject:
    """Takes the gates out of the options, as they apply to this command and are not stored."""
    config = Config().updated(**{key: options.pop(key) for key in GATES})
    return config.model_dump(include=config.model_fields_set & set(GATES))


def tell_gates(evaluator: Evaluator, gates: Sequence[Gate], db: Path | None) -> int:
    for gate in (gate for gate in gates if gate.outcome != "passed"):
        say(f"{gate.model} {gate.reason} Gate {gate.outcome}: {gate.option}")
        if gate.outcome == "undecided" and gate.culprits:
            ids = ", ".join(str(one.place.conversation) for one in gate.culprits)
            first = _command(["show", "--id", str(gate.culprits[0].place.conversation)], db)
            say(f"  It waits on conversations such as {ids}: {first}")
            continue
        for culprit in gate.culprits:
            show = _command(["show", "--id", str(culprit.place.conversation)], db)
            why = numbers.finding_text(culprit.finding)
            name = one_line(numbers.conversation_name(culprit.place))
            say(f"  {name}{f', {why}' if why else ''}\n    {show}")
    outcomes = {gate.outcome for gate in gates}
    if "failed" in outcomes:
        return GATE_FAILED
    if "undecided" in outcomes:
        return UNSCORED
    has_gaps = any(evaluator.stored_run(run).unscored for run in {gate.run for gate in gates})
    has_gaps |= any(gate.has_open for gate in gates)
    say(f"Gates passed: {', '.join(dict.fromkeys(gate.option for gate in gates))}")
    if has_gaps:
        say("They hold even in the worst case, but some conversations are unscored or open.")
    return UNSCORED if has_gaps else DONE


def fail_on_worse(comparison: Comparison) -> int:
    if comparison.verdict == "worse":
        say(f"{comparison.reason} Gate failed: --fail-on-worse")
        return GATE_FAILED
    if comparison.doubt:
        say(f"{comparison.doubt} Gate undecided: --fail-on-worse")
        return UNSCORED
    return DONE


def db_flag(db: Path | None) -> str:
    """What to add to a suggested command, so that it finds the same store."""
    return f" --db {shlex.quote(str(db))}" if db else ""


def _command(words: list[str], db: Path | None) -> str:
    return shlex.join(["tooljudge", *words]) + db_flag(db)


def _resume(run: int, db: Path | None, executes_tools: bool) -> str:
    return _command(["resume", str(run)], db) + (" --execute-tools" if executes_tools else "")


def forecast_text(forecast: Forecast) -> Iterable[str]:
    suites = ", ".join(f"{name} ({count})" for name, count in forecast.suites.items())
    variants = ", ".join(forecast.variants) or "none"
    yield table([["Suites:", suites], ["Variants:", variants], ["Trials:", forecast.trials]])
    rows = [
        [
            *(one.role, one.model, one.endpoint, one.conversations, one.requests),
            *(_time(one), _dollars(one.cost)),
        ]
        for one in forecast.loads
    ]
    head = ["Role", "Model", "Endpoint", "Conversations", "Requests", "Time", "Cost"]
    yield "\n" + table([head, *rows])
    costs = [load.cost for load in forecast.loads if load.cost is not None]
    priced = f", and roughly {_dollars(sum(costs))} where prices are known" if costs else ""
    yield (
        f"\n{forecast.conversations} conversations take about {forecast.requests} requests"
        f"{priced}, if every target takes the shortest route.\n{forecast.timing}\n"
    )


def _time(load: Load) -> str:
    if load.role == "tester":
        return "in the targets'"
    if load.role == "check":
        return "once"
    return "not measured" if load.seconds is None else clock(load.seconds)


def _dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.2f}" if cost >= 0.1 else f"${cost:.4f}"
