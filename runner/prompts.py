"""The instructions of the prompted protocol, and users' replacements for them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from conversations import jsontext
from conversations.errors import InputError
from conversations.record import JsonObject
from conversations.scenario import Tool

if TYPE_CHECKING:
    from jinja2 import Template

_BEFORE_TOOLS = "You can call these functions, and no others:"
_AFTER_TOOLS = """\
To call a function, write a block like this, holding strict JSON:

```function_call
{"id": "c1", "function": "FUNCTION_NAME", "parameters": {"PARAMETER": "VALUE"}}
```

Give each call its own block and a new id. Put calls that do not depend on each other in one \
reply. Then stop: the results come back in function_output blocks, in any order. Never write one \
yourself.
You may reason first, in a ```thinking block.
If a required value is unknown, ask for it. If no function can help, say so. Otherwise finish by \
answering the user in plain words."""


def specification(tool: Tool) -> JsonObject:
    """All that the target is shown of a tool."""
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters}


def instructions(tools: Sequence[Tool], template: str | None = None) -> str:
    specifications = [specification(tool) for tool in tools]
    if template is None:
        listed = "\n".join(map(jsontext.dumps, specifications)) or "(none)"
        return f"{_BEFORE_TOOLS}\n\n{listed}\n\n{_AFTER_TOOLS}"
    try:
        return _compiled(template).render(tools=specifications)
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

    environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
    # Jinja's own filter escapes for HTML, which would garble descriptions.
    environment.filters["tojson"] = jsontext.dumps
    return environment.from_string(template)
