"""The replies that BFCL's harness recorded, read as that harness reads them.

It repairs nothing, so a reply that it cannot read has no calls, whatever was meant.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.model.transcript import Fault, Protocol, Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.rubrics.benchmarks.bfcl.python_calls import python_calls
from tooljudge.rubrics.benchmarks.cases import transcript_of, unknown_case
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields

_GROUPS = ("live", "non_live", "multi_turn")
_OUTAGE = "Error during inference"
_NOT_AS_ASKED = "A call is not written as BFCL's harness asked for it."
_TAGGED = re.compile(r"<tool_call>\n((?:(?!<tool_call>).)*?)\n</tool_call>", re.DOTALL)
_PYTHON_WEIGHT = 10
"""A weak model that was asked for Python often writes JSON, but the reverse is rare."""

Decoder = Callable[[str, Sequence[Tool]], tuple[Call, ...]]


class _Prediction(EntryFields):
    id: str
    result: str | list[JsonObject] | list[str] | None
    """Text, or native calls, each of which maps a tool's name to its arguments."""

    @property
    def text(self) -> str:
        parts = self.result if isinstance(self.result, list) else [self.result]
        return "\n".join(part for part in parts if isinstance(part, str))


def read_predictions(
    entries: Sequence[BenchmarkEntry], scenarios: Sequence[Scenario]
) -> list[Transcript]:
    """A file does not say how its model was asked to call, so its replies together decide."""
    by_id = {scenario.id: scenario for scenario in scenarios}
    predictions = [entry.read(_Prediction) for entry in entries]
    is_native = any(isinstance(one.result, list) for one in predictions)
    protocol: Protocol = "native" if is_native else "prompted"
    decode = None if is_native else decoder([one.text for one in predictions])
    model = model_of(entries[0].file)
    transcripts = []
    for entry, one in zip(entries, predictions, strict=True):
        if (scenario := by_id.get(one.id)) is None:
            raise unknown_case(entry, one.id)
        tools = scenario.tools or ()
        if one.text.startswith(_OUTAGE):
            fault = Fault(owner="server", detail=one.text)
            lost = Transcript(scenario=scenario, model=model, protocol=protocol, fault=fault)
            transcripts.append(lost.replace(source=entry.file.name))
            continue
        if isinstance(one.result, list) and not one.text:
            reply = native([call for call in one.result if isinstance(call, dict)], tools)
        else:
            reply = read_reply({"content": one.text}, tools, protocol)
            reply = holding(reply, decode(one.text, tools) if decode else ())
        transcripts.append(transcript_of(entry, scenario, reply, protocol, model))
    return transcripts


def holding(reply: Message, calls: tuple[Call, ...]) -> Message:
    """Our own reading of a reply, with the calls that the harness finds in it."""
    if calls:
        text = reply.text if reply.calls else ""
        return reply.replace(calls=calls, text=text, problems=(), unreadable=False)
    if reply.calls:
        return reply.replace(calls=(), problems=(_NOT_AS_ASKED,), unreadable=True)
    return reply


def decoder(texts: Sequence[str]) -> Decoder:
    """BFCL's prompt asks for Python, but some models are asked in the syntax of their template."""
    in_python = sum(bool(python_calls(text, ())) for text in texts)
    in_tags = sum(bool(_tagged_calls(text, ())) for text in texts)
    in_another = sum(
        f"{calls[0].name}(" not in text for text in texts if (calls := _whole_calls(text, ()))
    )
    if in_python * _PYTHON_WEIGHT >= max(in_tags, in_another):
        return python_calls
    return _tagged_calls if 2 * in_tags > in_another else _whole_calls


def _tagged_calls(text: str, _: Sequence[Tool]) -> tuple[Call, ...]:
    """A tag that holds no JSON is skipped, but JSON that is no call spoils the whole reply."""
    found = []
    for body in _TAGGED.findall(text):
        with suppress(ValueError):
            found.append(jsontext.loads(body))
    try:
        return tuple(Call(name=call["name"], arguments=call["arguments"]) for call in found)
    except (ValueError, KeyError, TypeError):
        return ()


def _whole_calls(text: str, tools: Sequence[Tool]) -> tuple[Call, ...]:
    """In any syntax, if they need no repair."""
    reply = read_reply({"content": text}, tools or None, "prompted", any_syntax=True)
    return reply.calls if reply.well_formed else ()


def native(listed: Sequence[JsonObject], tools: Sequence[Tool]) -> Message:
    # The harness writes the dots of a name as underscores, for servers that refuse them.
    names = {tool.name.replace(".", "_"): tool.name for tool in tools}
    names |= {tool.name: tool.name for tool in tools}
    made = [(names.get(name, name), given) for call in listed for name, given in call.items()]
    if not made:  # Whatever the model said in place of a call was not recorded.
        return Message(role="assistant", content="[]")
    tool_calls = [{"function": {"name": name, "arguments": given}} for name, given in made]
    reply = read_reply({"tool_calls": tool_calls}, tools, "native")
    try:
        return holding(reply, tuple(Call(name=n, arguments=_parsed(given)) for n, given in made))
    except ValueError:
        return holding(reply, ())


def _parsed(arguments: Json) -> Json:
    return jsontext.loads(arguments) if isinstance(arguments, str) else arguments


def model_of(file: Path) -> str:
    """The harness names a file for its category, and the folder above the groups for its model."""
    folders = [name for name in file.resolve().parent.parts if name not in _GROUPS]
    if folders[-2:-1] == ["result"] or file.name.startswith("BFCL_"):
        return folders[-2] if folders[-1] == "result" else folders[-1]
    return ""
