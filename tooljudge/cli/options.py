"""Arguments and options that several commands share, and that are no keys of a config."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

RunId = Annotated[int | None, Argument(metavar="[RUN]", help="Default: the latest.", min=1)]
Db = Annotated[
    Path | None,
    Option("--db", metavar="FILE", help="The store. Default: TOOLJUDGE_DB, else tooljudge.db."),
]
ConfigFile = Annotated[Path | None, Option(metavar="FILE", help="A YAML file of these options.")]
ExecuteTools = Annotated[
    bool, Option("--execute-tools", help="Run the Python or MCP code behind a suite's tools.")
]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: stdout.")]
PAGE_FORMATS = ("text", "md", "json")
PageFormat = Annotated[str, Option(metavar="|".join(PAGE_FORMATS), help="The output's format.")]
