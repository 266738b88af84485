"""How servers are told whether to think, and how much of a reply was thought."""

import re

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.syntaxes import split_reasoning
from tooljudge.runner.endpoints.base import Reply, Think

LEVELS = ("low", "medium", "high")
_CHARACTERS_A_TOKEN = 4
# The prompted protocol and ReAct ask for these, whether or not the model's own thinking is on.
_ASKED_FOR = re.compile(r"``` ?th(?:ink|ought)|^\W{0,4}Thought\b", re.I | re.M)


def as_effort(think: Think) -> JsonObject:
    """OpenAI's field, which most hosted servers and litellm take."""
    return {"reasoning_effort": {"on": "medium", "off": "none"}.get(think, think)}


def as_template_arguments(think: Think) -> JsonObject:
    """Chat templates differ in the name of the switch, and ignore the one that they don't know."""
    switches = dict.fromkeys(("enable_thinking", "thinking"), think != "off")
    return {"chat_template_kwargs": switches | (as_effort(think) if think in LEVELS else {})}


def for_any_server(think: Think, model: str) -> JsonObject:
    """Every way at once. A server that refuses one is asked again without it."""
    fields = as_effort(think) | as_template_arguments(think)
    if "deepseek" in model.lower():
        fields["thinking"] = {"type": "disabled" if think == "off" else "enabled"}
    return fields


def reasoning_in(message: JsonObject) -> str:
    """What the server gave apart from the content."""
    return str(message.get("reasoning_content") or message.get("reasoning") or "")


def reasoning_tokens(reply: Reply) -> int | None:
    """The server's count, or else the reasoning's share of the reply's tokens. None for none."""
    if reply.usage.reasoning_tokens:
        return reply.usage.reasoning_tokens
    message = reply.message
    leaves = jsontext.leaves(message.get("tool_calls"))
    calls = (str(value) for path, value in leaves if "function" in path)
    said = reply.raw_text or "".join([str(message.get("content") or ""), *calls])
    apart = reasoning_in(message).strip()
    thought = apart or split_reasoning(_ASKED_FOR.split(said, maxsplit=1)[0])[0]
    if not thought:
        return None
    if not (written := reply.usage.completion_tokens):
        return max(1, len(thought) // _CHARACTERS_A_TOKEN)
    # The raw text holds the reasoning already.
    whole = len(said) + (0 if reply.raw_text else len(apart))
    return max(1, round(written * len(thought) / max(whole, len(thought))))
