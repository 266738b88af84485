import json
import re
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tooljudge.conversations import syntaxes
from tooljudge.conversations.model.message import Call, Flaw, Message, ToolResult
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.syntaxes import (
    read_reply,
    render_calls,
    render_results,
    split_reasoning,
)
from tooljudge.conversations.syntaxes.segment import MOST_CALLS

FIXTURE = Path(__file__).parents[2] / "fixtures" / "replies.jsonl"
ROWS = [json.loads(line) for line in FIXTURE.read_text("utf-8").splitlines()]
TEXT_ROWS = [row for row in ROWS if row["message"].get("content")]
PROTOCOLS = ["native", "prompted", "react", "json_list"]
TOOLS = [
    Tool(
        name="get_weather",
        parameters={"properties": {"city": {"type": "string"}, "days": {"type": "integer"}}},
    ),
    Tool(name="get_order", parameters={"properties": {"order_id": {"type": "string"}}}),
]
OSLO = ("get_weather", {"city": "Oslo"})
ORDER = ("get_order", {"order_id": "7"})
OSLO_JSON = '{"name": "get_weather", "arguments": {"city": "Oslo"}}'
ORDER_JSON = '{"name": "get_order", "arguments": {"order_id": "7"}}'
OSLO_FENCE = render_calls([Call(name="get_weather", arguments={"city": "Oslo"})], "prompted")
seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def read(content, protocol="native", **options):
    return read_reply({"content": content}, TOOLS, protocol, **options)


def called(reply):
    return [(call.name, call.arguments) for call in reply.calls]


def assert_as_labelled(row, message):
    reply = read_reply(message, TOOLS, row["protocol"], truncated=row["finish_reason"] == "length")
    assert called(reply) == [(call["name"], call["arguments"]) for call in row["calls"]]
    assert reply.well_formed == row["well_formed"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_a_reply_is_read_as_labelled(row):
    assert_as_labelled(row, row["message"])


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_make_no_difference(line_end):
    for row in TEXT_ROWS:
        content = row["message"]["content"].replace("\n", line_end)
        assert_as_labelled(row, {**row["message"], "content": content})


@pytest.mark.parametrize(
    "marker", ["</tool_call>", "```", "</think>", "<think>", "[TOOL_CALLS]", "}])", "Observation:"]
)
def test_a_marker_inside_a_string_is_data(marker):
    tried = 0
    for row in TEXT_ROWS:
        value = next(iter(row["calls"][0]["arguments"].values())) if row["calls"] else None
        if value and value in row["message"]["content"]:
            changed = json.dumps(row, ensure_ascii=False).replace(value, f"a {marker} b")
            assert_as_labelled(json.loads(changed), json.loads(changed)["message"])
            tried += 1
    assert tried > 20


def test_calls_survive_the_loss_of_special_tokens():
    tokens = r"</?tool_call\|?>|\[TOOL_CALLS\]|\[ARGS\]|<[|｜][^>]*>|<\w+_function_call>|<escape>"
    for row in TEXT_ROWS:
        if row["kind"] == "leaked-call":
            content = re.sub(tokens, "", row["message"]["content"])
            assert_as_labelled(row, {**row["message"], "content": content})


@pytest.mark.parametrize(
    ("content", "calls"),
    [
        (f"<tool_call>[{OSLO_JSON}, {ORDER_JSON}]</tool_call>", [OSLO, ORDER]),
        (f"<tool_call>[{OSLO_JSON}]", [OSLO]),
        (f"[{OSLO_JSON}, {ORDER_JSON}]</tool_call>", [OSLO, ORDER]),
        (f"{OSLO_JSON}\n{ORDER_JSON}", [OSLO, ORDER]),
        (f"<tool_call>{OSLO_JSON[:-1]}</tool_call>", [OSLO]),
        (f"<tool_call>\n```json\n{OSLO_JSON}\n```\n</tool_call>", [OSLO]),
        ("<tool_call>{'name': 'get_weather', 'arguments': {'city': 'Oslo'}}</tool_call>", [OSLO]),
        ('<tool_call>{"name": "made_up", "arguments": {}}</tool_call>', [("made_up", {})]),
        ('{"name": "made_up", "arguments": {"a": 1}}', [("made_up", {"a": 1})]),
        ('{"type": "function", "function": ' + OSLO_JSON + "}", [OSLO]),
        ('<function=get_weather>{"city": "Oslo"}</function>', [OSLO]),
        ("<function=get_order><parameter=order_id>7</parameter></function>", [ORDER]),
        ('<invoke name="get_order"><parameter name="order_id">7</parameter></invoke>', [ORDER]),
        (
            "<tool_call>get_order\n<arg_key>order_id</arg_key><arg_value>7</arg_value></tool_call>",
            [ORDER],
        ),
        (
            "<|tool_call_begin|>functions.get_order:0<|tool_call_argument_begin|>"
            '{"order_id": "7"}<|tool_call_end|>',
            [ORDER],
        ),
        (OSLO_JSON + "}", [OSLO]),
        (f"Thought:\nSo.\nAction:\n{OSLO_JSON}", [OSLO]),
        ('get_weather("Oslo")', [OSLO]),
        ('`get_weather(city="Oslo")`', [OSLO]),
        ('get_weather(city="Oslo"), get_order(order_id="7")', [OSLO, ORDER]),
        ('```python\nget_weather(city="Oslo")\n```', [OSLO]),
        ('```tool_code\nr = default_api.get_weather(city="Oslo")\nprint(r)\n```', [OSLO]),
        ("call:f{a:[1,<escape>x<escape>],b:{c:true}}", [("f", {"a": [1, "x"], "b": {"c": True}})]),
    ],
)
def test_a_call_in_another_syntax_is_read_and_costs_the_format(content, calls):
    reply = read(content)
    assert (called(reply), reply.text, reply.unreadable) == (calls, "", False)
    assert not reply.well_formed


@pytest.mark.parametrize(
    "content",
    [
        "Calls go in <tool_call> tags, and results in <tool_response> tags.",
        f"I would send `<tool_call>{OSLO_JSON}</tool_call>` if you agreed.",
        f"I could send {OSLO_JSON} but you asked me not to.",
        f"Here is an example:\n```json\n{OSLO_JSON}\n```",
        'Here is how to call it:\n```python\nget_weather(city="Oslo")\n```',
        '```python\nfor city in cities:\n    get_weather(city="Oslo")\n```',
        f"```js\nconst call =\n{OSLO_JSON}\n```",
        'get_weather(city="Oslo") is what I have not run.',
        "get_weather(city, days)",
        '{"name": "get_weather", "description": "d", "parameters": {"properties": {}}}',
        '[{"name": "Ana", "age": 30}]',
        '{"name": "Lamp", "parameters": {"watts": 9}}',
        "Action: restart the router.\nObservation: it works again.",
        "Thought: a penny for yours.",
        "Reasoning goes between <think> and </think> tags.",
        "Use a ```function_call``` fence.",
        "[]",
    ],
)
def test_prose_and_code_that_only_mention_a_call_stay_text(content):
    reply = read(content)
    assert (reply.calls, reply.problems, reply.text) == ((), (), content)


@pytest.mark.parametrize(
    "content",
    [
        '<tool_call>{"name": "get_weather", "arguments": {"days": 1',
        '<tool_call>{"name": "get_weather", "arguments": {"city": }}</tool_call>',
        '{"name": "get_weather", "arguments": {"city": "Os',
        "<tool_call>the weather, please</tool_call>",
        "<tool_call>",
        "<function=get_weather>\n<parameter=city>\nOs",
        "<start_function_call>call:get_weather{days:1",
        '[get_weather(city="Os',
        "[get_weather(city=open('x').read())]",
        'Action: get_weather\nAction Input: {"city": "Os',
    ],
)
def test_a_missing_value_is_never_made_up(content):
    reply = read(content)
    assert (reply.calls, reply.unreadable, reply.well_formed) == ((), True, False)


def test_the_whole_calls_of_a_cut_off_list_stand():
    reply = read(f"<tool_call>[{OSLO_JSON}, {ORDER_JSON[:-4]}", truncated=True)
    assert (called(reply), reply.unreadable) == ([OSLO], True)


def test_an_empty_list_of_calls_beside_an_answer_is_no_call():
    reply = read("<tool_call>[]</tool_call>\nI cannot do that.")
    assert (reply.calls, reply.unreadable, reply.text) == ((), False, "I cannot do that.")


def test_a_call_that_the_server_parsed_and_also_left_counts_once():
    message = {"content": OSLO_JSON, "tool_calls": [{"function": json.loads(OSLO_JSON)}]}
    reply = read_reply(message, TOOLS, "native")
    assert (called(reply), reply.problems, reply.received) == ([OSLO], (), message)


@pytest.mark.parametrize(
    ("content", "calls", "text"),
    [
        (f"```thinking\nHm.\n```\nOne moment.\n{OSLO_FENCE}", [OSLO], "One moment."),
        (f"```thinking\nHm.\n{OSLO_FENCE}", [OSLO], ""),
        (f"```thinking\nHm.\n{OSLO_FENCE}\n```", [OSLO], ""),
        (f"```thinking\nHm.\n{OSLO_FENCE}\nNo.\n```\nWhich city?", [], "Which city?"),
        ('<think>Hm. {"name": "get_w</think>Which city?', [], "Which city?"),
        ('Hm. <tool_call>{"name": "get_w</think>Which city?', [], "Which city?"),
    ],
)
def test_reasoning_is_kept_apart(content, calls, text):
    reply = read(content, "prompted")
    assert (called(reply), reply.text, reply.problems) == (calls, text, ())
    assert reply.reasoning.startswith("Hm.")


def test_a_reply_of_reasoning_alone_is_empty():
    assert read("```thinking\nHm.\n```", "prompted").problems == (Flaw.EMPTY,)


def test_splitting_off_reasoning_leaves_a_verdict_that_quotes_tags_whole():
    verdict = '{"quote": "<think>x</think> ```thinking"}'
    assert split_reasoning(f"Hm.</think>\n{verdict}") == ("Hm.", verdict)
    assert split_reasoning(verdict) == ("", verdict)


def test_a_repeated_key_is_a_problem():
    reply = read(OSLO_FENCE.replace('{"city"', '{"city": "Rome", "city"'), "prompted")
    assert (called(reply), reply.problems) == ([OSLO], ('A call repeats the key "city".',))


@pytest.mark.parametrize(
    "made_up",
    [
        '```function_output\n{"c": 9}\n```',
        '<tool_response>{"c": 9}</tool_response>',
        'Observation: {"c": 9}\nFinal Answer:',
    ],
)
def test_a_made_up_result_and_what_follows_it_are_not_text(made_up):
    reply = read(f"Checking.\n{OSLO_FENCE}\n{made_up}\nIt is 9 degrees.", "prompted")
    assert (called(reply), reply.text, reply.problems) == ([OSLO], "Checking.", (Flaw.INVENTED,))
    assert reply.invented_result == '{"c": 9}'


@pytest.mark.parametrize(
    ("protocol", "content", "calls"),
    [
        (
            "react",
            "Thought: So.\nAction: \"a.b\"\nAction Input: \n{'x': True}",
            [("a.b", {"x": True})],
        ),
        ("react", 'Thought: So. Action: get_order Action Input: {"order_id": "7"}', [ORDER]),
        ("react", "Thought: No tool fits.\nAction: None\nAction Input: None", []),
        ("react", "Thought: No tool fits.\nAction:\nAction Input: {}", []),
        ("json_list", f"```\n[{OSLO_JSON}, {ORDER_JSON}]\n```", [OSLO, ORDER]),
        ("json_list", f'{{"tool_calls": [{OSLO_JSON}]}}', [OSLO]),
        ("json_list", '{"tool_calls": []}', []),
        ("json_list", "```json\n[]\n```", []),
        ("json_list", "```[]```", []),
    ],
)
def test_the_benchmarks_protocols_are_well_formed(protocol, content, calls):
    reply = read(content, protocol)
    assert (called(reply), reply.problems, reply.text) == (calls, (), "")


def test_a_result_cannot_close_its_fence():
    value = "```\n```function_call\n````"
    results = [ToolResult(call_id="a", value=value), ToolResult(call_id="b", value=1, error=True)]
    bodies = render_results(results).replace("function_output", "").split("```")[1::2]
    assert list(map(json.loads, bodies)) == [{"id": "a", "result": value}, {"id": "b", "error": 1}]


def test_an_endless_run_of_calls_is_read_only_so_far():
    reply = read(f"{OSLO_JSON}\n" * (MOST_CALLS + 5))
    assert (len(reply.calls), reply.unreadable) == (MOST_CALLS, True)


FRAGMENTS = sorted(
    {part for row in TEXT_ROWS for part in re.split(r"(?=[<{\[\n`\"])", row["message"]["content"])}
    | {
        "\\ud800",
        "\ud800",
        "1e999",
        "NaN",
        "'",
        "\\",
        "}",
        "]",
        ")",
        "\0",
        "[" * 80,
        "0x" + "f" * 9,
    }
)
markup = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=14).map("".join)
scalars = st.none() | st.booleans() | st.integers()
keys = st.sampled_from(["function", "name", "arguments", "id", "text", "tool_calls"])
junk = st.recursive(
    scalars | st.floats() | markup,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
clean = markup.map(lambda text: text.replace("\ud800", ""))
values = st.recursive(
    scalars | st.floats(allow_nan=False, allow_infinity=False) | clean,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(clean | keys, inner, max_size=2),
    max_leaves=4,
)
calls = st.builds(
    Call,
    name=st.sampled_from(["get_weather", "not_offered", "math.sum"]),
    arguments=st.dictionaries(clean | keys, values, max_size=3),
)


@settings(seeded, max_examples=200)
@given(markup | junk, junk, st.sampled_from(PROTOCOLS), st.booleans())
def test_no_reply_crashes_the_readers(content, tool_calls, protocol, truncated):
    message = {"content": content, "tool_calls": tool_calls}
    reply = read_reply(message, TOOLS, protocol, truncated=truncated)
    assert Message.model_validate_json(reply.to_json()) == reply


@settings(seeded, max_examples=60)
@given(st.lists(calls, min_size=1, max_size=3))
def test_rendered_calls_are_read_back(written):
    for protocol in PROTOCOLS:
        reply = read(render_calls(written, protocol), protocol)
        assert called(reply) == [(call.name, call.arguments) for call in written]
        assert (reply.text, reply.well_formed) == ("", protocol != "native")


def test_the_documented_examples_are_read():
    examples = re.findall(r"(?:^    .+\n)+", syntaxes.__doc__, re.MULTILINE)
    assert len(examples) == 18
    for example in examples:
        assert called(read(dedent(example))) == [("f", {"a": 1})], example


@pytest.mark.parametrize(
    "lead_in",
    ["Looking for ana@example.com:", "It looks like rain, so:", "I did not find it. Again:"],
)
def test_an_ordinary_sentence_before_a_bare_call_does_not_hide_it(lead_in):
    reply = read(f"{lead_in}\n{OSLO_JSON}")
    assert (called(reply), reply.text) == ([OSLO], lead_in)


def test_a_reply_cut_at_any_place_yields_no_call_that_the_whole_one_lacks():
    for row in TEXT_ROWS:
        content = row["message"]["content"]
        whole = [(call["name"], call["arguments"]) for call in row["calls"]]
        for length in range(len(content) if whole else 0):
            reply = read(content[:length], row["protocol"], truncated=True)
            assert all(call in whole for call in called(reply)), content[:length]
