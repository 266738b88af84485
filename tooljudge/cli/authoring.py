"""The commands that help to get a suite and a server ready."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit

from tooljudge.cli.console import emit, say
from tooljudge.cli.options import ConfigFile
from tooljudge.cli.status import BAD_INPUT, DONE
from tooljudge.plaintext import visible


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
    from conversations.suite.loader import CONFIG_NAME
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
    from tooljudge.evaluator import Evaluator
    from tooljudge.runs.doctor import render_diagnosis

    diagnosis = Evaluator().diagnose(model, config=config, **options)
    emit([render_diagnosis(diagnosis).rstrip("\n") + "\n"])
    raise Exit(DONE if diagnosis.healthy else BAD_INPUT)
