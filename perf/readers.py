"""Times the call readers on ordinary replies, and on hostile ones of two sizes.

Run `python perf/readers.py`. It exits with 1 if a reply four times as long takes more than
ten times as long to read, which linear work does not and quadratic work does.
"""

import sys
import time

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.syntaxes import read_reply, render_calls

LARGE = 1_000_000
MOST_GROWTH = 10
NOISE_SECONDS = 0.05
TOOLS = [Tool(name="get", parameters={"type": "object", "properties": {"a": {"type": "string"}}})]
CALL = Call(id="c1", name="get", arguments={"a": "Lisbon"})
ORDINARY = {
    "native call": (
        "native",
        {"tool_calls": [{"id": "c1", "function": {"name": "get", "arguments": '{"a": "Lisbon"}'}}]},
    ),
    "prompted call": ("prompted", {"content": render_calls([CALL], "prompted")}),
    "answer of 300 characters": ("native", {"content": "Your order left on Monday.    " * 10}),
}
# Each is a start, and a unit that is repeated after it.
HOSTILE = [
    *(("", unit) for unit in ("a", " ", "\n", "`", "`a", "{", "[", "[{", '{"', '{"a"}', "[ ")),
    *(
        ("", unit)
        for unit in ("<think>", "</think>", "a <think> ", "<tool_call>", "a <tool_call> ")
    ),
    *(("", unit) for unit in ("```thinking\n", "```thinking\n```json\n", "```function_call\n{")),
    *(
        ("", unit)
        for unit in ("```python\nget(a=1)\n", "```function_output\n{", "get(", "get(a=1)\n")
    ),
    *(("", unit) for unit in ("Thought: a\n", "Action: get\n", "Action: ", "Observation: a\n")),
    *(("", unit) for unit in ("call:get{", "call:get{a:<escape>", "<function=get>", "get{}")),
    *(("", unit) for unit in ('{"name": "get", "arguments": {,}}\n', "<tool_call>{'", "get{\n")),
    *(("", unit) for unit in ("<|channel|>analysis<|message|>", "commentary to=functions.get ")),
    *(('<tool_call>{"name": "', unit) for unit in ("</think>", "\\", "\n", "</think>a")),
    *(("<tool_call>", unit) for unit in ("[", "{}", " ", "get(),", "a", "print(")),
    *(("<function=get><parameter=a>", unit) for unit in ("</parameter> ", " ", "\n<parameter=a>")),
    *(("call:get{a:", unit) for unit in (",a", ", ", "[", "{a:", "[,")),
    *(("", unit) for unit in ("<get>", "<get><a>", '<get a="', 'name="get">', ">>>get", "<a ")),
    *(("", unit) for unit in ("<get>\n", "@@a.\n", "call: ", ". ", "[[get\n", "get\n<arg_key>")),
    *(('<invoke name="get">', unit) for unit in ("<a>", "<a></a>", "<a><![CDATA[", "</param>")),
    *(("<tool_call>get", unit) for unit in ("<arg_key>", "<arg_key>a</arg_key>", "</arg_value>")),
    *(("", unit) for unit in ("<tool_call>a b", "[get(a='b'c)]\n", '{"get": {', "a <invoke=b>")),
    ("{'name': '", "</think>"),
    ("[get(a=", "-"),
    ("<tool_call>{}", " "),
    ("analysisA", "assistant"),
]


def seconds(message: dict[str, object], protocol: str = "native", repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        read_reply(message, TOOLS, protocol)
    return (time.process_time() - start) / repeats


def main() -> int:
    for name, (protocol, message) in ORDINARY.items():
        seconds(message, protocol)
        print(f"{name}: {seconds(message, protocol, 2000) * 1e6:.0f} µs")
    slowest, failed = 0.0, False
    for start, unit in HOSTILE:
        small, large = (
            seconds({"content": start + unit * (size // len(unit)) + '"'})
            for size in (LARGE // 4, LARGE)
        )
        slowest = max(slowest, large)
        if large > max(MOST_GROWTH * small, NOISE_SECONDS):
            failed = True
            print(f"not linear: {start!r} + {unit!r}: {small:.2f} s, then {large:.2f} s")
    print(f"slowest of {len(HOSTILE)} hostile replies of 1 MB: {slowest:.2f} s")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
