"""What a chat template must do for tools to work, and how to mend one that does not."""

from typing import Literal

from tooljudge.runner.endpoints.backends.identity import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import ModelInfo

Check = Literal[
    "tools", "system", "calls", "results", "parser", "parallel", "thinking", "logprobs", "schema"
]
# What a template must do, in Ollama's Go and in Jinja.
_TO_RENDER: dict[Check, tuple[str, str]] = {
    "tools": (".Tools, in every request", "`tools`, in every request"),
    "system": (".System, also beside .Tools", "the system message, also beside `tools`"),
    "calls": ("each assistant message's .ToolCalls", "each assistant message's `tool_calls`"),
    "results": ('the .Content of the role "tool"', "the content of the role `tool`"),
    "parallel": ("all of .ToolCalls, and every result", "all of `tool_calls`, and every result"),
    "parser": (
        ".ToolCalls in the form that the model writes, since Ollama takes its parser from there",
        "`tool_calls` in the form that the model writes, with the matching call parser",
    ),
    "thinking": ("an empty thought when .Think is false", "the `enable_thinking` switch"),
    "schema": ("each tool whole, as in {{ json .Tools }}", "each tool whole, with `tojson`"),
}


def template_fix(check: Check, info: ModelInfo) -> str:
    go, jinja = _TO_RENDER[check]
    if info.server == OLLAMA:
        fix = (
            f"Pull the model again, or make its TEMPLATE render {go} "
            f"(ollama show --modelfile {info.name}, then ollama create)."
        )
    elif info.server == LLAMA_SERVER:
        fix = f"Start llama-server with --jinja and a --chat-template-file that renders {jinja}."
    elif check == "parser":
        fix = "Switch on the server's call parser for this model (in vLLM, --tool-call-parser)."
    else:
        fix = f"Give the server a chat template that renders {jinja}."
    return fix if check == "thinking" else f"{fix} Or use --protocol prompted."
