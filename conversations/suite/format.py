"""A suite file as it is written. docs/scenarios.md describes it."""

from typing import Literal

from pydantic import Field

from tooljudge.conversations.base.record import Json, JsonObject, Record
from tooljudge.conversations.model.scenario import CallPattern, Outcome, Turn


class Definition(Record):
    """What the target is shown of a tool."""

    name: str = ""
    description: str = ""
    parameters: JsonObject | None = Field(default=None, description="A JSON Schema.")
    strict: bool | None = Field(default=None, description="OpenAI's flag, which is ignored.")


class ToolEntry(Definition):
    """A tool, or additions to an imported tool of the same name."""

    type: Literal["function"] = "function"
    function: Definition | None = Field(default=None, description="OpenAI's wrapping.")
    results: tuple[Outcome, ...] = Field(
        default=(), description="Scripted outcomes. The tester plays a tool that has none."
    )
    script: str = Field(default="", description="Jinja that answers where no outcome does.")
    read_only: bool | None = Field(
        default=None, description="A look-up that changes nothing, so an extra call is harmless."
    )
    free: tuple[str, ...] = Field(
        default=(),
        description="Parameters that may hold anything unless an expectation lists them.",
    )


class ToolSource(Record):
    """Tools defined elsewhere. Paths are relative to the suite file."""

    json_file: str = Field(default="", alias="json", description="A file of definitions.")
    openapi: str = Field(default="", description="An OpenAPI 3 document, in JSON or YAML.")
    python: str = Field(default="", description="A file of typed functions. It is imported.")
    mcp: tuple[str, ...] = Field(
        default=(),
        description="A client's config, perhaps with #SERVER, or a server's URL or command.",
    )
    env: tuple[str, ...] = Field(
        default=(), description="Names of environment variables to pass to the MCP server."
    )
    api_key_env: str = Field(
        default="", description="The variable that holds the bearer token of the MCP server's URL."
    )
    operations: tuple[str, ...] = Field(
        default=(),
        description="OpenAPI operations to take, by id, tag or METHOD /path. Default: all.",
    )
    functions: tuple[str, ...] = Field(default=(), description="The tools to take. Default: all.")
    per_conversation: bool = Field(
        default=True, description="Each conversation gets its own import or server process."
    )
    sandbox: str = Field(default="", description="A folder of which each conversation gets a copy.")
    reset: str = Field(
        default="", description="FILE.py:FUNCTION, which is called before each conversation."
    )
    state: str = Field(
        default="", description="FILE.py:FUNCTION, which returns what `same_state` compares."
    )
    shared: bool = Field(
        default=False, description="Conversations cannot harm each other through these tools."
    )


class Include(Record):
    """Scenarios of another suite, with their own tools."""

    suite: str = Field(description="A bundled name, or a path relative to this file.")
    scenarios: tuple[str, ...] | None = Field(default=None, description="Ids. Default: all.")


class PastCall(Record):
    name: str
    arguments: JsonObject = Field(default={})
    result: Json = None
    error: JsonObject | str | None = None


class PastMessage(Record):
    """An earlier message, shown and not scored."""

    user: str = ""
    assistant: str = ""
    calls: tuple[PastCall, ...] = ()


class SharedHistory(Record):
    """The start of one of the suite's `histories`."""

    name: str
    entries: int = Field(ge=0, description="How many of its entries.")


class ScenarioEntry(Record):
    id: str = Field(min_length=1)
    description: str = ""
    tags: tuple[str, ...] = ()
    cluster: str = Field(default="", description="Scenarios that share it count as one unit.")
    tools: tuple[str | ToolEntry, ...] | None = Field(
        default=None, description="Names or whole definitions. Default: all of the suite's."
    )
    results: dict[str, tuple[Outcome, ...]] = Field(
        default={}, description="Outcomes by tool name, tried before the tool's own."
    )
    system: str | None = Field(default=None, description="A system prompt.")
    now: str | None = Field(default=None, description="A fixed clock, in ISO 8601.")
    state: JsonObject = Field(default={}, description="What if_state and set_state start from.")
    setup: str = Field(default="", description="A script that alters the state before the start.")
    end_state: JsonObject | None = Field(
        default=None, description="The changes that the whole conversation makes, and no others."
    )
    ignore: tuple[str, ...] = Field(default=(), description="Added to the suite's.")
    history: tuple[PastMessage, ...] = ()
    history_from: SharedHistory | None = None
    forbidden: tuple[CallPattern, ...] = Field(default=(), description="In every turn.")
    turns: tuple[Turn, ...]
    rubrics: tuple[str, ...] | None = Field(
        default=None, description="Left out, the rubrics follow from the expectations."
    )


class SuiteFile(Record):
    """Scenarios for tooljudge, and the tools that they offer."""

    name: str = Field(default="", description="Defaults to the file's name.")
    description: str = Field(default="", description="For readers. No model sees it.")
    tags: tuple[str, ...] = Field(default=(), description="Added to every scenario's.")
    system: str = Field(default="", description="The default system prompt.")
    now: str = Field(default="", description="The default clock, in ISO 8601.")
    state: JsonObject = Field(default={}, description="The default state.")
    macros: str = Field(default="", description="Jinja macros for the tools' scripts to share.")
    ignore: tuple[str, ...] = Field(
        default=(), description="Files, columns or fields that `same_state` does not compare."
    )
    include: tuple[Include, ...] = ()
    tools_from: tuple[ToolSource, ...] = ()
    tools: tuple[ToolEntry, ...] = ()
    histories: dict[str, tuple[PastMessage, ...]] = Field(
        default={}, description="By name, for scenarios that start at different points of one."
    )
    # Each is read as a ScenarioEntry on its own, so that one mistake hides no other.
    scenarios: tuple[Json, ...] = ()
