"""What a drafted scenario takes over from its log: a name, the prompt, the tools and a history."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tooljudge.authoring.drafts.looseness import described_for_drafts
from tooljudge.authoring.drafts.suitefile import DraftedSuite, tool_entry
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Transcript

FROM_LOG, TO_REVIEW = "from-log", "needs-review"


def heads_of(logs: Sequence[Transcript]) -> Iterator[JsonObject]:
    """No draft keeps a shared id, or `import --suite` would score all those logs against it."""
    names = ["-".join(filter(None, [log.scenario.id, log.scenario.variant])) for log in logs]
    counts, used = Counter(names), Counter[str]()
    for name in names:
        if counts[name] == 1:
            yield {"id": name}
            continue
        used[name] += 1
        while f"{name}-{used[name]}" in counts:
            used[name] += 1
        yield {"id": f"{name}-{used[name]}", "cluster": name}


def offered_by(log: Transcript) -> dict[str, Tool]:
    return {tool.name: described_for_drafts(tool) for tool in log.scenario.tools or ()}


def system_in(messages: Sequence[Message]) -> str:
    return "\n\n".join(one.content for one in messages if one.role == "system")


def setting_of(system: str, offered: Mapping[str, Tool], suite: DraftedSuite) -> JsonObject:
    """Only what differs from the suite's own."""
    setting: JsonObject = {} if system == suite.system else {"system": system}
    if offered != suite.tools:
        setting["tools"] = [
            name if suite.tools.get(name) == tool else tool_entry(tool)
            for name, tool in offered.items()
        ]
    return setting


def is_request(message: Message) -> bool:
    return message.role == "user" and not message.results and bool(message.content.strip())


def outcome_of(result: ToolResult | None) -> JsonObject:
    if result is None or not result.error:
        return {"result": {"status": "ok"} if result is None else result.value}
    return {"error": result.value if isinstance(result.value, dict) else str(result.value)}


def history_of(messages: Sequence[Message]) -> dict[int, JsonObject]:
    """Entries of a suite's `history`, by the position of the message that each stands for."""
    entries: dict[int, JsonObject] = {}
    # Backwards, so that an id which is used again finds the next result that has it.
    results: dict[str, ToolResult] = {}
    for position, message in reversed(list(enumerate(messages))):
        results |= {result.call_id: result for result in message.results}
        if is_request(message):
            entries[position] = {"user": message.content}
        elif message.role == "assistant" and (message.text or message.calls):
            calls = [
                {"name": call.name, "arguments": call.arguments} | outcome_of(results.get(call.id))
                for call in message.calls
            ]
            said = {"assistant": message.text, "calls": calls}
            entries[position] = {key: value for key, value in said.items() if value}
    return dict(reversed(entries.items()))
