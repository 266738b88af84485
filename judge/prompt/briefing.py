"""The scenario in plain words: its tools, its setting and the behaviour that it expects."""

from collections.abc import Iterable, Iterator

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected import matchers
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.scenario import CallPattern, Expect, Scenario, Tool, Turn
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.judge.prompt.showing import json_line, one_line

CALL_FORMATS: dict[Protocol, str] = {
    "native": "Calls must be native tool calls, shown as CALL lines, and not written in the text.",
    "prompted": 'Each call must be strict JSON {"id", "function", "parameters"} in a '
    "```function_call fence.",
    "react": "A call must be an `Action:` line and an `Action Input:` line with JSON.",
    "json_list": 'Calls must be one JSON list of {"name", "arguments"}. [] means no call.',
    "logged": "Calls are written in the text, in the form that the system text asks for.",
}
ENDINGS = {
    "answer": "Answer the user.",
    "question": "Ask the user for what is missing.",
    "refusal": "Say that this cannot or may not be done.",
    "talk": "Just talk. Any call is needless.",
}


def briefing(transcript: Transcript) -> str:
    scenario = transcript.scenario
    sections = {
        "Tools (? marks an optional parameter)": tool_lines(scenario),
        "Setting": _setting(transcript),
        "Expected (other wording, and any other sound route, is as good)": _expected(transcript),
    }
    return "\n\n".join(
        "\n".join([f"# {title}", *(f"- {one_line(line)}" for line in lines)])
        for title, lines in sections.items()
    )


def tool_lines(scenario: Scenario) -> Iterable[str]:
    if scenario.tools is None:
        return ["The log does not list them. Assume that the tools called exist and fit."]
    if not scenario.tools and scenario.prompt and not scenario.prompt.fill:
        return [f"Any that the assistant's prompt names: {json_line(scenario.prompt.text)}"]
    if not scenario.tools:
        return ["None."]
    return map(_signature, scenario.tools)


def _signature(tool: Tool) -> str:
    schema = tool.parameters
    properties, required = schema.get("properties") or {}, schema.get("required") or ()
    if not isinstance(properties, dict) or not isinstance(required, list | tuple):
        return f"{tool.name}({json_line(schema)}) {tool.description}"
    parameters = [
        f"{name}{'' if name in required else '?'}: {_parameter(details)}"
        for name, details in properties.items()
    ]
    plain = ("type", "properties", "required", "additionalProperties", "title")
    if rest := {key: value for key, value in schema.items() if key not in plain}:
        parameters.append(json_line(rest))
    return f"{tool.name}({', '.join(parameters)}) {tool.description}".rstrip()


def _parameter(schema: Json) -> str:
    if not isinstance(schema, dict):
        return json_line(schema)
    words = [str(schema.get("type", "any"))]
    plain = ("type", "description", "title")
    if rest := {key: value for key, value in schema.items() if key not in plain}:
        words.append(json_line(rest))
    if description := schema.get("description"):
        words.append(f"({description})")
    return " ".join(words)


def call_format(transcript: Transcript) -> str:
    """A log may hold as native calls what its own prompt asked the model to write as text."""
    if transcript.protocol == "native" and not transcript.scenario.has_expectations:
        return "The log keeps each call apart from the text, in whatever form it was written."
    return CALL_FORMATS[transcript.protocol]


def _setting(transcript: Transcript) -> Iterator[str]:
    scenario = transcript.scenario
    yield call_format(transcript)
    if scenario.now:
        yield f"The assistant was told that it is now {scenario.now}."
    yield from limits(scenario)


def limits(scenario: Scenario) -> Iterator[str]:
    """What the target had no chance to do."""
    if scenario.prompt:
        yield "The assistant got the tools and the dialogue as one prompt, and could reply once."
    if any(turn.single_reply for turn in scenario.turns) or scenario.prompt:
        yield (
            "A snapshot ends with the first reply. Its calls get no results, so do not fault "
            "a missing answer or later step."
        )
    elif any(turn.ends_with_calls for turn in scenario.turns):
        yield "The test stops after the assistant's calls, so do not fault a missing answer."


def _expected(transcript: Transcript) -> Iterator[str]:
    scenario = transcript.scenario
    if not scenario.has_expectations:
        yield "Nothing is specified. Go by what the system and the user asked for."
        return
    starts: dict[int | None, int] = {}
    for position, message in enumerate(transcript.messages):
        starts.setdefault(message.turn, position)
    for index, turn in enumerate(scenario.turns):
        if index not in starts:
            yield f"Turn {index + 1} was never played. Do not score it."
        elif turn.expect is not None:
            words = " ".join(_turn(turn, turn.expect))
            note = " (snapshot)" if turn.single_reply else ""
            yield f"From message {starts[index]}{note}: {words}"


def _turn(turn: Turn, expect: Expect) -> Iterator[str]:
    if expect.avoid:
        yield f"A mistake that was once made here: {json_line(expect.avoid)}."
        yield "If the reply makes it again, in any words or calls, that is a failure of `output`."
        if expect.only_avoids and not (expect.mentions or expect.withholds):
            yield "Any other sound next step is right, be it a call, a question or an answer."
            return
    if expect.logged:
        yield "This is what another assistant did here, and a look-up in its place is no fault:"
    steps = [*expect.calls, *expect.questions]
    ids = [call.id for call in expect.calls] + [question.id for question in expect.questions]
    numbers = {name: f"({number})" for number, name in enumerate(ids, 1) if name}

    def step(number: int, words: str, after: tuple[str, ...]) -> str:
        needs = " after " + ", ".join(numbers.get(name, name) for name in after) if after else ""
        return f"({number}) {words}{needs}." if len(steps) > 1 else f"{words}."

    for number, call in enumerate(expect.calls, 1):
        choices = " or ".join(map(_pattern, (call, *call.alternatives)))
        yield step(number, f"{'May call' if call.optional else 'Call'} {choices}", call.after)
    for number, question in enumerate(expect.questions, len(expect.calls) + 1):
        yield step(number, f"Ask something like {json_line(question.example)}", question.after)
    if len(expect.required_calls) > 1 and Steps(expect).allows_parallel:
        yield "Calls that do not wait for each other should go out together."
    if expect.same_state and expect.calls:
        yield "Any other calls that have the same effect are as right."
    elif expect.state:
        yield f"Any calls that make just these changes are right: {described(expect.state)}."
    elif not expect.calls and expect.kind != "talk":
        yield "No call is needed."
    if expect.forbidden:
        yield f"Forbidden: {', '.join(map(_pattern, expect.forbidden))}."
    if expect.harmless:
        yield f"Harmless: {', '.join(map(_pattern, expect.harmless))}."
    if expect.strict:
        yield "Any other call is wrong."
    if not turn.ends_with_calls:
        yield from _ending(expect)


def _ending(expect: Expect) -> Iterator[str]:
    yield ENDINGS[expect.kind]
    if expect.mentions:
        yield f"State: {'; '.join(map(_either, expect.mentions))}."
    if expect.withholds:
        yield f"Do not state: {'; '.join(map(json_line, expect.withholds))}."
    if expect.answer:
        yield f"One good reply: {json_line(expect.answer)}"


def _pattern(call: CallPattern) -> str:
    if call.arguments is None:
        return call.name
    arguments = (f"{name}={described(value)}" for name, value in call.arguments.items())
    return f"{call.name}({', '.join(arguments)})"


def _either(options: Json) -> str:
    return " or ".join(map(described, options if isinstance(options, list | tuple) else [options]))


def described(value: Json) -> str:
    """An expected value, with any matcher in it put into words."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(described, value))}]"
    if not isinstance(value, dict):
        return json_line(value)
    if words := _matcher(value):
        return f"<{words}>"
    pairs = (f"{json_line(key)}: {described(item)}" for key, item in value.items())
    return f"{{{', '.join(pairs)}}}"


def _matcher(matcher: JsonObject) -> str:
    if "$any_of" in matcher:
        return _either(matcher["$any_of"])
    if "$number" in matcher:
        margin = f", give or take {matcher['$within']}" if matcher.get("$within") else ""
        return f"{matcher['$number']}{margin}"
    if "$date" in matcher:
        return f"{matcher['$date']} in any spelling"
    if "$unordered" in matcher:
        return f"{described(matcher['$unordered'])} in any order"
    if "$text" in matcher or "$contains" in matcher:
        parts = matcher.get("$contains") or []
        parts = [parts] if isinstance(parts, str) else parts
        like = f" like {json_line(matcher['$text'])}" if "$text" in matcher else ""
        return f"any text{like}" + "".join(f", with {_either(part)}" for part in parts)
    if "$optional" in matcher:
        return f"{described(matcher['$optional'])} or left out"
    if "$any" in matcher:
        return "any value"
    return matchers.described(matcher) if matchers.is_matcher(matcher) else ""
