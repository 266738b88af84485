"""What the doctor finds out about one model."""

from typing import Literal, Self

from tooljudge.conversations.base.record import Record
from tooljudge.runner.endpoints.backends.server import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import ModelInfo

Check = Literal[
    "tools", "system", "calls", "results", "parser", "parallel", "thinking", "logprobs", "schema"
]
Status = Literal["ok", "limited", "broken", "unknown", "absent"]

TITLES: dict[Check, str] = {
    "tools": "Tools reach the model",
    "system": "The system prompt reaches it",
    "calls": "Earlier calls survive",
    "results": "Results survive",
    "parser": "The server reads its calls",
    "parallel": "Parallel calls",
    "thinking": "Thinking switch",
    "logprobs": "Logprobs",
    "schema": "Schema keywords",
}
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


class Finding(Record):
    check: Check
    status: Status
    evidence: str
    fix: str = ""

    @classmethod
    def of(cls, check: Check, status: Status, evidence: str, fix: str = "") -> Self:
        """The examination gives the template's fix to a flaw that has none of its own."""
        return cls(check=check, status=status, evidence=evidence, fix=fix)


class Examination(Record):
    model: str
    info: ModelInfo
    findings: tuple[Finding, ...]
    requests: int
    made_the_call: bool | None = None
    """Whether the model answered a plain request with the right call. None if nothing shows."""

    @property
    def broken(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.status == "broken")

    @property
    def verdict(self) -> str:
        if self.broken:
            return "The set-up is broken. Scores with native tools would not be the model's own."
        unknown = {finding.check for finding in self.findings if finding.status == "unknown"}
        if unknown & {"tools", "calls", "results"}:
            return "Nothing was found broken, but too little showed to call the set-up sound."
        sound = "The set-up is sound" + (" as far as could be told" if "parser" in unknown else "")
        if self.made_the_call is None:
            return f"{sound}."
        if self.made_the_call:
            return f"{sound}, and the model made the call that it was asked for."
        return f"{sound}. The model saw its tools and still missed a plain call, so it looks weak."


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
