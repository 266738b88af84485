"""The commands that help to get a suite and a server ready."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from tooljudge.cli.options import ConfigFile, Db
from tooljudge.cli.status import BAD_INPUT, DONE, UNSCORED
from tooljudge.console import emit, say
from tooljudge.conversations.base.errors import InputError, grouped
from tooljudge.plaintext import visible

_NewFile = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
_Force = Annotated[
    bool, Option("--force", help="Replace the file if it exists, unless it is an input.")
]


def draft(
    output: _NewFile,
    tools: Annotated[
        str | None,
        Option(metavar="SOURCE", help="An MCP config or URL, or a Python, JSON or OpenAPI file."),
    ] = None,
    from_logs: Annotated[
        list[Path] | None, Option(metavar="FILE...", help="Each conversation becomes a scenario.")
    ] = None,
    more_logs: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE...]", help="The logs after the first of --from-logs."),
    ] = None,
    from_run: Annotated[
        int | None, Option(metavar="RUN", min=1, help="A stored run, with its verdicts and labels.")
    ] = None,
    failed: Annotated[
        bool, Option("--failed", help="Cut each failed conversation just before its mistake.")
    ] = False,
    steps: Annotated[
        bool, Option("--steps", help="Make a scenario of each reply in good conversations.")
    ] = False,
    author: Annotated[str | None, Option(metavar="MODEL", help="Writes scenarios.")] = None,
    count: Annotated[
        int | None,
        Option(metavar="N", help="Drafts to ask for. Default: enough for every tool."),
    ] = None,
    execute_tools: Annotated[
        bool, Option("--execute-tools", help="Run the author's calls, and keep the real results.")
    ] = False,
    sandbox: Annotated[
        Path | None, Option(metavar="FOLDER", help="The tools' data. They work in copies of it.")
    ] = None,
    force: _Force = False,
    config: ConfigFile = None,
    db: Db = None,
    **options: Any,
) -> None:
    """Write a suite from your logs, or have a model write one for your tools."""
    from tooljudge.cli.progress import Display
    from tooljudge.evaluator import Evaluator
    from tooljudge.report import render_draft

    if more_logs and not from_logs:
        raise InputError(f"'{more_logs[0]}' follows no option", "Put --from-logs before logs.")
    options |= {"tools": tools, "author": author, "count": count, "config": config}
    options |= {"execute_tools": execute_tools, "sandbox": sandbox}
    options |= {"from_run": from_run, "failed": failed, "steps": steps}
    logs = [*(from_logs or ()), *(more_logs or ())]
    try:
        with Display() as display, Evaluator(db, on_event=display) as evaluator:
            drafted = evaluator.draft(output, from_logs=logs, force=force, **options)
    except KeyboardInterrupt:
        kept = f"Any scenario that was checked by then is in {output}."
        say(f"Stopped. {kept if output.exists() else 'No scenario had passed its checks yet.'}")
        raise
    for line in grouped(drafted.unreadable):
        say(f"Left out: {line}")
    emit([render_draft(drafted)])
    if drafted.scenarios:
        flag = " --execute-tools" if drafted.is_played else ""
        say(f"Read the draft, then: tooljudge run MODEL --suite {shlex.quote(str(output))}{flag}")
    else:
        say("No draft passed its checks, so nothing was written.")
    raise Exit(UNSCORED if drafted.is_incomplete else DONE)


def dataset(
    source: Annotated[
        str, Argument(metavar="SUITE|RUN", help="A suite, or the number of a stored run.")
    ],
    output: _NewFile,
    model: Annotated[str | None, Option(metavar="NAME", help="Of a run. Default: all.")] = None,
    mask: Annotated[
        float, Option(metavar="SHARE", help="Rows with random names for tools and parameters.")
    ] = 0,
    irrelevant: Annotated[
        float, Option(metavar="SHARE", help="Further rows in which no tool fits.")
    ] = 0,
    holdout: Annotated[
        float, Option(metavar="SHARE", help="Scenarios to keep back for testing.")
    ] = 0,
    protocol: Annotated[
        str, Option(metavar="native|prompted", help="Use prompted if the template has no tools.")
    ] = "native",
    split_parallel: Annotated[
        bool, Option("--split-parallel", help="One call in each reply, as Llama 3 needs.")
    ] = False,
    force: _Force = False,
    db: Db = None,
    **options: Any,
) -> None:
    """Write tuning data from a suite's reference plays or a run's successes."""
    from tooljudge.conversations.base.secrets import masked_note
    from tooljudge.evaluator import Evaluator

    is_run = source.isdecimal() and len(source) < 10
    options |= {"model": model, "mask": mask, "irrelevant": irrelevant, "holdout": holdout}
    options |= {"protocol": protocol, "split_parallel": split_parallel}
    with Evaluator(db) as evaluator:
        made = evaluator.dataset(int(source) if is_run else source, output, force=force, **options)
    for warning in made.warnings:
        say(f"Warning: {warning}")
    say(
        f"Rows: {made.rows}, of which {made.masked} are masked and {made.irrelevant} irrelevant. "
        f"Scenarios held out: {len(made.held_out)}."
    )
    for line in [*([masked_note(made.secrets)] if made.secrets else []), *made.advice]:
        say(line)
    emit(visible(f"{path}\n") for path in made.files)


def check(
    suites: Annotated[
        list[str], Argument(metavar="SUITE...", help="A bundled name, a path or FORMAT:PATH.")
    ],
) -> None:
    """Validate suites without calling a model."""
    from tooljudge.evaluator import Evaluator

    status = DONE
    for source in suites:
        scenarios, errors, warnings = Evaluator.check(source)
        for warning in warnings:
            say(f"Warning: {warning}")
        for error in errors:
            say(f"Error: {error}")
            status = BAD_INPUT
        if not errors:
            noun = "scenario" if scenarios == 1 else "scenarios"
            emit([visible(f"{source}: valid, with {scenarios} {noun}.\n")])
    raise Exit(status)


def init(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="Default: this one.")] = Path(),
) -> None:
    """Write a starter suite and config that run as they stand."""
    from tooljudge.conversations.suite.loader import CONFIG_NAME
    from tooljudge.evaluator import Evaluator

    emit(visible(f"{path}\n") for path in Evaluator.init(folder))
    say(f"Next: tooljudge run MODEL --config {shlex.quote(str(folder / CONFIG_NAME))}")


def schema() -> None:
    """Print the JSON Schema of suite files, for editors."""
    from tooljudge.evaluator import Evaluator

    emit([json.dumps(Evaluator.suite_schema(), indent=2) + "\n"])


def doctor(
    model: Annotated[
        str | None, Argument(metavar="[MODEL]", help="Try its template and call parser.")
    ] = None,
    config: ConfigFile = None,
    **options: Any,
) -> None:
    """List a server's models and what to fix, or tell a model's broken set-up from weakness."""
    from tooljudge.doctor import render_diagnosis
    from tooljudge.evaluator import Evaluator

    diagnosis = Evaluator().diagnose(model, config=config, **options)
    emit([render_diagnosis(diagnosis).rstrip("\n") + "\n"])
    raise Exit(DONE if diagnosis.healthy else BAD_INPUT)
