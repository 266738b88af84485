"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

RunId = Annotated[int | None, Argument(metavar="[RUN]", help="Default: the latest.", min=1)]
Db = Annotated[
    Path | None,
    Option("--db", metavar="FILE", help="The store. Default: TOOLJUDGE_DB, else tooljudge.db."),
]
BaseUrl = Annotated[
    str | None,
    Option(metavar="URL", help="An OpenAI-compatible server. Default: OLLAMA_HOST, else Ollama."),
]
ApiKeyEnv = Annotated[
    str | None,
    Option(metavar="NAME", help="The variable with that server's key. Default: TOOLJUDGE_API_KEY."),
]
Concurrency = Annotated[int | None, Option(metavar="N", help="Requests at once to each server.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="For one attempt. Default: 600.")]
Context = Annotated[int | None, Option(metavar="TOKENS", help="Fixes Ollama's context.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Send requests through Dask.")]
ConfigFile = Annotated[Path | None, Option(metavar="FILE", help="A YAML file of these options.")]
Judges = Annotated[
    list[str] | None, Option("--judge", metavar="MODEL", help="Repeat it for a panel.")
]
Suites = Annotated[
    list[str] | None,
    Option("--suite", metavar="SUITE", help="core (default), smoke, shop, a path or FORMAT:PATH."),
]
Rubrics = Annotated[
    list[str] | None, Option("--rubric", metavar="FILE", help="Adds or replaces a rubric.")
]
Seed = Annotated[int | None, Option(metavar="N", help="For samples and variants. Default: 0.")]
ExecuteTools = Annotated[
    bool, Option("--execute-tools", help="Run the Python or MCP code behind a suite's tools.")
]
FailUnder = Annotated[
    float | None,
    Option(metavar="SCORE", min=0, max=5, help="Exit 1 if a model's overall score is below this."),
]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: stdout.")]
MdOrJson = Annotated[str, Option(metavar="md|json", help="The output's format.")]
