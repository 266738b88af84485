"""One conversation with two calls, as each format may write it."""

import json
import sys
from html import escape

import pytest

from tooljudge.conversations.base.errors import InputError, grouped
from tooljudge.conversations.logs.formats import inspect
from tooljudge.conversations.logs.reader import read_log, read_logs
from tooljudge.rubrics.checks.registry import run_checks

ASK, ANSWER = "Are B-1 and B-2 free?", "Only B-1."
ONE, TWO, FREE = {"bike_id": "B-1"}, {"bike_id": "B-2"}, {"free": True}
SCHEMA = {"type": "object", "properties": {"bike_id": {"type": "string"}}}
TOOL = {"name": "get_bike", "parameters": SCHEMA}
BOTH = [("a", ONE), ("b", TWO)]
USER, REPLY = {"role": "user", "content": ASK}, {"role": "assistant", "content": ANSWER}
CALLING = {
    "role": "assistant",
    "tool_calls": [
        {"id": id, "function": {"name": "get_bike", "arguments": json.dumps(args)}}
        for id, args in BOTH
    ],
}
RESULTS = [
    {"role": "tool", "tool_call_id": "a", "content": json.dumps(FREE)},
    {"role": "tool", "tool_call_id": "b", "content": "Error: no such bike"},
]
CHAT = [USER, CALLING, *RESULTS, REPLY]
ITEMS = [
    {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Look."}]},
    *(
        {"type": "function_call", "call_id": id, "name": "get_bike", "arguments": json.dumps(args)}
        for id, args in BOTH
    ),
]
OUTPUTS = [
    {"type": "function_call_output", "call_id": each["tool_call_id"], "output": each["content"]}
    for each in RESULTS
]
SAID = {
    "type": "message",
    "role": "assistant",
    "content": [{"type": "output_text", "text": ANSWER}],
}
OBJECTS = [json.dumps({"name": "get_bike", "arguments": args}) for _, args in BOTH]


def exchange(history, reply, **request):
    response = {"choices": [{"message": reply}]}
    return {"request": {"model": "m", "messages": history, **request}, "response": response}


def details(id, args, result):
    arguments, result = (escape(json.dumps(each)) for each in (json.dumps(args), result))
    return (
        f'<details type="tool_calls" done="true" id="{id}" name="get_bike" arguments="{arguments}" '
        f'result="{result}">\n<summary>Tool Executed</summary>\n</details>\n'
    )


def session(kind, content, **message):
    message = {"role": kind, "content": content, **message}
    return {"type": kind, "sessionId": "s", "message": message}


def use(id, args):
    return [{"type": "tool_use", "id": id, "name": "get_bike", "input": args}]


def flattened(prefix, value):
    if not isinstance(value, dict | list):
        return {prefix: value}
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        key: leaf for at, item in pairs for key, leaf in flattened(f"{prefix}.{at}", item).items()
    }


FORMATS = {
    "proxy, out of order": [exchange(CHAT[:-1], REPLY), exchange([USER], CALLING)],
    "requests alone": [{"model": "m", "messages": [USER]}, exchange(CHAT[:-1], REPLY)],
    "responses": {"input": [USER, *ITEMS, *OUTPUTS], "output": [SAID]},
    "responses, chained": [
        {"request": {"input": ASK}, "response": {"id": "r1", "output": ITEMS}},
        {
            "request": {"input": OUTPUTS, "previous_response_id": "r1"},
            "response": {"id": "r2", "output": [SAID]},
        },
    ],
    "codex": [
        {"type": "session_meta", "payload": {"id": "s"}},
        *({"type": "response_item", "payload": item} for item in (USER, *ITEMS, *OUTPUTS, SAID)),
    ],
    "gemini in snake case": {
        "config": {
            "system_instruction": "Help.",
            "tools": [{"function_declarations": [TOOL]}, {"google_search": {}}],
        },
        "contents": [
            {"parts": [{"text": ASK, "function_call": None, "part_metadata": {"n": 1}}]},
            {
                "role": "model",
                "parts": [
                    {"text": "Look.", "thought": True},
                    *({"function_call": {"name": "get_bike", "args": args}} for _, args in BOTH),
                ],
            },
            {
                "role": "user",
                "parts": [
                    {"function_response": {"name": "get_bike", "response": value}}
                    for value in (FREE, {"error": "no such bike"})
                ],
            },
            {"role": "model", "parts": [{"text": ANSWER}]},
        ],
    },
    "bedrock invocation log": {
        "modelId": "m",
        "input": {
            "inputBodyJson": {
                "system": [{"text": "Help."}, {"cachePoint": {"type": "default"}}],
                "toolConfig": {
                    "tools": [{"toolSpec": {"name": "get_bike", "inputSchema": {"json": SCHEMA}}}]
                },
                "messages": [
                    {"role": "user", "content": [{"text": ASK}, {"image": {"format": "png"}}]},
                    {
                        "role": "assistant",
                        "content": [
                            {"toolUse": {"toolUseId": id, "name": "get_bike", "input": args}}
                            for id, args in BOTH
                        ],
                    },
                    {
                        "role": "user",
                        "content": [
                            {"toolResult": {"toolUseId": "a", "content": [{"json": FREE}]}},
                            {"toolResult": {"toolUseId": "b", "content": [], "status": "error"}},
                        ],
                    },
                ],
            }
        },
        "output": {"outputBodyJson": {"output": {"message": REPLY}}},
    },
    "langchain.js, with calls twice": [
        {"lc": 1, "type": "constructor", "id": ["langchain_core", "messages", name], "kwargs": held}
        for name, held in (
            ("HumanMessage", {"content": ASK}),
            (
                "AIMessageChunk",
                {
                    "content": use("a", ONE) + use("b", TWO),
                    "tool_calls": [{"id": id, "name": "get_bike", "args": a} for id, a in BOTH],
                },
            ),
            ("ToolMessage", {"tool_call_id": "a", "content": json.dumps(FREE)}),
            ("ToolMessage", {"tool_call_id": "b", "content": "none", "status": "error"}),
            ("AIMessage", {"content": ANSWER}),
        )
    ],
    "langsmith": {
        "run_type": "llm",
        "inputs": {"messages": [CHAT[:-1]]},
        "outputs": {"generations": [[{"message": {"type": "ai", "data": {"content": ANSWER}}}]]},
    },
    "pydantic ai, with a retry": [
        {"kind": "request", "parts": [{"part_kind": "user-prompt", "content": [ASK]}]},
        {
            "kind": "response",
            "parts": [
                {"part_kind": "tool-call", "tool_name": "get_bike", "args": a, "tool_call_id": id}
                for id, a in BOTH
            ],
        },
        {
            "kind": "request",
            "parts": [
                {"part_kind": "tool-return", "tool_name": "get_bike", "content": FREE},
                {"part_kind": "retry-prompt", "tool_name": "get_bike", "content": "No."},
            ],
        },
        {"kind": "response", "parts": [{"part_kind": "text", "content": ANSWER}]},
    ],
    "vercel ui": [
        {"role": "user", "parts": [{"type": "text", "text": ASK}]},
        {
            "role": "assistant",
            "parts": [
                {"type": "step-start"},
                {"type": "tool-get_bike", "toolCallId": "a", "input": ONE}
                | {"state": "output-available", "output": FREE},
                {"type": "dynamic-tool", "toolName": "get_bike", "toolCallId": "b", "input": TWO}
                | {"state": "output-error", "errorText": "No."},
                {"type": "step-start"},
                {"type": "text", "text": ANSWER, "state": "done"},
            ],
        },
    ],
    "vercel 4": [
        USER,
        REPLY
        | {
            "toolInvocations": [
                {"toolCallId": id, "toolName": "get_bike", "args": args, "result": result}
                for (id, args), result in zip(BOTH, (FREE, {"error": "No."}), strict=True)
            ]
        },
    ],
    "openllmetry": {
        "context": {"trace_id": "t"},
        "attributes": flattened("gen_ai.prompt", [USER])
        | flattened(
            "gen_ai.prompt.1.tool_calls",
            [{"id": id, "name": "get_bike", "arguments": json.dumps(args)} for id, args in BOTH],
        )
        | flattened("gen_ai.prompt.2", RESULTS[0])
        | flattened("gen_ai.prompt.3", RESULTS[1])
        | flattened("gen_ai.completion", [REPLY]),
    },
    "langfuse observations": {
        "data": [
            {"type": "TOOL", "traceId": "t", "name": "get_bike"},
            {
                "type": "GENERATION",
                "traceId": "t",
                "input": json.dumps(
                    [
                        *CHAT[:-1],
                        {"role": "tool", "content": {"type": "function", "function": TOOL}},
                    ]
                ),
                "output": ANSWER,
            },
        ]
    },
    "open webui, regenerated": {
        "chat": {
            "models": ["m"],
            "history": {
                "currentId": "new",
                "messages": {
                    "u": USER,
                    "old": {"role": "assistant", "parentId": "u", "content": "No idea."},
                    "new": {
                        "role": "assistant",
                        "parentId": "u",
                        "content": '<details type="reasoning" done="true">\n<summary>Thought'
                        "</summary>\n&gt; Look.\n</details>\n"
                        + details("a", ONE, json.dumps(FREE))
                        + details("b", TWO, "Error: <none>")
                        + ANSWER,
                    },
                },
            },
        }
    },
    "open webui with items": [USER, REPLY | {"output": [*ITEMS, *OUTPUTS, SAID]}],
    "claude code, a line a block": [
        {"type": "file-history-snapshot", "snapshot": {}},
        session("user", ASK),
        session("assistant", [{"type": "thinking", "thinking": "Look."}], id="m1"),
        session("assistant", use("a", ONE), id="m1"),
        session("user", [{"type": "tool_result", "tool_use_id": "a", "content": json.dumps(FREE)}]),
        session("assistant", use("b", TWO), id="m1"),
        session("user", [{"type": "tool_result", "tool_use_id": "b", "is_error": True}]),
        session("assistant", [{"type": "text", "text": ANSWER}], id="m2"),
        session("assistant", "API Error", model="<synthetic>"),
    ],
    "hermes in sharegpt": {
        "conversations": [
            {"from": "system", "value": f"See <tools></tools>:\n<tools>\n{TOOL}\n</tools>"},
            {"from": "human", "value": ASK},
            {"from": "gpt", "value": "".join(f"<tool_call>{one}</tool_call>" for one in OBJECTS)},
            {
                "from": "human",
                "value": "\n".join(
                    f"<tool_response>{r['content']}</tool_response>" for r in RESULTS
                ),
            },
            {"from": "gpt", "value": ANSWER},
        ]
    },
    "a role for each call": [
        USER,
        *({"role": "tool_call", "content": one} for one in OBJECTS),
        *({"role": "tool_response", "content": each["content"]} for each in RESULTS),
        REPLY,
    ],
    "react": [
        {"role": "system", "content": "Write so:\nThought: why\nAction: tool\nAction Input: JSON"},
        USER,
        {"role": "assistant", "content": f"Action: get_bike\nAction Input: {json.dumps(ONE)}"},
        {"role": "user", "content": f"Observation: {json.dumps(FREE)}"},
        {"role": "assistant", "content": f"Action: get_bike\nAction Input: {json.dumps(TWO)}"},
        {"role": "user", "content": "Observation: Error: no such bike"},
        {"role": "assistant", "content": f"Thought: Done.\nFinal Answer: {ANSWER}"},
    ],
    "tau-bench's react": {
        "task_id": 3,
        "traj": [
            {"role": "system", "content": f"#Available tools\n{json.dumps([TOOL])}\nAction:\n"},
            USER,
            {"role": "assistant", "content": f"Thought:\nLook.\nAction:\n{OBJECTS[0]}"},
            {"role": "user", "content": f"API output: {json.dumps(FREE)}"},
            {"role": "assistant", "content": f"Action:\n{OBJECTS[1]}"},
            {"role": "user", "content": "API output: Error: no such bike"},
            {
                "role": "assistant",
                "content": f'Action:\n{{"name": "respond", "args": {{"content": "{ANSWER}"}}}}',
            },
        ],
    },
    "tau2, with the user's own call": {
        "simulations": [
            {
                "messages": [
                    USER,
                    {"role": "user", "tool_calls": [{"name": "reboot", "requestor": "user"}]},
                    {"role": "tool", "content": "ok", "requestor": "user"},
                    *CHAT[1:],
                ]
            }
        ]
    },
}


@pytest.mark.parametrize("value", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_conversation(value):
    warnings = []
    log = read_log(value, warn=warnings.append)
    calls = [call for message in log.messages for call in message.calls]
    results = [result for message in log.messages for result in message.results]
    assert [(call.name, call.arguments) for call in calls] == [("get_bike", ONE), ("get_bike", TWO)]
    assert [result.call_id for result in results] == [call.id for call in calls]
    assert [results[0].value, *(result.error for result in results)] == [FREE, False, True]
    assert [m.content for m in log.messages if m.role == "user" and not m.results] == [ASK]
    assert [reply.text for _, reply in log.replies() if reply.text] == [ANSWER]
    assert [tool.parameters for tool in log.scenario.tools or ()] in ([], [SCHEMA])
    assert (list(run_checks(log)), warnings, log.messages[-1].turn) == ([], [], 0)


def written(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_two_plays_that_went_alike_stay_two_also_over_several_files(tmp_path):
    first, second = exchange([USER], CALLING), exchange(CHAT[:-1], REPLY)
    other = exchange([USER], CALLING, model="n")
    for number, record in enumerate([first, first, other, second, second]):
        written(tmp_path / f"{number}.json", record)
    logs = [(log.model, len(log.messages)) for log in read_logs([tmp_path])]
    assert logs == [("m", 5), ("m", 5), ("n", 2)]


def test_a_reply_keeps_what_the_history_dropped_of_it():
    thinking = CALLING | {"reasoning_content": "Look."}
    log = read_log([exchange([USER], thinking, tools=[TOOL]), exchange(CHAT[:-1], REPLY)])
    assert (log.messages[1].reasoning, log.scenario.tools[0].name) == ("Look.", "get_bike")


def test_a_tool_that_the_provider_runs_counts_as_offered():
    search = {"type": "web_search_call", "id": "w", "status": "completed", "action": {"q": "B-1"}}
    tools = [TOOL, {"type": "mcp", "server_label": "shop"}]
    log = read_log({"input": ASK, "tools": tools, "output": [search, SAID]})
    assert (log.messages[1].calls[0].name, list(run_checks(log))) == ("web_search", [])


@pytest.mark.parametrize(
    "reply",
    [
        {"type": "ai", "content": "", "invalid_tool_calls": [{"name": "f", "args": '{"a": '}]},
        {"from": "function_call", "value": '{"name": "f", "arguments": {"a'},
    ],
)
def test_a_broken_call_stays_the_models_mistake(reply):
    found = [finding.check for finding in run_checks(read_log([USER, reply]))]
    assert found == ["malformed_call", "undelivered_call"]


@pytest.mark.parametrize(
    "reply",
    [
        {"content": [{"type": "text", "text": "Hm."}, {"type": "acme_invocation", "target": "f"}]},
        {"content": [{"type": "act", "name": "f", "args": {}}]},
        {"content": [{"toolRequest": {"id": "a"}}]},
        {"content": "", "actions": [{"run": "f"}]},
    ],
)
def test_what_may_be_a_call_in_an_unknown_form_is_named_and_loses_no_log(reply):
    warnings = []
    log = read_log([USER, {"role": "assistant", **reply}, REPLY], warn=warnings.append)
    assert ["a call" in warning for warning in warnings] == [True]
    assert (log.messages[-1].text, list(run_checks(log))) == (ANSWER, [])


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ([USER, REPLY | {"extra": {"plan": [{"tool": "f", "args": {}}]}}], "`extra`"),
        ([USER, REPLY | {"sources": [{"tool_result": True}]}], "`sources`"),
        ([USER, REPLY | {"content": [ANSWER, {"type": "poll"}]}], "'poll'"),
        ({"messages": [USER, REPLY], "intermediate_steps": [["f", 1]]}, "`intermediate_steps`"),
        (
            {
                "observations": [
                    {"type": "GENERATION", "input": ASK, "output": ANSWER},
                    {"type": "TOOL", "name": "get_bike"},
                ]
            },
            "a tool being run",
        ),
    ],
)
def test_what_is_left_out_beside_an_answer_is_a_warning(value, named):
    warnings = []
    assert read_log(value, warn=warnings.append).messages[1].text == ANSWER
    assert [named in warning for warning in warnings] == [True]


def test_several_conversations_in_memory_are_refused():
    with pytest.raises(InputError, match="holds 2 conversations"):
        read_log([{"messages": CHAT}] * 2)


def test_errors_with_one_cause_share_a_line(tmp_path):
    bad = [{"messages": [{"role": f"r{n}", "content": ""}]} for n in range(2101)]
    many, one = grouped(read_logs([written(tmp_path / "a.jsonl", *bad, 7)]))
    assert ("the role 'r0'" in many, "2,100 more" in many) == (True, True)
    assert "not a conversation" in one


def archive(path, **samples):
    with inspect.zipfile.ZipFile(path, "w", inspect.zipfile.ZIP_ZSTANDARD) as file:
        file.writestr("header.json", json.dumps({"eval": {"task": "t", "model": "m"}}))
        for name, text in samples.items():
            file.writestr(f"samples/{name}.json", text)
    return path


def test_an_eval_archive_gives_tools_outcomes_and_errors(tmp_path):
    sample = {
        "id": 1,
        "messages": [{"role": "user", "content": "attachment://h"}, *CHAT[1:]],
        "attachments": {"h": ASK},
        "events": [{"event": "model", "tools": [TOOL]}],
        "scores": {"match": {"value": "I"}},
    }
    failed = {"id": 2, "messages": [USER], "error": {"message": "Timed out"}}
    path = archive(tmp_path / "a.eval", a=json.dumps(sample), b="{", c=json.dumps(failed))
    log, error, unscored = read_logs([path])
    assert (log.model, log.scenario.id, log.reward, log.messages[0].content) == ("m", "t-1", 0, ASK)
    assert (log.scenario.tools[0].name, unscored.fault.detail) == ("get_bike", "Timed out")
    assert "samples/b.json" in error.problem


def test_an_archive_that_is_too_large_or_broken_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(inspect, "MAX_MEMBER_BYTES", 1000)
    [error] = read_logs([archive(tmp_path / "a.eval", a=" " * 1001)])
    assert "over the limit" in error.problem
    (tmp_path / "a.eval").write_bytes((tmp_path / "a.eval").read_bytes()[:-30])
    assert "broken" in next(read_logs([tmp_path / "a.eval"])).problem


@pytest.mark.parametrize("key", ["request", "content", "spans"])
def test_endless_nesting_is_refused(key):
    value = {"role": "assistant", "resourceSpans": []}
    for _ in range(sys.getrecursionlimit()):
        value = {key: value}
    with pytest.raises(InputError):
        read_log({"messages": [value]} if key == "content" else value)
