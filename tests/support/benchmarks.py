"""Small records in each benchmark's format, and ways to answer them."""

import json

from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.rubrics.benchmarks.loading import load_benchmark
from tooljudge.rubrics.benchmarks.metrics import score_case, summarise


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def load(format, path, rows):
    return load_benchmark(format, write_rows(path, rows)).scenarios


def answered(scenario, *replies, trial=1):
    """Each reply is text, or a list of (name, arguments)."""
    protocol = scenario.prompt.syntax if scenario.prompt else "native"
    messages = [Message(role="user", content=scenario.turns[0].user, turn=0)]
    for reply in replies:
        if isinstance(reply, str):
            message = read_reply({"content": reply}, scenario.tools, protocol)
        else:
            calls = tuple(Call(name=name, arguments=arguments) for name, arguments in reply)
            message = Message(role="assistant", calls=calls)
        messages.append(message.replace(turn=0))
    return Transcript(scenario=scenario, protocol=protocol, messages=tuple(messages), trial=trial)


def passes(scenario, *replies):
    return score_case(answered(scenario, *replies))[0]


def metrics_of(transcripts):
    return summarise(json.loads(json.dumps(score_case(one)[1])) for one in transcripts)


def table(transcripts, slice, mode="corrected"):
    metrics = metrics_of(transcripts)
    return {m.name: m.value for m in metrics if (m.slice, m.mode) == (slice, mode)}


def mtu_row(case, answer, tools="ABCX", dialogue="User: Do it."):
    listing = [
        {"name": name, "description": "", "required_parameters": [], "optional_parameters": ["v"]}
        for name in tools
    ]
    question = f"Today is Monday.\nThese are the APIs that you can use:\n{listing}\n{dialogue}"
    return {"id": case, "question": question, "answer": answer}


def hammer_row(*answers, query="Do it."):
    parameters = {"x": {"type": "str", "required": True}, "y": {"type": "float"}}
    return {
        "query": query,
        "tools": [{"name": name, "description": "", "parameters": parameters} for name in "fg"],
        "answers": [{"name": name, "arguments": arguments} for name, arguments in answers],
    }


def hammerbench_row(*arguments, request="Book a table", **fields):
    """A conversation with one snapshot for each set of gold arguments."""
    properties = {name: {"type": "string"} for name in ("city", "day", "size")}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    tools = [{"name": name, "parameters": schema} for name in ("Food.book", "Food.cancel")]
    messages = [
        message
        for given in arguments
        for message in (
            {"role": "assistant", "content": "And?"},
            {"role": "user", "content": request},
            {"role": "function call", "content": {"name": "Food.book", "arguments": given}},
        )
    ]
    return {"messages": messages[1:], "multiple_tools": tools, "single_tool": tools[:1], **fields}


def bfcl_row(case, properties, required=(), name="geo.find"):
    schema = {"type": "dict", "properties": properties, "required": list(required)}
    return {
        "id": case,
        "question": [[{"role": "user", "content": "Find it."}]],
        "function": [{"name": name, "description": "", "parameters": schema}],
    }


def bfcl_case(folder, properties, *gold, required=(), case="simple_python_0"):
    answer = {"id": case, "ground_truth": [{"geo.find": candidates} for candidates in gold]}
    write_rows(folder / "possible_answer" / "cases.json", [answer])
    return load("bfcl", folder / "cases.json", [bfcl_row(case, properties, required)])[0]


def node(name, *after, **arguments):
    return {
        "action": {"name": name, "arguments": arguments},
        "observation": {"from": name, **arguments},
        "dependency_list": list(after),
    }


def closing(*after):
    return node("prepare_to_answer", *after) | {"observation": "All done."}


def question(*after):
    asked = {"observation": "Which city?", "user_input": "Oslo"}
    return node("ask_user_for_required_parameters", *after) | asked


def session_row(*tasks, number=0):
    """Each task is (type, nodes)."""
    properties = {"q": {"type": "string"}, "n": {"type": "float"}}
    schema = {"type": "object", "properties": properties}
    return {
        "id": f"wild_tool_bench_{number}",
        "english_env_info": "2026-03-10 Tuesday",
        "english_tools": [
            {"type": "function", "function": {"name": name, "parameters": schema}}
            for name in ("search", "details", "create", "write")
        ],
        "english_tasks": [f"Request {at + 1}" for at in range(len(tasks))],
        "english_task_types": [kind for kind, _ in tasks],
        "english_turn_subtypes": ["Partial Information"] * (len(tasks) - 1),
        "english_answer_list": [nodes for _, nodes in tasks],
    }
