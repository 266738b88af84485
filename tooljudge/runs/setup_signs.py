"""Signs of a broken set-up in a model's template and token counts. They cost no request."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.model.message import Call, Flaw, Message
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.runner.endpoints.backends.server import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.templates import Check, template_fix
from tooljudge.store.records import Target

_SIGNS: dict[Check, str] = {
    "tools": "its prompts have too few tokens to hold its tools",
    "calls": "its chat template never shows its earlier calls",
    "results": "its prompts grow too little to hold both its tools and each call and result",
    "parser": "its server does not read calls in the form that its template asks for",
}
_CALL_TAG = re.compile(r"<\|?(?:tool|function)_calls?\|?>|\[TOOL_CALLS\]")


def warnings_of(target: Target, transcript: Transcript | None = None) -> Iterator[str]:
    """Without a transcript, gives only the warnings that can be known before the run."""
    # These two count the whole prompt, cached or not. Others may estimate, or leave some out.
    if target.protocol != "native" or target.info.server not in (OLLAMA, LLAMA_SERVER):
        return
    signs = _in_play(transcript, target.info.template) if transcript else _in_template(target)
    for check in dict.fromkeys(signs):
        yield (
            f"{target.label} looks wrongly set up: {_SIGNS[check]}. "
            f"{template_fix(check, target.info)} To be sure, run: tooljudge doctor {target.spec}"
        )


def _in_template(target: Target) -> Iterator[Check]:
    """Ollama's built-in renderers show a stub for a template, which names no tools."""
    template = target.info.template
    tools, calls = (
        (".Tools", ".ToolCalls") if target.info.server == OLLAMA else ("tools", "tool_calls")
    )
    if tools in template and calls not in template:
        yield "calls"
    if unread_tag(target.info):
        yield "parser"


def unread_tag(info: ModelInfo) -> str | None:
    """The tag that a template asks for, where Ollama's parser looks for another.

    Ollama takes its parser's tag from where the template writes out earlier calls.
    """
    instructions, found, rest = info.template.partition(".ToolCalls")
    asked = _CALL_TAG.findall(instructions)
    if info.server != OLLAMA or not found or any(tag in rest for tag in asked):
        return None
    return next(iter(asked), None)


def whole_calls(reply: Message, tools: Sequence[Tool]) -> tuple[Call, ...]:
    """The well-formed calls in the text. Empty if any needed repair, which a server may refuse."""
    # This protocol allows every syntax, and so faults only what is broken.
    written = read_reply({"content": reply.content}, tools, "logged").without(
        Flaw.EMPTY, Flaw.INVENTED
    )
    return reply.calls if written.well_formed and not reply.unreadable else ()


def _in_play(transcript: Transcript, template: str) -> Iterator[Check]:
    if transcript.protocol != "native":
        return
    replies, offered = list(transcript.replies()), transcript.scenario.tools or ()
    tools = _fewest_tokens(f"{tool.name} {tool.description}" for tool in offered)
    if replies and 0 < _prompt_tokens(replies[0][1]) < tools:
        yield "tools"
    for (start, earlier), (end, later) in pairwise(replies):
        before, after = _prompt_tokens(earlier), _prompt_tokens(later)
        added = transcript.messages[start + 1 : end]
        # After a user's message, a template may rightly drop earlier reasoning.
        if before and after and earlier.calls and all(one.role == "tool" for one in added):
            results = (result.value for one in added for result in one.results)
            if after - before < _fewest_tokens(map(jsontext.dumps, results)):
                yield "results"
    for _, reply in replies:
        tag = _CALL_TAG.search(reply.content)
        if not tag or tag[0] not in template or reply.truncated or reply.rejected:
            continue
        is_offered = all(transcript.scenario.tool(call.name) for call in reply.calls)
        is_unread = not (reply.received or {}).get("tool_calls")
        if is_offered and is_unread and whole_calls(reply, offered):
            yield "parser"


def _prompt_tokens(reply: Message) -> int:
    return (reply.usage and reply.usage.prompt_tokens) or 0


def _fewest_tokens(texts: Iterable[str]) -> int:
    return sum(len(re.findall(r"[^\W_]+", text)) for text in texts)
