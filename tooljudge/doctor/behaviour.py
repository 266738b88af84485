"""What only the model's replies can show. A reply that shows nothing gives `unknown`."""

import re
from dataclasses import dataclass

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.doctor.findings import Finding
from tooljudge.doctor.probes import (
    SKY,
    Prober,
    asking_for,
    exchange,
    history,
    said,
    weather_tool,
)
from tooljudge.plaintext import one_line, shortened
from tooljudge.runner.endpoints.backends.completions import objects_in
from tooljudge.runner.endpoints.backends.identity import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import EndpointError, Reply
from tooljudge.runner.endpoints.templates import Check, template_fix
from tooljudge.runner.endpoints.thinking import reasoning_tokens
from tooljudge.runner.protocols.rewrites import as_written
from tooljudge.runs.setup_signs import unread_tag, whole_calls

_ROOM_TO_CALL = 96
_ROOM_TO_THINK = 1024
_ROOM_TO_BEGIN = 24
_ROOM_FOR_A_BUDGET = 4096
_CALL_MARK = re.compile(r"<[^<>\s]*(?:tool|function|invoke)[^<>\s=]*|\[TOOL_CALLS\]", re.IGNORECASE)


@dataclass(frozen=True)
class Attempt:
    """A reply to a request for calls."""

    written: tuple[Call, ...] = ()
    """The whole calls to the offered tool, in any syntax."""
    returned: int = 0
    """How many calls the server gave back as calls."""
    text: str = ""
    is_silent: bool = True
    """Whether the request failed, or the reply was empty or cut off while thinking."""
    has_raw_text: bool = False

    @property
    def mark(self) -> str:
        """The tag that marks its call. Without one, a server's parser may rightly miss the call."""
        found = _CALL_MARK.search(self.text)
        return found[0] if found else ""

    def asks_for(self, city: str) -> bool:
        return any(city in str(call.arguments.get("city")) for call in self.written)


class Behaviour:
    def __init__(self, prober: Prober) -> None:
        self._prober = prober
        self._info = prober.info
        self._room = _ROOM_TO_CALL

    def logprobs(self, attempt: Attempt) -> Finding:
        if attempt.has_raw_text:
            return Finding.of("logprobs", "ok", "They show each call as the model wrote it.")
        if self._info.server not in (OLLAMA, LLAMA_SERVER) or attempt.is_silent:
            evidence = "They are read from a reply with tools, on Ollama and llama-server alone."
            return Finding.of("logprobs", "unknown", evidence)
        evidence = "It gave none beside tools, so a call that it rewrites or swallows goes unseen."
        fix = "To measure the model without the server's parser, use --protocol prompted."
        return Finding.of("logprobs", "limited", evidence, fix)

    async def thinking(self) -> Finding:
        if self._info.thinking == "none":
            return Finding.of("thinking", "absent", "The server says that it does not think.")
        question = [said("user", "What is 17 times 23?")]
        # Claude refuses a cap that is under its budget for thinking.
        room = _ROOM_FOR_A_BUDGET if self._info.endpoint == "litellm" else _ROOM_TO_BEGIN
        on = await self._prober.ask(question, max_tokens=room, think="on")
        off = await self._prober.ask(question, max_tokens=_ROOM_TO_BEGIN, think="off")
        if isinstance(on, EndpointError) or isinstance(off, EndpointError):
            return Finding.of("thinking", "unknown", "The server refused the request.")
        if reasoning_tokens(off):
            self._room = _ROOM_TO_THINK
            return Finding.of("thinking", "limited", "It thinks even with --think off.")
        if reasoning_tokens(on):
            return Finding.of("thinking", "ok", "It thinks with --think on, and not with off.")
        if self._info.thinking:
            evidence = "The template has a switch, but the model showed no thought with it on."
            return Finding.of("thinking", "unknown", evidence)
        return Finding.of("thinking", "absent", "It showed no thought with --think on.")

    async def _reply(self, messages: list[JsonObject]) -> Reply | EndpointError:
        return await self._prober.ask(messages, weather_tool(), max_tokens=self._room, think="off")

    async def attempt(self, messages: list[JsonObject]) -> Attempt:
        reply, tool = await self._reply(messages), weather_tool()
        if isinstance(reply, EndpointError):
            return Attempt()
        parsed = read_reply(reply.message, [tool], "native", truncated=reply.truncated)
        message = as_written(parsed, reply, [tool])
        calls = whole_calls(message, [tool])
        return Attempt(
            written=tuple(call for call in calls if call.name == tool.name),
            returned=len(objects_in(reply.message, "tool_calls")),
            text=message.content,
            has_raw_text=bool(reply.raw_text),
            is_silent=not (message.text or message.calls or message.unreadable),
        )

    async def parser(self, first: Attempt) -> Finding:
        """`first` answers a bare request. A weak model may still copy the calls of a history."""
        if first.returned:
            return Finding.of("parser", "ok", "It returned the model's call as a call.")
        if tag := unread_tag(self._info):
            evidence = f"The template asks for {tag}, but writes .ToolCalls without that tag."
            return Finding.of("parser", "broken", evidence)
        copied = await self.attempt([*history(), said("assistant", "Wet."), asking_for("Pune")])
        for attempt in (first, copied):
            if attempt.written and attempt.mark and not attempt.returned:
                # A tag that the template never shows may be the model's own mistake.
                is_own = self._info.template and attempt.mark not in self._info.template
                if not (is_own and copied.returned):
                    evidence = f"The server returned no call for a whole one: {_quoted(attempt)}"
                    return Finding.of("parser", "broken", evidence)
        if copied.returned and first.written:
            evidence = (
                "It reads a call that copies earlier ones. Without an example the model wrote "
                f"another form, so the template may not show it one: {_quoted(first)}"
            )
            return Finding.of("parser", "limited", evidence)
        if copied.returned:
            return Finding.of("parser", "ok", "It read a call that copied earlier ones.")
        shown = first if first.written or not copied.written else copied
        if shown.written:
            evidence = f"The model's call has no tag, and came back as text: {_quoted(shown)}"
            fix = template_fix("parser", self._info)
        else:
            evidence = f"The model wrote no whole call, even after two examples: {_quoted(shown)}"
            fix = "Try a larger model with the same template."
        return Finding.of("parser", "unknown", evidence, fix)

    async def parallel(self, counted: Finding) -> Finding:
        """Checks parallel calls, on a server that is known to parse single calls."""
        attempt = await self.attempt([asking_for("Pune", "Cork")])
        if attempt.returned > 1:
            shown = "The model made two calls at once, and the server returned both."
        elif attempt.returned and len(attempt.written) > 1:
            evidence = f"The server returned one of two calls: {_quoted(attempt)}"
            return Finding.of("parallel", "broken", evidence, template_fix("parser", self._info))
        else:
            shown = "No two calls came back at once, so the parser was not tried on them."
        return counted.replace(evidence=f"{counted.evidence} {shown}")

    async def recalls(self, check: Check) -> bool:
        """Whether it repeats a word that stands only in an earlier call, or only in a result."""
        earlier = [said("user", "What is the weather where I am?"), *exchange(["Kobe"])[1:]]
        question = said("user", "Which city did you look up? Just name it.")
        word, messages = "kobe", [*earlier, said("assistant", "Wet."), question]
        if check == "results":
            word, messages = SKY[:-1], earlier
        reply = await self._reply(messages)
        return not isinstance(reply, EndpointError) and word in str(reply.message).lower()


def _quoted(attempt: Attempt) -> str:
    return shortened(one_line(attempt.text), 120) or "(an empty reply)"
