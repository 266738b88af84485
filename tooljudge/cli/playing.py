"""The commands that make runs and call models."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from tooljudge.cli import options as shared
from tooljudge.cli.status import DONE, GATE_FAILED, UNSCORED
from tooljudge.console import choice, emit, say
from tooljudge.conversations.base.errors import InputError, grouped

_AUDIT_KEPT = "The judge's replies are kept. To go on from there, give the same command again."


def demo(
    db: Annotated[
        Path | None, Option("--db", metavar="FILE", help="The store. Default: tooljudge-demo.db.")
    ] = None,
) -> None:
    """Rank two sizes of a small model, with no server or key."""
    from tooljudge.cli.demo import run_demo

    raise Exit(run_demo(db))


def run(
    config: shared.ConfigFile = None,
    add_to: Annotated[
        str | None,
        Option(metavar="RUN", help="Add the models to this run, with its scenarios and judge."),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the plan and stop.")] = False,
    execute_tools: shared.ExecuteTools = False,
    db: shared.Db = None,
    **options: Any,
) -> None:
    """Play scenarios with each model, score them and print the table."""
    from tooljudge.cli.outcome import forecast_text, work_on
    from tooljudge.evaluator import Evaluator

    options |= {"config": config, "add_to": add_to, "execute_tools": execute_tools}
    if not dry_run:
        raise Exit(work_on(db, lambda evaluator: evaluator.run(**options), None, execute_tools))
    forecast = Evaluator(db).forecast(**options)
    for notice in forecast.notices:
        say(notice)
    emit(forecast_text(forecast))


def resume(
    run: shared.RunId = None,
    execute_tools: shared.ExecuteTools = False,
    db: shared.Db = None,
    **options: Any,
) -> None:
    """Finish what a run has left missing or unscored."""
    from tooljudge.cli.outcome import take_gates, work_on

    gates = take_gates(options)
    options["execute_tools"] = execute_tools
    raise Exit(work_on(db, lambda one: one.resume(run, **options), gates, execute_tools, run))


def judge(
    run: shared.RunId = None, config: shared.ConfigFile = None, db: shared.Db = None, **options: Any
) -> None:
    """Score a run's stored transcripts. The target is not called."""
    from tooljudge.cli.outcome import take_gates, work_on

    gates = take_gates(options)
    raise Exit(work_on(db, lambda one: one.judge(run, config=config, **options), gates, stored=run))


def rescore(run: shared.RunId = None, db: shared.Db = None) -> None:
    """Score a stored run again by today's rules. No model is called."""
    from tooljudge.cli.outcome import work_on

    raise Exit(work_on(db, lambda evaluator: evaluator.rescore(run)))


def audit(
    judge: Annotated[str, Argument(metavar="MODEL", help="The judge.")],
    labels: Annotated[
        int | None,
        Option(metavar="RUN", min=1, help="Test it against that run's labels and rewards."),
    ] = None,
    tune: Annotated[
        bool, Option("--tune", help="Set its thresholds on half of them, and report on the rest.")
    ] = False,
    format: shared.PageFormat = "text",
    config: shared.ConfigFile = None,
    db: shared.Db = None,
    **options: Any,
) -> None:
    """Test a judge on more cases than its check, and show how it did."""
    from tooljudge.cli.progress import Display
    from tooljudge.evaluator import Evaluator
    from tooljudge.report import render_audit
    from tooljudge.runner.endpoints.base import EndpointError

    format = choice(format, shared.PAGE_FORMATS)
    if tune and labels is None:
        raise InputError("--tune needs labels to go by", "Add --labels RUN.")
    if labels and options["suites"]:
        raise InputError("--labels takes the place of a suite's cases", "Leave out --suite.")
    try:
        with Display() as display, Evaluator(db, on_event=display) as evaluator:
            result = (
                evaluator.audit_labels(judge, labels, tune=tune, config=config, **options)
                if labels
                else evaluator.audit(judge, config=config, **options)
            )
    except EndpointError as error:
        say(f"The audit has no result, because the judge's server failed: {error}")
        say(_AUDIT_KEPT)
        raise Exit(UNSCORED) from None
    except KeyboardInterrupt:
        say(f"Stopped. {_AUDIT_KEPT}")
        raise
    emit([render_audit(result, format)])
    raise Exit(DONE if result.trusted else GATE_FAILED)


def import_files(
    paths: Annotated[list[Path], Argument(metavar="FILE...", help="JSON, JSON Lines or folders.")],
    tools: Annotated[
        str | None,
        Option(metavar="SOURCE", help="For logs without definitions: a file or an MCP URL."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Default: from the log, else the file's name.")
    ] = None,
    suite: Annotated[
        str | None,
        Option("--suite", metavar="SUITE", help="Score against it. It may be FORMAT:PATH."),
    ] = None,
    db: shared.Db = None,
) -> None:
    """Store logs made elsewhere as a run, scored by the rules."""
    from tooljudge.cli.outcome import conclude
    from tooljudge.evaluator import Evaluator

    with Evaluator(db) as evaluator:
        imported = evaluator.import_files(paths, tools=tools, model=model, suite=suite)
        for line in grouped(imported.errors):
            say(f"Left out: {line}")
        for warning in imported.warnings:
            say(f"Warning: {warning}")
        say(f"Run {imported.run.id}. Conversations imported: {imported.run.planned}.")
        status = conclude(evaluator, imported.run, db, None)
    raise Exit(UNSCORED if imported.errors else status)
