"""The commands, in the order of `--help`."""

from collections.abc import Callable
from typing import Annotated

import typer

from tooljudge.cli import authoring, labelling, playing, reading, serving
from tooljudge.version import VERSION

_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": playing.demo,
    "run": playing.run,
    "resume": playing.resume,
    "judge": playing.judge,
    "rescore": playing.rescore,
    "audit": playing.audit,
    "import": playing.import_files,
    "runs": reading.runs,
    "show": reading.show,
    "report": reading.report,
    "compare": reading.compare,
    "export": reading.export,
    "label": labelling.label,
    "override": reading.override,
    "serve": serving.serve,
    "draft": authoring.draft,
    "dataset": authoring.dataset,
    "check": authoring.check,
    "init": authoring.init,
    "schema": authoring.schema,
    "doctor": authoring.doctor,
    "tui": serving.tui,
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tooljudge {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Which model, at which quantisation, can you trust with your tools?

    Start with: tooljudge run MODEL --suite smoke
    """


def build_app(*, overview: bool = False, only: str = "") -> typer.Typer:
    """An `overview` only lists the commands, and `only` leaves out all but the one it names.

    Both save building options that will not be used.
    """
    # Plain help, because importing rich would double the time that --help takes.
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    commands = {only: _COMMANDS[only]} if only in _COMMANDS else _COMMANDS
    for name, command in commands.items():
        if overview:
            app.command(name, help=command.__doc__)(lambda: None)
        else:
            from tooljudge.cli.flags import with_flags

            app.command(name)(with_flags(name, command))
    return app
