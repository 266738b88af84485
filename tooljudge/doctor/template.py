"""What survives the chat template, measured by prompt token counts and not by replies.

A conversation is sent as it is, and again with padding in one place. If the count does not grow,
that place never reached the model.
"""

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.scenario import Tool
from tooljudge.doctor.findings import Finding, Status
from tooljudge.doctor.probes import (
    PADDING,
    PADDING_WORDS,
    Prober,
    asking_for,
    exchange,
    history,
    weather_tool,
)
from tooljudge.runner.endpoints.base import EndpointError
from tooljudge.runner.endpoints.templates import Check

COUNTED: tuple[Check, ...] = ("tools", "system", "calls", "results", "parallel", "schema")
_PLACES: dict[Check, tuple[str, int]] = {
    "system": ("the system prompt", 1),
    "calls": ("two earlier calls", 2),
    "results": ("two results", 2),
}
# llama-server refuses a pattern without anchors.
_LIMITS = {"default": PADDING, "pattern": f"^{PADDING}$"}


class _Uncountable(Exception):
    """The server's token counts cannot be used. The message says why."""


async def counted_findings(prober: Prober) -> list[Finding]:
    reply = await prober.ask(history(), weather_tool())
    if isinstance(reply, EndpointError):
        return await _without_history(prober, reply)
    try:
        return await _TokenCounter(prober, reply.usage.prompt_tokens or 0).findings()
    except _Uncountable as reason:
        return unknown(str(reason))


def unknown(reason: str) -> list[Finding]:
    fix = "Read the prompt in the server's log, or compare a run with --protocol prompted."
    return [Finding.of(check, "unknown", reason, fix) for check in COUNTED]


async def _without_history(prober: Prober, refusal: EndpointError) -> list[Finding]:
    reply = await prober.ask([asking_for("Oslo")], weather_tool())
    takes_tools = not isinstance(reply, EndpointError)
    check: Check = "calls" if takes_tools else "tools"
    what = "a conversation with calls and results" if takes_tools else "a request with tools"
    broken = Finding.of(check, "broken", f"The server refuses {what}: {refusal}")
    rest = unknown("There is no count for a request that is refused.")
    return [broken, *(finding for finding in rest if finding.check != check)]


class _TokenCounter:
    def __init__(self, prober: Prober, base: int) -> None:
        self._prober = prober
        self._base = base
        self._padding = 0

    async def findings(self) -> list[Finding]:
        if not self._base:
            raise _Uncountable("The server reports no prompt tokens.")
        await self._check_steady()
        self._padding = await self._count(history("user")) - self._base
        if not 0.8 * PADDING_WORDS <= self._padding <= 3 * PADDING_WORDS:
            raise _Uncountable("The server's prompt token counts do not follow the prompt.")
        found = [await self._tools(), *[await self._place(check) for check in _PLACES]]
        lost = {finding.check for finding in found if finding.status == "broken"}
        if not lost & {"calls", "results"}:
            found.append(await self._parallel())
        if "tools" not in lost:
            found.append(await self._schema())
        await self._check_steady()
        return found

    async def _check_steady(self) -> None:
        if await self._count(history()) != self._base:
            raise _Uncountable(
                "The same prompt got two counts, as when cached tokens are left out."
            )

    async def _count(self, messages: list[JsonObject], tool: Tool | None = None) -> int:
        reply = await self._prober.ask(messages, tool or weather_tool())
        if isinstance(reply, EndpointError) or not reply.usage.prompt_tokens:
            raise _Uncountable("The server gave no count for one of the requests.")
        return reply.usage.prompt_tokens

    def _weighed(self, check: Check, place: str, gained: int, paddings: int) -> Finding:
        due = paddings * self._padding
        status: Status = "ok" if gained > due - self._padding / 2 else "broken"
        dropped = "part of them" if gained > self._padding / 2 else "it"
        conclusion = "" if status == "ok" else f", so the template drops {dropped}"
        evidence = f"{due} tokens put into {place} added {gained} to the prompt{conclusion}."
        return Finding.of(check, status, evidence)

    async def _tools(self) -> Finding:
        padded, opening = weather_tool(PADDING), [asking_for("Oslo")]
        gained = await self._count(history(), padded) - self._base
        finding = self._weighed("tools", "a tool's description", gained, 1)
        if finding.status == "ok":
            return finding
        if await self._count(opening, padded) - await self._count(opening) > self._padding / 2:
            evidence = (
                "The template shows the tools after a user's message, but not after a result."
            )
            return Finding.of("tools", "limited", evidence)
        return finding

    async def _place(self, check: Check) -> Finding:
        place, paddings = _PLACES[check]
        return self._weighed(check, place, await self._count(history(check)) - self._base, paddings)

    async def _parallel(self) -> Finding:
        cities, opening = ["Oslo", "Lima"], history()[:1]
        reply = await self._prober.ask(opening + exchange(cities), weather_tool())
        if isinstance(reply, EndpointError):
            evidence = f"The server refuses two calls in one message: {reply}"
            return Finding.of("parallel", "broken", evidence)
        if not reply.usage.prompt_tokens:
            raise _Uncountable("The server gave no count for one of the requests.")
        padded = await self._count(opening + exchange(cities, ("calls", "results")))
        gained = padded - reply.usage.prompt_tokens
        return self._weighed("parallel", "two calls at once and their results", gained, 4)

    async def _schema(self) -> Finding:
        opening = [asking_for("Oslo")]
        base = await self._count(opening)
        if await self._count(opening, weather_tool(enum=[PADDING])) - base < self._padding / 2:
            return Finding.of("schema", "limited", "A parameter's enum does not reach the model.")
        reply = await self._prober.ask(opening, weather_tool(**_LIMITS))
        count = None if isinstance(reply, EndpointError) else reply.usage.prompt_tokens
        keywords = ", ".join(_LIMITS)
        if count and count - base > (len(_LIMITS) - 0.5) * self._padding:
            return Finding.of("schema", "ok", f"These reach the model: enum, {keywords}.")
        if not count:
            evidence = f"The server gave no count for a tool with {keywords}."
        else:
            share = "one" if count - base > self._padding / 2 else "none"
            evidence = f"An enum reaches the model, and {share} of {keywords}."
        fix = "State such limits in the descriptions, or use --protocol prompted."
        return Finding.of("schema", "limited" if count else "unknown", evidence, fix)
