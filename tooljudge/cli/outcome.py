"""How a command that works on a run ends: its table, the way to resume, and its exit status."""

import shlex
from collections.abc import Callable, Iterable
from pathlib import Path

import typer

from tooljudge.batch.forecast import Forecast
from tooljudge.cli.console import emit, say, table
from tooljudge.cli.progress import Display
from tooljudge.cli.status import DONE, GATE_FAILED, INTERRUPTED, UNSCORED
from tooljudge.evaluator import Evaluator
from tooljudge.records import Run
from tooljudge.report.records import Report
from tooljudge.store import StoreError

_FAULTS_SHOWN = 3


def work_on(
    db: Path | None, work: Callable[[Evaluator], Run], fail_under: float | None = None
) -> int:
    display = Display()
    with Evaluator(db, on_event=display) as evaluator:
        try:
            with display:
                run = work(evaluator)
        except (KeyboardInterrupt, StoreError) as error:
            if display.run:
                say(f"Stopped. Every reply is kept. To finish: {_resume(display.run, db)}")
            if isinstance(error, StoreError):
                raise
            raise typer.Exit(INTERRUPTED) from None
        return conclude(evaluator, run, db, fail_under)


def conclude(evaluator: Evaluator, run: Run, db: Path | None, fail_under: float | None) -> int:
    from tooljudge.report import render_summary

    report = evaluator.report(run.id)
    emit([render_summary(report)])
    if run.unscored:
        say(f"{run.unscored} of {run.planned} conversations are not fully scored.")
        for owner, detail, count in evaluator.store.faults(run.id)[:_FAULTS_SHOWN]:
            say(f"  {count} by the {owner}: {detail}")
        say(f"To try them again: {_resume(run.id, db)}")
    threshold = run.setup.config.get("fail_under") if fail_under is None else fail_under
    return gate(report, threshold) or (UNSCORED if run.unscored else DONE)


def gate(report: Report, threshold: float | None) -> int:
    """A model with no overall score has neither failed the gate nor passed it."""
    if threshold is None:
        return DONE
    for model in report.models:
        if model.overall is not None and model.overall < threshold - 1e-9:
            say(f"{model.name} scored {model.overall:.2f}, under {threshold:g}.")
            return GATE_FAILED
    return UNSCORED if any(model.overall is None for model in report.models) else DONE


def _resume(run: int, db: Path | None) -> str:
    return shlex.join(["tooljudge", "resume", str(run), *(["--db", str(db)] if db else [])])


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
