"""Conversations rebuilt from traces, and from requests that do not simply repeat their history."""

import json

import pytest

from tooljudge.conversations.logs.reader import read_log, read_logs
from tooljudge.rubrics.checks.registry import run_checks

ASK, ANSWER, BIKE, DOCK = "Where is BK-318?", "At DK-44.", {"bike_id": "BK-318"}, {"dock": "DK-44"}
ID = "call_9fK2mQ7xW4pL8sT1"
USER, REPLY = {"role": "user", "content": ASK}, {"role": "assistant", "content": ANSWER}
CALL = {"id": ID, "function": {"name": "get_bike", "arguments": json.dumps(BIKE)}}
CALLING = {"role": "assistant", "content": "", "tool_calls": [CALL]}
RESULT = {"role": "tool", "tool_call_id": ID, "content": json.dumps(DOCK)}
REQUESTS = [([USER], CALLING), ([USER, CALLING, RESULT], REPLY)]
RAN = {"gen_ai.tool.name": "get_bike", "gen_ai.tool.call.arguments": json.dumps(BIKE)}
RAN |= {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": json.dumps(DOCK)}


def span(number, attributes, parent=None, trace="t", **more):
    ids = {"trace_id": trace, "span_id": f"s{number}", "parent_span_id": parent and f"s{parent}"}
    return {**ids, "name": "chat", "start_time": number, "attributes": attributes, **more}


def chat(messages, reply, model="m"):
    held = {"gen_ai.input.messages": messages, "gen_ai.output.messages": [reply]}
    return {key: json.dumps(value) for key, value in held.items()} | {"gen_ai.request.model": model}


def each_request(write):
    return [write(number, *request) for number, request in enumerate(REQUESTS, 1)]


def events(messages, reply):
    named = [(f"gen_ai.{each['role']}.message", each) for each in messages]
    return [*named, ("gen_ai.choice", {"message": reply})]


def vercel(messages, reply):
    calls = [{"toolCallId": ID, "toolName": "get_bike", "input": json.dumps(BIKE)}]
    said = {"text": reply["content"]} if reply["content"] else {"toolCalls": json.dumps(calls)}
    attributes = {f"ai.response.{key}": value for key, value in said.items()}
    return attributes | {"ai.prompt.messages": json.dumps(messages)}


def mlflow(messages, reply):
    held = {"Type": "CHAT_MODEL", "Inputs": {"messages": messages}}
    held["Outputs"] = {"choices": [{"message": reply}]}
    return {f"mlflow.span{key}": json.dumps(value) for key, value in held.items()}


def run(number, messages, reply):
    held = {"inputs": {"messages": [messages]}, "outputs": {"generations": [[{"message": reply}]]}}
    return {"id": number, "trace_id": "t", "run_type": "llm", "start_time": number, **held}


def log_record(number, name, body):
    pairs = [{"key": key, "value": {"stringValue": json.dumps(body[key])}} for key in body]
    for pair in pairs:
        if isinstance(body[pair["key"]], str):
            pair["value"]["stringValue"] = body[pair["key"]]
    ids = {"traceId": "t", "spanId": f"s{number}"}
    return {**ids, "eventName": name, "body": {"kvlistValue": {"values": pairs}}}


PLAIN = each_request(lambda n, *request: span(n, chat(*request)))
RECORDS = [log_record(n, *one) for n, each in enumerate(REQUESTS) for one in events(*each)]
NOTE = f"Calling tools:\n{[{'id': ID, 'function': {'name': 'get_bike', 'arguments': BIKE}}]}"
ACTION = f"Action: get_bike\nAction Input: {json.dumps(BIKE)}"
REACT = {"role": "system", "content": "Write so:\nThought: why\nAction: tool\nAction Input: JSON"}
TRACES = {
    "out of order, and sent twice": [*reversed(PLAIN), *PLAIN],
    "inside a framework's span": [
        *PLAIN,
        *each_request(lambda n, *request: span(n + 2, chat(*request, "x/m"), parent=n)),
    ],
    "by two instrumentations, in two traces": [
        *PLAIN,
        *each_request(lambda n, *request: span(n, chat(*request), trace="u", name="x", end_time=9)),
    ][:3],
    "only what is new": [PLAIN[0], span(2, chat([RESULT], REPLY))],
    "a history that was cut short": [PLAIN[0], span(2, chat([CALLING, RESULT], REPLY), trace="u")],
    "results in the tools' spans": [PLAIN[0], span(2, RAN), span(3, chat([], REPLY))],
    "a reply that lost its calls": [span(1, chat([USER], REPLY | {"content": ""})), PLAIN[1]],
    "only an agent and its tools": [
        span(1, chat([USER], REPLY) | {"gen_ai.operation.name": "invoke_agent"}),
        span(2, RAN, parent=1),
    ],
    "smolagents' note": [
        USER,
        {"role": "assistant", "content": NOTE},
        {"role": "user", "content": f"Call id: {ID}\nObservation:\n{json.dumps(DOCK)}"},
        REPLY,
    ],
    "a result added to the reply": [
        *(REACT, USER),
        *({"role": "assistant", "content": f"{ACTION}\nObservation: {json.dumps(DOCK)}"}, REPLY),
    ],
    "span events": each_request(
        lambda n, *request: span(
            n, {}, events=[{"name": name, "attributes": body} for name, body in events(*request)]
        )
    ),
    "log records": {"resourceLogs": [{"scopeLogs": [{"logRecords": RECORDS}]}]},
    "vercel": each_request(lambda n, *request: span(n, vercel(*request))),
    "mlflow": {"info": {}, "data": {"spans": each_request(lambda n, *r: span(n, mlflow(*r)))}},
    "langsmith, as a list": each_request(run),
    "langsmith, as a tree": {"id": "t", "run_type": "chain", "child_runs": each_request(run)},
    "agents sdk": each_request(
        lambda n, messages, reply: {
            "trace_id": "t",
            "span_data": {"type": "generation", "input": messages, "output": [reply]},
        }
    ),
    "a proxy, with the history on the server": [
        {"request": {"messages": messages[-1:]}, "response": reply} for messages, reply in REQUESTS
    ],
}


@pytest.mark.parametrize("value", TRACES.values(), ids=TRACES)
def test_each_way_of_recording_gives_one_call_and_its_result(value):
    warnings = []
    log = read_log(value, warn=warnings.append)
    user, calling, result, reply = (each for each in log.messages if each.role != "system")
    [call], [returned] = calling.calls, result.results
    assert (user.content, call.name, call.arguments, reply.text) == (ASK, "get_bike", BIKE, ANSWER)
    assert (returned.call_id, returned.value) == (call.id, DOCK)
    assert (list(run_checks(log)), warnings) == ([], [])


def lengths(tmp_path, spans):
    (path := tmp_path / "spans.json").write_text(json.dumps(spans))
    return sorted(len(log.messages) for log in read_logs([path]))


def test_an_agent_inside_a_tool_is_a_conversation_of_its_own(tmp_path):
    inside = span(4, chat([USER | {"content": "Search the docks."}], REPLY), parent=3)
    assert lengths(tmp_path, [*PLAIN, span(3, RAN, parent=1), inside]) == [2, 4]


def test_two_traces_that_went_alike_stay_two(tmp_path):
    again = json.loads(json.dumps(PLAIN).replace(ID, ID[::-1]).replace('"t"', '"u"'))
    assert lengths(tmp_path, PLAIN + again) == [4, 4]


def test_a_table_of_messages_is_split_by_conversation(tmp_path):
    rows = [each | {"conversation_id": name} for each in (USER, REPLY) for name in "ab"]
    assert lengths(tmp_path, rows) == [2, 2]


def test_a_tool_that_ran_is_still_held_to_its_schema():
    tools = json.dumps([{"name": "get_bike", "parameters": {"type": "object", "required": ["n"]}}])
    asking = span(1, chat(*REQUESTS[0]) | {"gen_ai.tool.definitions": tools})
    found = run_checks(read_log([asking, span(2, RAN)]))
    assert [finding.check for finding in found] == ["invalid_arguments"]


def test_a_trace_gives_its_id_time_and_session():
    root = span(0, {"session.id": "s-9", "tag.tags": ["eu"]})
    log = read_log([root, PLAIN[0] | {"start_time": 1770112800 * 10**9}])
    assert (log.logged_id, log.time[:16]) == ("t", "2026-02-03T10:00")
    assert (log.metadata, log.scenario.tags) == ({"session_id": "s-9"}, ("eu",))


def request(messages, reply, tool):
    tools = [{"name": tool, "parameters": {"type": "object"}}]
    return {"request": {"messages": messages, "tools": tools}, "response": reply}


@pytest.mark.parametrize(
    ("value", "found"),
    [
        (request(*REQUESTS[1], "other"), []),
        (request([USER, CALLING, RESULT | {"content": "Error: no"}], REPLY, "x"), ["unknown_tool"]),
        ([request(*each, "other") for each in REQUESTS], ["unknown_tool"]),
    ],
)
def test_a_call_is_held_only_to_the_tools_that_it_was_offered(value, found):
    assert [finding.check for finding in run_checks(read_log(value))] == found


def test_a_result_that_the_model_wrote_itself_is_still_found():
    made_up = {"role": "assistant", "content": f"{ACTION}\nObservation: 4\nFinal Answer: At 4."}
    found = [finding.check for finding in run_checks(read_log([REACT, USER, made_up]))]
    assert found == ["fabricated_result"]


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ([USER, RESULT, REPLY], "answers no call"),
        ([USER, REPLY | {"finish_reason": "tool_calls"}], "none was found"),
        ([USER, {"type": "bookmark"}, REPLY], "'bookmark'"),
        ([span(1, chat([USER], REPLY)), span(2, RAN, trace="u")], "a tool being run"),
        ([span(1, chat([USER], REPLY)), span(2, chat([7], REPLY))], "A span was left out"),
    ],
)
def test_a_sign_of_something_unread_is_a_warning(value, named):
    warnings = []
    assert read_log(value, warn=warnings.append).messages[-1].text == ANSWER
    assert [named in warning for warning in warnings] == [True]
