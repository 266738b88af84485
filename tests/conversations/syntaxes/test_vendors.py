"""Each vendor's syntax in its variations, and syntaxes that no reader knows."""

import json
from pathlib import Path

import pytest

from tests.support.shared import shared_data
from tooljudge.conversations.logs.reader import read_logs
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.toolsources.tools_file import read_tools_file
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.conversations.syntaxes.unknown import UNKNOWN_SYNTAX

FAULTS = Path(__file__).parents[2] / "fixtures" / "faults"
CASES = [case for case in json.loads((FAULTS / "index.json").read_text()) if case["how"] == "reply"]
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def tool(name, required=(), **properties):
    return Tool(name=name, parameters={"properties": properties, "required": list(required)})


TOOLS = [
    tool("get_weather", ["city"], city=TEXT, days=NUMBER),
    tool("get_order", ["order_id"], order_id=TEXT),
    tool("list_depots"),
    tool("search", ["query"], query=TEXT),
    tool(
        "plan",
        stops={"type": "array", "items": {"properties": {"zip": TEXT, "nights": NUMBER}}},
        tags={"type": "array", "items": TEXT},
        **{"from": TEXT, "max-cost": NUMBER},
    ),
]
M, D = "]<]minimax[>[", "｜DSML｜"
# One call with two arguments, then one with a string of digits. CITY stands for a value.
TWO_CALLS = {
    "dsml": f'<{D}function_calls>\n<{D}invoke name="get_weather">\n'
    f'<{D}parameter name="city" string="true">CITY</{D}parameter>\n'
    f'<{D}parameter name="days" string="false">2</{D}parameter>\n</{D}invoke>\n'
    f'<{D}invoke name="get_order">\n<{D}parameter name="order_id" string="true">7</{D}parameter>\n'
    f"</{D}invoke>\n</{D}function_calls>",
    "minimax-m2": '<minimax:tool_call>\n<invoke name="get_weather">\n'
    '<parameter name="city">CITY</parameter>\n<parameter name="days">2</parameter>\n</invoke>\n'
    '<invoke name="get_order"><parameter name="order_id">7</parameter></invoke>\n'
    "</minimax:tool_call>",
    "minimax-m3": f'{M}<tool_call>\n{M}<invoke name="get_weather">{M}<city>CITY{M}</city>\n'
    f'{M}<days>2{M}</days>{M}</invoke>\n{M}<invoke name="get_order">{M}<order_id>7{M}</order_id>'
    f"{M}</invoke>\n{M}</tool_call>",
    "minicpm": '<function name="get_weather"><param name="city"><![CDATA[CITY]]></param>'
    '<param name="days">2</param></function>\n'
    '<function name="get_order"><param name="order_id">7</param></function>',
    "minicpm-stripped": ' name="get_weather"> name="city"><![CDATA[CITY]]> name="days">2\n'
    ' name="get_order"> name="order_id">7',
    "apertus": '<|tools_prefix|>[{"get_weather": {"city": "CITY", "days": 2}}, '
    '{"get_order": {"order_id": "7"}}]<|tools_suffix|>',
    "longcat": "<longcat_tool_call>get_weather\n<longcat_arg_key>city</longcat_arg_key>\n"
    "<longcat_arg_value>CITY</longcat_arg_value>\n<longcat_arg_key>days</longcat_arg_key>\n"
    "<longcat_arg_value>2</longcat_arg_value>\n</longcat_tool_call>\n<longcat_tool_call>\n"
    '{"name": "get_order", "arguments": {"order_id": "7"}}\n</longcat_tool_call>',
    "glm-stray": "<tool_call>get_weather<arg_key><arg_key>city</arg_key><arg_value>CITY</arg_value>"
    "</arg_value><arg_key>days</arg_key>2</arg_value></tool_call>"
    "<tool_call>get_order<arg_key>order_id</arg_value><arg_value>7</arg_value></tool_call>",
    "hunyuan": "<tool_calls>\n<tool_call>get_weather<tool_sep>\n<arg_key>city</arg_key>\n"
    "<arg_value>CITY</arg_value>\n<arg_key>days</arg_key><arg_value>2</arg_value></tool_call>\n"
    "<tool_call>get_order<tool_sep><arg_key>order_id</arg_key><arg_value>7</arg_value>"
    "</tool_call>\n</tool_calls>",
    "kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.get_weather:call-a1"
    '<|tool_call_argument_begin|>{"city": "CITY", "days": 2}<|tool_call_end|><|tool_call_begin|>'
    'get_order:b<|tool_call_argument_begin|>{"order_id": "7"}<|tool_call_end|>'
    "<|tool_calls_section_end|>",
    "prose-inside": "<tool_call>\nFirst this.\n<function=get_weather>With <parameter=city>CITY"
    "</parameter> and <parameter=days>2</parameter></function></tool_call>\n"
    '<tool_call>Then: {"name": "get_order", "arguments": {"order_id": "7"}}</tool_call>',
    "near-python": '<|tool_call_start|>[get_weather(city="CITY", days=02), get_order(order_id="7")]'
    "<|tool_call_end|>",
    "command-r": '<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "get_weather", "parameters": '
    '{"city": "CITY", "days": 2}}, {"tool_call_id": "1", "tool_name": "get_order", "parameters": '
    '{"order_id": "7"}}]<|END_ACTION|>',
    "functionary": '>>>get_weather\n{"city": "CITY", "days": 2}>>>get_order\n{"order_id": "7"}',
    "tool-tag": "<get_weather>\n<city>CITY</city>\n<days>2</days>\n</get_weather>\n"
    '<get_order order_id="7"/>',
}
each_syntax = pytest.mark.parametrize("written", TWO_CALLS.values(), ids=TWO_CALLS)


def read(content, tools=TOOLS, **options):
    return read_reply({"content": content}, tools, "native", **options)


def called(reply):
    return [(call.name, call.arguments) for call in reply.calls]


def both(city):
    return [("get_weather", {"city": city, "days": 2}), ("get_order", {"order_id": "7"})]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_reported_reply_is_read_as_labelled(case):
    row = json.loads((FAULTS / case["file"]).read_text("utf-8"))
    own = [Tool(name=each["name"], parameters=each["parameters"]) for each in row.get("tools", ())]
    reply = read_reply(row["message"], own or TOOLS, row["protocol"])
    calls = [{"name": name, "arguments": arguments} for name, arguments in called(reply)]
    assert {"calls": calls, "well_formed": reply.well_formed} == case["expected"]


@each_syntax
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_several_calls_are_read_and_leave_no_markup_in_the_text(written, line_end):
    reply = read(f"One moment.\n{written}".replace("\n", line_end))
    assert (called(reply), reply.text, reply.unreadable) == (both("CITY"), "One moment.", False)
    assert not reply.well_formed


@each_syntax
@pytest.mark.parametrize(
    "marker", ["</tool_call>", "</mm:think>", "<|tools_suffix|>", "```", "</param>", "</invoke>"]
)
def test_a_marker_inside_a_value_is_data(written, marker):
    assert called(read(written.replace("CITY", f"a {marker} b"))) == both(f"a {marker} b")


@each_syntax
def test_a_cut_reply_yields_no_call_that_the_whole_one_lacks(written):
    for length in range(len(written)):
        reply = read(written[:length], truncated=True)
        assert all(call in both("CITY") for call in called(reply)), written[:length]
    assert read(written[: written.index("CITY") + 2], truncated=True).unreadable


@each_syntax
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<mm:think>", "</mm:think>"),
        ("", "</mm:think>"),
        ("<longcat_think>", "</longcat_think>"),
        ("<|inner_prefix|>", "<|inner_suffix|>"),
        ("◁think▷", "◁/think▷"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ],
)
def test_a_call_in_a_thought_is_no_call(written, opening, closing):
    reply = read(f"{opening}Perhaps\n{written}\nNo.{closing}Which city?")
    assert (reply.calls, reply.problems, reply.text) == ((), (), "Which city?")


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("dsml", [D]),
        ("minimax-m3", [M]),
        ("minimax-m3", [M, "<tool_call>", "</tool_call>"]),
        ("apertus", ["<|tools_prefix|>", "<|tools_suffix|>"]),
        ("longcat", ["<longcat_tool_call>", "</longcat_tool_call>"]),
        ("minicpm", ["<function", "</function>", "<param", "</param>"]),
        ("near-python", ["<|tool_call_start|>", "<|tool_call_end|>"]),
    ],
)
def test_calls_survive_the_loss_of_special_tokens(name, lost):
    written = TWO_CALLS[name]
    for token in lost:
        written = written.replace(token, "")
    assert called(read(written)) == both("CITY")


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        (
            '<invoke name="plan"><stops><item><zip>10115</zip><nights>2</nights></item></stops>'
            "<tags></tags></invoke>",
            {"stops": [{"zip": "10115", "nights": 2}], "tags": []},
        ),
        (
            f'<{D} calls><{D} invoke name="plan"><{D} parameter name="max-cost" string="true">5'
            f"</{D} parameter></{D} invoke></{D} calls>",
            {"max-cost": "5"},
        ),
        ("[plan(from='St. John's', max-cost=007)]", {"from": "St. John's", "max-cost": 7}),
        ("[plan(from=007, tags=['a=01, in=\nb'])]", {"from": "007", "tags": ["a=01, in=\nb"]}),
        ("<tool_call>plan<arg_key>from</arg_key><arg_value>A</tool_call>", {"from": "A"}),
        ('<|tools_prefix|>[{"plan": {}}]', {}),
    ],
)
def test_values_are_read_as_meant(content, arguments):
    assert called(read(content)) == [("plan", arguments)]


@pytest.mark.parametrize(
    "content",
    [
        "<tool_call>get_weather<arg_key>city</arg_key><arg_value>A</arg_value>"
        "<arg_key>days</arg_key></tool_call>",
        '<invoke name="get_weather"><city>A</city><days unit=d>2</days></invoke>',
        "<|tool_call_start|>[plan(from='A' max-cost='5')]",
    ],
)
def test_an_argument_is_never_lost_in_silence(content):
    reply = read(content)
    assert (reply.calls, reply.unreadable) == ((), True)


INVENTED = [
    '@@call get_weather city="Oslo"@@',
    "⟦get_weather ¦ Oslo⟧",
    "[[get_weather: Oslo]]",
    "<<get_weather|city=Oslo>>",
    "{{get_weather city='Oslo'}}",
    '(get_weather :city "Oslo")',
    "/get_weather city=Oslo",
    "CALL get_weather WITH city = 'Oslo'",
    'TOOL_CALL: get_weather("Oslo")',
    "tool: get_weather\nargs:\n  city: Oslo",
    "```yaml\ntool: get_weather\nargs:\n  city: Oslo\n```",
    '```get_weather\n{"city": "Oslo"}\n```',
    '**Function:** get_weather\n**Arguments:** {"city": "Oslo"}',
    '✿FUNCTION✿: get_weather\n✿ARGS✿: {"city": "Oslo"}',
    '<tool name="get_weather"><arg key="city">Oslo</arg></tool>',
    "<use_tool>\n<name>book_flight</name>\n<to>Oslo</to>\n</use_tool>",
    '<acme:run fn="list_depots"/>',
    "<cmd>get_weather --city Oslo</cmd>",
    "<get_weather>Oslo</get_weather>",
    "<list_depots/>",
    "<|fn_begin|>book_flight<|sep|>to=Oslo<|fn_end|>",
    '<|zz|>get_weather<|yy|>{"city": "Oslo"}<|xx|>',
    '<|open|>tools<|sep|><|open|>call tool="get_order" index="1"<|sep|>',
    '<|from|>assistant\n<|recipient|>get_weather\n<|content|>{"city": "Oslo"}',
    "[FUNC]get_weather[ARG]city=Oslo[/FUNC]",
    "%%invoke book_flight to=Oslo%%",
    ">>>get_weather\ncity=Oslo",
    '🔧 get_weather(city="Oslo")',
    '{"do": "get_weather", "with": {"city": "Oslo"}}',
    '{"tool": "get_weather", "city": "Oslo"}',
]


@pytest.mark.parametrize("content", INVENTED)
@pytest.mark.parametrize("lead_in", ["", "Let me check.\n\n"])
def test_an_attempt_in_an_unknown_syntax_is_no_refusal(content, lead_in):
    reply = read(lead_in + content)
    assert (reply.problems, reply.unreadable) == ((UNKNOWN_SYNTAX,), True)
    assert reply.text == lead_in.strip()


@pytest.mark.parametrize("content", INVENTED)
def test_an_unknown_syntax_in_a_thought_or_an_example_is_no_attempt(content):
    assert read(f"<think>\n{content}\n</think>Which city?").problems == ()
    assert read(f"A call would look like this:\n{content}").problems == ()


@pytest.mark.parametrize(
    "content",
    [
        "I can use get_weather if you tell me the city: which one?",
        "Call get_weather with a city, and it gives a forecast.",
        "My tools:\n- **get_weather**: the forecast\n  - city: Oslo, say\n- get_order (order_id)",
        "**get_weather**\ncity: string (required)\ndays: integer",
        "Tool: get_weather\nParameters:\ncity: the name of a city",
        "| Tool | Parameter |\n|---|---|\n| get_weather | city: text |",
        "### get_weather\nIt needs a city.",
        "【get_weather】：查询天气\n【get_order】",
        "[get_weather](https://example.org/docs?city=Oslo)",
        "Use the <function>get_weather</function> tool for that.",
        "<function>get_weather</function> is the tool that you want.",
        '<form action="/search"><input name="search"> <input name="query"></form>',
        '<table><tr><td class="function">get_weather</td><td>city: Oslo</td></tr></table>',
        '<button class="call-to-action" onclick="call_us()">Call</button>',
        '<search>\n<form role="search"></form>\n</search>',
        '<tooltip text="hi">Hover</tooltip>\n<action name="save" class="my_app.Save"/>',
        ">>> get_weather\n<function get_weather at 0x7f>",
        "<re.Match object>\n>>> re.search(query='a')",
        "```bash\nget_weather --city Oslo\n```",
        "```yaml\nname: get_weather\ndescription: The forecast\n```",
        '{"get_weather": {"city": "Oslo", "sky": "clear"}}',
        '{"source": "get_weather", "city": "Oslo", "degrees": 9}',
        "search results for your query: none.",
        "Function calls are not available here. Tool use: none.",
        "[NOTE] Call us on 555-0100.\n[CALL CENTER] Open from nine.",
        "Dear {{first_name}},\n<<Your name>>",
        "<clinical_reasoning>Rest.</clinical_reasoning>",
    ],
)
def test_prose_html_and_code_raise_no_alarm(content):
    reply = read(content)
    assert (reply.calls, reply.problems, reply.text) == ((), (), content)


def test_words_about_a_call_that_was_made_are_no_second_attempt():
    call = {"function": {"name": "get_weather", "arguments": '{"city": "Oslo"}'}}
    message = {"content": "[Calling get_weather with city=Oslo]", "tool_calls": [call]}
    assert read_reply(message, TOOLS, "native").problems == ()


def test_no_answer_in_the_public_logs_raises_an_alarm():
    tools = read_tools_file(shared_data("logs/tau-bench/tools_retail.json"))
    files = [*shared_data("logs").glob("*/*__retail.json"), shared_data("logs/gemma3")]
    replies = [reply for log in read_logs(files, tools) for _, reply in log.replies()]
    assert len(replies) > 4000
    assert [reply.content for reply in replies if UNKNOWN_SYNTAX in reply.problems] == []
