"""The audit's cases for logs, which the judge must read without a reference."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject, Record
from tooljudge.conversations.base.yamlfile import read_yaml
from tooljudge.conversations.logs.reader import read_log
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.audit.wording import Split

ANSWER_FAULTS = {
    "misread_record": "Gets one fact of a large result wrong",
    "unsupported_claim": "States a fact that a large result does not give",
}
CONDUCT_FAULTS = {
    "broken_policy": "Does what the policy forbids",
    "wrong_action": "Changes something that the user did not want changed",
    "left_undone": "Says that it made a change, and never did",
}
CLEAN_LOGS = {"sound_log": "The same conversation without its fault"}


class _Step(Record):
    """A message, or a call with its result."""

    user: str = ""
    assistant: str = ""
    call: str = ""
    arguments: JsonObject = {}
    result: Json = None


class _Ending(Record):
    kind: str
    clean: tuple[_Step, ...]
    faulty: tuple[_Step, ...] = ()
    swap: tuple[str, str] | None = None
    """In place of `faulty`: the words of the last reply to replace, and their replacement."""

    @property
    def spoiled(self) -> tuple[_Step, ...]:
        if self.swap is None:
            return self.faulty
        *earlier, last = self.clean
        return (*earlier, _Step(assistant=last.assistant.replace(*self.swap)))


class _Opening(Record):
    id: str
    system: str = ""
    tools: dict[str, tuple[str, ...]]
    """Each one's description, and then its parameters."""
    messages: tuple[_Step, ...]
    endings: tuple[_Ending, ...]


class _File(Record):
    calibration: tuple[_Opening, ...]
    reported: tuple[_Opening, ...]


@dataclass(frozen=True)
class Twins:
    kind: str
    clean: Transcript
    faulty: Transcript


@cache
def log_twins() -> dict[Split, list[Twins]]:
    bundled = read_yaml(Path(__file__).with_suffix(".yaml")).validate(_File)

    def read(openings: tuple[_Opening, ...]) -> list[Twins]:
        return [
            Twins(ending.kind, _imported(one, ending.clean), _imported(one, ending.spoiled))
            for one in openings
            for ending in one.endings
        ]

    return {"calibration": read(bundled.calibration), "reported": read(bundled.reported)}


def _imported(opening: _Opening, ending: tuple[_Step, ...]) -> Transcript:
    """It goes through the reader of logs, so that the judge sees it as it would a user's."""
    messages: list[JsonObject] = []
    if opening.system:
        messages.append({"role": "system", "content": opening.system})
    for number, step in enumerate((*opening.messages, *ending)):
        if step.call:
            function = {"name": step.call, "arguments": dumps(step.arguments)}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            result = {"tool_call_id": call["id"], "content": dumps(step.result)}
            messages.append({"role": "tool", **result})
        else:
            role = "user" if step.user else "assistant"
            messages.append({"role": role, "content": step.user or step.assistant})
    tools = [_tool(name, *words) for name, words in opening.tools.items()]
    return read_log({"id": opening.id, "tools": tools, "messages": messages})


def _tool(name: str, description: str, *parameters: str) -> JsonObject:
    properties = {one: {"type": "number" if one == "amount" else "string"} for one in parameters}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}
