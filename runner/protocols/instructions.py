"""The instructions of the prompted protocol, and users' replacements for them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.scenario import Tool

if TYPE_CHECKING:
    from jinja2 import Template

_BEFORE_TOOLS = "You can call these functions, and no others:"
_AFTER_TOOLS = """\
To call one, write a block of strict JSON with the values to pass. For example, a function \
get_time(city) would be called like this:

```function_call
{"id": "c1", "function": "get_time", "parameters": {"city": "Oslo"}}
```

Give each call its own block and a new id, and send independent calls together. Any reasoning goes \
first, in a ```thinking block. The results come back in function_output blocks, in any order; \
never write one yourself.
If a required value is unknown, ask for it. If no function can help, say so. Otherwise reply with \
function_call blocks alone, and once you have the results, answer in plain words."""


def specification(tool: Tool) -> JsonObject:
    """All that the target is shown of a tool."""
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters}


def instructions(tools: Sequence[Tool], template: str | None = None) -> str:
    if template is None:
        # Shown as JSON with its own "parameters" key, a schema gets copied into the call.
        lines = (
            f"- {t.name}: {t.description} Schema: {jsontext.dumps(t.parameters)}" for t in tools
        )
        listed = "\n".join(lines) or "(none)"
        return f"{_BEFORE_TOOLS}\n\n{listed}\n\n{_AFTER_TOOLS}"
    from tooljudge.conversations.worlds.limits import MOST_WORK, allow

    allow(MOST_WORK)
    try:
        return _compiled(template).render(tools=[specification(tool) for tool in tools])
    except Exception as error:
        # A template can raise anything that Python's operators can.
        raise InputError(
            f"the prompt template cannot be rendered: {error}",
            "It is Jinja, and its one variable is `tools`.",
            line=getattr(error, "lineno", None),
        ) from None


@lru_cache(maxsize=4)
def _compiled(template: str) -> "Template":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    from tooljudge.conversations.worlds.limits import LimitedSandbox

    class Sandbox(LimitedSandbox, ImmutableSandboxedEnvironment):
        pass

    environment = Sandbox(undefined=StrictUndefined)
    # It writes as many paragraphs as it is told to, in a single step.
    del environment.globals["lipsum"]
    # Jinja's own filter escapes for HTML, which would garble descriptions.
    environment.add_filter("tojson", jsontext.dumps)
    return environment.from_string(environment.limited(template))
