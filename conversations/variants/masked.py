"""Hammer's function masking: random names, so that only the descriptions tell tools apart."""

import re
from collections.abc import Iterable
from random import Random
from string import ascii_letters, digits
from typing import TypeVar

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import (
    CallPattern,
    Expect,
    ExpectedCall,
    Outcome,
    Scenario,
    Tool,
    Turn,
)
from tooljudge.conversations.model.schemas import properties_of
from tooljudge.conversations.variants.defaults import with_new_defaults

C = TypeVar("C", Call, CallPattern, ExpectedCall)

# These speak of parameters by name somewhere other than `properties` and `required`.
_UNMASKABLE = frozenset(
    {"$ref", "allOf", "anyOf", "oneOf", "not", "if", "patternProperties", "propertyNames"}
    | {"dependencies", "dependentRequired", "dependentSchemas"}
)
_IDENTIFIER = re.compile(r"[_.\-]|[a-z][A-Z]")


def masked(scenario: Scenario, random: Random) -> Scenario | None:
    tools = {tool.name: tool for tool in reversed(scenario.tools or ())}
    if any(_UNMASKABLE & tool.parameters.keys() for tool in tools.values()):
        return None
    if scenario.benchmark and not _gold_is_declared(scenario):
        return None
    scenario = with_new_defaults(scenario.replace(tools=tuple(tools.values())), random)
    mask = _Mask(scenario.tools or (), random)
    shown = [mask.tool(tool) for tool in scenario.tools or ()]
    random.shuffle(shown)
    return scenario.replace(
        tools=tuple(shown),
        system=mask.text(scenario.system),
        # Scripts are not rewritten, so the values that they compare and write must stay.
        state=scenario.state if scenario.computes else mask.value(scenario.state),
        history=tuple(map(mask.message, scenario.history)),
        turns=tuple(map(mask.turn, scenario.turns)),
    )


def _gold_is_declared(scenario: Scenario) -> bool:
    """A gold name that no schema has cannot be renamed, and nothing masked would hint at it."""
    return all(
        (tool := scenario.tool(call.name)) and set(call.arguments or ()) <= set(_parameters(tool))
        for turn in scenario.turns
        for call in (turn.expect.calls if turn.expect else ())
    )


class _Mask:
    """The new names of one scenario, and their use in each part of it."""

    def __init__(self, tools: tuple[Tool, ...], random: Random) -> None:
        self._random = random
        self._taken = {name.lower() for tool in tools for name in (tool.name, *_parameters(tool))}
        self._tools = {tool.name: self._draw(5, 15) for tool in tools}
        self._parameters = {
            tool.name: {name: self._draw(4, 10) for name in _parameters(tool)} for tool in tools
        }
        self._mention = _mentions(tools)

    def _draw(self, shortest: int, longest: int) -> str:
        while True:
            # A letter first: some servers refuse a name that starts with a digit.
            rest = self._random.randint(shortest, longest) - 1
            name = self._random.choice(ascii_letters)
            name += "".join(self._random.choices(ascii_letters + digits, k=rest))
            if name.lower() not in self._taken:
                self._taken.add(name.lower())
                return name

    def text(self, text: str) -> str:
        return self._mention.sub(lambda match: self._tools[match[0]], text)

    def value(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {key: self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.value, value))
        return self.text(value) if isinstance(value, str) else value

    def arguments(self, tool: str, arguments: JsonObject) -> JsonObject:
        names = self._parameters.get(tool, {})
        return {names.get(key, key): self.value(item) for key, item in arguments.items()}

    def tool(self, tool: Tool) -> Tool:
        names = self._parameters[tool.name]
        schema = {key: part for key, part in tool.parameters.items() if key != "title"}
        if names:
            schema["properties"] = {
                names[name]: _described(name, part) for name, part in properties_of(schema).items()
            }
        if "required" in schema:
            schema["required"] = [names.get(name, name) for name in schema["required"]]
        real = {new: old for old, new in names.items()}
        return tool.replace(
            name=self._tools[tool.name],
            description=tool.description or _in_words(tool.name),
            parameters=schema,
            free=tuple(names.get(name, name) for name in tool.free),
            results=tuple(self.outcome(tool.name, outcome) for outcome in tool.results),
            renamed=real if tool.computes else {},
            binding=tool.binding and tool.binding.replace(renamed=real),
        )

    def outcome(self, tool: str, outcome: Outcome) -> Outcome:
        return outcome.replace(
            when=self.arguments(tool, outcome.when),
            if_state=self.value(outcome.if_state),
            set_state=self.value(outcome.set_state),
            result=self.value(outcome.result),
            error=self.value(outcome.error),
        )

    def call(self, call: C) -> C:
        arguments = call.arguments and self.arguments(call.name, call.arguments)
        return call.replace(name=self._tools.get(call.name, call.name), arguments=arguments)

    def calls(self, calls: Iterable[C]) -> tuple[C, ...]:
        return tuple(self.call(call) for call in calls)

    def message(self, message: Message) -> Message:
        return message.replace(
            content=self.text(message.content),
            text=self.text(message.text),
            reasoning=self.text(message.reasoning),
            calls=self.calls(message.calls),
            results=tuple(
                each.replace(
                    name=self._tools.get(each.name, each.name), value=self.value(each.value)
                )
                for each in message.results
            ),
        )

    def turn(self, turn: Turn) -> Turn:
        return turn.replace(
            user=self.text(turn.user),
            goal=self.text(turn.goal),
            opening=self.text(turn.opening),
            reply=self.text(turn.reply),
            facts=self.value(turn.facts),
            expect=turn.expect and self.expect(turn.expect),
        )

    def expect(self, expect: Expect) -> Expect:
        return expect.replace(
            calls=tuple(
                self.call(call).replace(
                    alternatives=self.calls(call.alternatives), result=self.value(call.result)
                )
                for call in expect.calls
            ),
            questions=tuple(
                asked.replace(example=self.text(asked.example), reply=self.text(asked.reply))
                for asked in expect.questions
            ),
            forbidden=self.calls(expect.forbidden),
            harmless=self.calls(expect.harmless),
            mentions=self.value(expect.mentions),
            withholds=self.value(expect.withholds),
            answer=self.text(expect.answer),
        )


def _parameters(tool: Tool) -> list[str]:
    return list(properties_of(tool.parameters))


def _mentions(tools: tuple[Tool, ...]) -> re.Pattern[str]:
    """Tool names in text. A name that is also a plain word counts only where it is marked."""
    # A name that a schema lists as a value is data, and has to stay as the schema has it.
    schemas = dumps([list(properties_of(tool.parameters).values()) for tool in tools])
    forms = ["(?!)"]
    for name in sorted((tool.name for tool in tools), key=len, reverse=True):
        if dumps(name) in schemas:
            continue
        word = re.escape(name)
        if _IDENTIFIER.search(name):
            forms.append(word)
        else:
            forms += [rf"(?<=`){word}(?=`)", rf"{word}(?=\(|['\"]? (?:tool|function)\b)"]
    return re.compile(rf"(?<![A-Za-z0-9_])(?:{'|'.join(forms)})(?![A-Za-z0-9_])")


def _described(name: str, schema: Json) -> Json:
    """With neither a name nor a description, a parameter could only be guessed."""
    if not isinstance(schema, dict):
        return schema
    rest = {key: part for key, part in schema.items() if key != "title"}
    return rest | {"description": schema.get("description") or _in_words(name)}


def _in_words(name: str) -> str:
    return re.sub(r"[_.\-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().capitalize() + "."
