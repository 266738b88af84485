"""The commands that make runs and call models."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from tooljudge.cli import options as shared
from tooljudge.cli.console import choice, emit, say
from tooljudge.cli.status import DONE, GATE_FAILED, UNSCORED

_AUDIT_KEPT = "The judge's replies are kept. To go on from there, give the same command again."


def demo(db: shared.Db = None) -> None:
    """Do the whole job on an embedded model, with no server or key."""
    from tooljudge.cli.demo import run_demo

    raise Exit(run_demo(db))


def run(
    models: Annotated[
        list[str] | None,
        Argument(
            metavar="MODEL...",
            help="A name, a glob, NAME@URL, litellm:PROVIDER/MODEL or embedded:ORG/REPO[:QUANT].",
        ),
    ] = None,
    suites: shared.Suites = None,
    judges: shared.Judges = None,
    tester: Annotated[
        str | None, Option(metavar="MODEL|none", help="Plays the user. Default: the first judge.")
    ] = None,
    base_url: shared.BaseUrl = None,
    protocol: Annotated[
        list[str] | None, Option(metavar="auto|native|prompted", help="Default: auto.")
    ] = None,
    variants: Annotated[
        list[str] | None,
        Option("--variant", metavar="NAME", help="masked, irrelevant, crowded or flaky."),
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help="Plays of each scenario.")] = None,
    concurrency: shared.Concurrency = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="A seeded sample of each suite's dialogues.")
    ] = None,
    tags: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Only scenarios with any of these.")
    ] = None,
    config: shared.ConfigFile = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the plan and stop.")] = False,
    fail_under: shared.FailUnder = None,
    temperature: Annotated[float | None, Option(metavar="T", min=0, help="Default: 0.")] = None,
    top_p: Annotated[float | None, Option(metavar="P", min=0, max=1, help="For sampling.")] = None,
    max_tokens: Annotated[
        int | None, Option(metavar="N", min=1, help="The longest reply. Default: 2048.")
    ] = None,
    seed: shared.Seed = None,
    rubrics: shared.Rubrics = None,
    judge_attempts: Annotated[
        int | None, Option(metavar="N", help="Replies allowed for a valid verdict. Default: 3.")
    ] = None,
    prompt: Annotated[
        str | None, Option(metavar="FILE", help="Replaces the prompted protocol's instructions.")
    ] = None,
    execute_tools: shared.ExecuteTools = False,
    api_key_env: shared.ApiKeyEnv = None,
    timeout: shared.Timeout = None,
    context: shared.Context = None,
    cluster: shared.Cluster = None,
    db: shared.Db = None,
) -> None:
    """Play scenarios with each model, score them and print the table."""
    given = _options(locals(), "dry_run")
    from tooljudge.cli.outcome import forecast_text, work_on
    from tooljudge.evaluator import Evaluator

    if not dry_run:
        raise Exit(work_on(db, lambda evaluator: evaluator.run(**given), None, execute_tools))
    forecast = Evaluator(db).forecast(**given)
    for notice in forecast.notices:
        say(notice)
    emit(forecast_text(forecast))


def resume(
    run: shared.RunId = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="The server's new address.")] = None,
    concurrency: shared.Concurrency = None,
    execute_tools: shared.ExecuteTools = False,
    api_key_env: shared.ApiKeyEnv = None,
    timeout: shared.Timeout = None,
    context: shared.Context = None,
    cluster: shared.Cluster = None,
    fail_under: shared.FailUnder = None,
    db: shared.Db = None,
) -> None:
    """Finish what a run has left missing or unscored."""
    given = _options(locals(), "fail_under")
    from tooljudge.cli.outcome import work_on

    raise Exit(work_on(db, lambda evaluator: evaluator.resume(**given), fail_under, execute_tools))


def judge(
    run: shared.RunId = None,
    judges: shared.Judges = None,
    rubrics: shared.Rubrics = None,
    base_url: shared.BaseUrl = None,
    concurrency: shared.Concurrency = None,
    config: shared.ConfigFile = None,
    api_key_env: shared.ApiKeyEnv = None,
    timeout: shared.Timeout = None,
    context: shared.Context = None,
    cluster: shared.Cluster = None,
    fail_under: shared.FailUnder = None,
    db: shared.Db = None,
) -> None:
    """Score a run's stored transcripts. The target is not called."""
    given = _options(locals(), "fail_under")
    from tooljudge.cli.outcome import work_on

    raise Exit(work_on(db, lambda evaluator: evaluator.judge(**given), fail_under))


def audit(
    judge: Annotated[str, Argument(metavar="MODEL", help="The judge.")],
    base_url: shared.BaseUrl = None,
    limit: Annotated[int | None, Option(metavar="N", help="A balanced sample of cases.")] = None,
    format: shared.MdOrJson = "md",
    suites: shared.Suites = None,
    rubrics: shared.Rubrics = None,
    seed: shared.Seed = None,
    concurrency: shared.Concurrency = None,
    config: shared.ConfigFile = None,
    api_key_env: shared.ApiKeyEnv = None,
    timeout: shared.Timeout = None,
    context: shared.Context = None,
    db: shared.Db = None,
) -> None:
    """Put a judge on trial with planted faults and harmless edits."""
    given = _options(locals(), "format")
    from runner.endpoints.base import EndpointError
    from tooljudge.cli.progress import Display
    from tooljudge.evaluator import Evaluator
    from tooljudge.report import render_audit

    format = choice(format, ("md", "json"))
    try:
        with Display() as display, Evaluator(db, on_event=display) as evaluator:
            result = evaluator.audit(**given)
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
        Path | None, Option(metavar="FILE", help="Definitions, for logs that have none.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Default: from the log, else the file's name.")
    ] = None,
    suite: Annotated[
        str | None,
        Option(metavar="FORMAT:PATH", help="The files are predictions on this benchmark."),
    ] = None,
    db: shared.Db = None,
) -> None:
    """Store logs made elsewhere as a run, scored by the rules."""
    from tooljudge.cli.outcome import conclude
    from tooljudge.evaluator import Evaluator

    with Evaluator(db) as evaluator:
        imported = evaluator.import_files(paths, tools=tools, model=model, suite=suite)
        for error in imported.errors:
            say(f"Left out: {error}")
        say(f"Run {imported.run.id}. Conversations imported: {imported.run.planned}.")
        status = conclude(evaluator, imported.run, db, None)
    raise Exit(UNSCORED if imported.errors else status)


def _options(arguments: dict[str, Any], *own: str) -> dict[str, Any]:
    """A command's parameters are named as the service's are, apart from its own."""
    return {name: value for name, value in arguments.items() if name not in ("db", *own)}
