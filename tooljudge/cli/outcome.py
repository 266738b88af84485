"""How a command that works on a run ends: its table, the way to resume, and its exit status."""

import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import typer

from tooljudge.analysis.figures.schema import Report
from tooljudge.cli.console import emit, say
from tooljudge.cli.progress import Display
from tooljudge.cli.status import DONE, GATE_FAILED, INTERRUPTED, UNSCORED
from tooljudge.config.options import Config
from tooljudge.evaluator import Evaluator
from tooljudge.plaintext import table
from tooljudge.report import render_summary
from tooljudge.runs.forecast import Forecast
from tooljudge.store import StoreError
from tooljudge.store.records import Run

_FAULTS_SHOWN = 3


def work_on(
    db: Path | None,
    work: Callable[[Evaluator], Run],
    fail_under: float | None = None,
    executes_tools: bool = False,
) -> int:
    display = Display()
    with Evaluator(db, on_event=display) as evaluator:
        try:
            with display:
                run = work(evaluator)
        except (KeyboardInterrupt, StoreError) as error:
            if display.run:
                command = _resume(display.run, db, executes_tools)
                say(f"Stopped. What was stored is kept. To finish: {command}")
            if isinstance(error, StoreError):
                raise
            raise typer.Exit(INTERRUPTED) from None
        return conclude(evaluator, run, db, fail_under)


def conclude(evaluator: Evaluator, run: Run, db: Path | None, fail_under: float | None) -> int:
    report = evaluator.report(run.id)
    emit([render_summary(report)])
    if run.unscored:
        say(f"{run.unscored} of {run.planned} conversations are not fully scored.")
        faults = evaluator.faults(run.id)
        for owner, detail, count in faults[:_FAULTS_SHOWN]:
            say(f"  {count} by the {owner}: {detail}")
        unplayable = sum(count for owner, _, count in faults if owner == "scenario")
        if run.unscored > (unplayable if run.setup.kind == "run" else run.planned - run.played):
            say(f"To try them again: {_resume(run.id, db, run.setup.executes_tools)}")
    threshold = run.setup.config.get("fail_under") if fail_under is None else fail_under
    if threshold is not None:
        return gate(evaluator, report, threshold)
    return UNSCORED if run.unscored else DONE


def take_gate(options: dict[str, Any]) -> float | None:
    """On a stored run, --fail-under holds for this command alone, so the run is not told of it."""
    return Config().updated(fail_under=options.pop("fail_under")).fail_under


def gate(evaluator: Evaluator, report: Report, threshold: float) -> int:
    """A model that a fault has cost a whole rubric has neither failed the gate nor passed it."""
    statuses = set()
    for model in report.models:
        counts = evaluator.counts(model.run)[model.model]
        has_gaps = counts.scored < counts.planned
        statuses.add(UNSCORED if has_gaps else DONE)
        lacks = ", ".join(model.overall_lacks)
        if model.overall is None or (lacks and has_gaps):
            say(f"{model.name} has no score for {lacks or 'any rubric'}, so the gate cannot tell.")
            statuses.add(UNSCORED)
            continue
        if lacks:
            say(f"The gate on {model.name} leaves out {lacks}, which the rules cannot score.")
        if model.overall < threshold - 1e-9:
            say(f"{model.name} scored {round(model.overall, 4):g}, under {threshold:g}.")
            statuses.add(GATE_FAILED)
    return GATE_FAILED if GATE_FAILED in statuses else max(statuses, default=UNSCORED)


def _resume(run: int, db: Path | None, executes_tools: bool) -> str:
    words = ["tooljudge", "resume", str(run)]
    if db:
        words += ["--db", str(db)]
    if executes_tools:
        words.append("--execute-tools")
    return shlex.join(words)


def forecast_text(forecast: Forecast) -> Iterable[str]:
    suites = ", ".join(f"{name} ({count})" for name, count in forecast.suites.items())
    variants = ", ".join(forecast.variants) or "none"
    yield table([["Suites:", suites], ["Variants:", variants], ["Trials:", forecast.trials]])
    rows = [
        [one.role, one.model, one.endpoint, one.conversations, one.requests, _dollars(one.cost)]
        for one in forecast.loads
    ]
    yield "\n" + table([["Role", "Model", "Endpoint", "Conversations", "Requests", "Cost"], *rows])
    costs = [load.cost for load in forecast.loads if load.cost is not None]
    priced = f", and roughly {_dollars(sum(costs))} where prices are known" if costs else ""
    yield (
        f"\n{forecast.conversations} conversations take about {forecast.requests} requests"
        f"{priced}, if every target takes the shortest route.\n"
    )


def _dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.2f}" if cost >= 0.1 else f"${cost:.4f}"
