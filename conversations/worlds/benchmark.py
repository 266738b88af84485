"""A public benchmark's live world. Its makers' code answers the calls and judges the state."""

from abc import ABC, abstractmethod
from contextlib import suppress

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.worlds.changes import changes, compare


class BenchmarkWorld(ABC):
    """A `LiveWorld` that runs in this process, so a recorded run can be replayed at once."""

    @abstractmethod
    def execute(self, call: Call, *, by_user: bool = False) -> Message:
        """The result, worded as the benchmark's harness sends it. Any name may be called."""

    @abstractmethod
    def snapshot(self) -> JsonObject: ...

    @abstractmethod
    def differences(self, turn: int) -> tuple[str, ...]:
        """Empty if the makers' own test accepts the state at the end of this turn."""

    async def answer(self, tool: Tool, call: Call) -> ToolResult:
        return self.execute(call).results[0]

    async def state(self) -> JsonObject:
        return self.snapshot()

    def unlike(self, gold: "BenchmarkWorld") -> tuple[str, ...]:
        """Shows a difference that the makers' test has found. That test is stricter than JSON."""
        lines = compare(changes(self.snapshot(), gold.snapshot(), exact=True), [])
        return tuple(lines) or ("a value in the state has another type than expected",)


def tool_message(call: Call, text: str, *, error: bool, changed_nothing: bool = False) -> Message:
    value: Json = jsontext.storable(text)
    content = value
    if text.startswith(("{", "[")):
        with suppress(ValueError):
            value = jsontext.loads(text)
    result = ToolResult(
        call_id=call.id,
        name=call.name,
        value=value,
        error=error,
        executed=True,
        changed_nothing=changed_nothing,
    )
    return Message(role="tool", content=content, results=(result,))
