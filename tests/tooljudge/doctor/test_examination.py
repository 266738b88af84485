import json

import pytest

from tests.support.server import Raw, calling, completion
from tooljudge import Evaluator

CALL = '<tool_call>{"name": "get_weather", "arguments": {"city": "Pune"}}</tool_call>'


def able(body):
    question = body["messages"][-1]["content"]
    cities = [city for city in ("Pune", "Cork") if city in question]
    if cities and body.get("tools"):
        return calling(*(("get_weather", {"city": city}) for city in cities))
    return "There is drizzle in Kobe."


def weak(body):
    return "It is sunny."


def rendered(body, drops):
    """What a template with these faults makes of a request."""
    parts = [] if "tools" in drops else [body.get("tools")]
    if "late tools" in drops and body["messages"][-1]["role"] == "tool":
        parts = []
    last_user = max(at for at, one in enumerate(body["messages"]) if one["role"] == "user")
    for at, message in enumerate(body["messages"]):
        calls = message.get("tool_calls", [])[: 1 if "second call" in drops else None]
        if not ("calls" in drops or ("old calls" in drops and at < last_user)):
            parts.append(calls)
        if message["role"] not in drops:
            parts.append(message["content"])
    return json.dumps(parts)


def served(model=weak, drops=(), count=lambda prompt: len(prompt.split())):
    def answer(body):
        tokens = count(rendered(body, drops))
        return Raw(completion(model(body), **({"prompt_tokens": tokens} if tokens else {})))

    return answer


def examined(cli, handler):
    cli.serve(handler, ["m"])
    [examination] = Evaluator().diagnose("m").examinations
    return examination


def having(examination, status):
    return {finding.check for finding in examination.findings if finding.status == status}


def test_an_able_model_on_a_sound_server(cli):
    server = cli.serve(served(able), ["m"])
    out = cli.ok("doctor", "m").out
    assert "The set-up is sound, and the model made the call" in out
    assert "the server returned both" in out
    assert len(server.requests) <= 20 and not cli.db.exists()


def test_a_weak_model_is_no_broken_setup(cli):
    examination = examined(cli, served(weak))
    assert not examination.broken and having(examination, "unknown") == {"parser", "logprobs"}
    assert "looks weak" in examination.verdict


@pytest.mark.parametrize(
    ("drop", "check"),
    [
        ("tools", "tools"),
        ("system", "system"),
        ("calls", "calls"),
        ("old calls", "calls"),
        ("tool", "results"),
        ("second call", "parallel"),
    ],
)
def test_what_a_template_drops_is_named_with_its_fix(cli, drop, check):
    examination = examined(cli, served(weak, [drop]))
    assert having(examination, "broken") == {check}
    assert "--protocol prompted" in examination.broken[0].fix
    assert cli("doctor", "m").status == 2


def test_tools_that_go_after_a_result_are_a_limit(cli):
    examination = examined(cli, served(able, ["late tools"]))
    assert not examination.broken and having(examination, "limited") == {"tools"}


def caching():
    last = [[]]

    def count(prompt):
        words, before = prompt.split(), last[0]
        last[0] = words
        return next((len(words) - at for at, w in enumerate(words) if before[at:][:1] != [w]), 1)

    return count


@pytest.mark.parametrize("count", [lambda: lambda _: 0, lambda: lambda _: 100, caching])
def test_counts_that_show_nothing_prove_nothing(cli, count):
    examination = examined(cli, served(weak, ["calls"], count()))
    assert having(examination, "unknown") >= {"tools", "calls", "results"}
    assert not examination.broken and "too little showed" in examination.verdict
    assert having(examined(cli, served(able, (), count())), "ok") >= {"tools", "calls", "results"}


def test_a_call_outweighs_counts_that_leave_the_tools_out(cli):
    assert not examined(cli, served(able, ["tools", "calls"])).broken


@pytest.mark.parametrize(
    ("written", "status"),
    [
        (CALL, "broken"),
        (CALL[11:-12], "unknown"),
        (CALL[:40], "unknown"),
        (CALL.replace('"city"', "city"), "unknown"),
    ],
    ids=["tagged", "bare", "unfinished", "repaired"],
)
def test_only_a_whole_tagged_call_convicts_the_parser(cli, written, status):
    assert "parser" in having(examined(cli, served(lambda body: written)), status)


def test_logprobs_show_a_call_that_ollama_swallowed(cli):
    cli.serve(lambda body: {"content": "", "raw": CALL}, ["m"], ollama=True)
    [examination] = Evaluator().diagnose("m").examinations
    assert having(examination, "broken") == {"parser"} and "logprobs" in having(examination, "ok")


@pytest.mark.parametrize(("tag", "is_broken"), [("[TOOL_CALLS]", True), ("<tool_call>", False)])
def test_a_template_with_two_call_tags_is_broken_whatever_the_model_writes(cli, tag, is_broken):
    template = "{{ .Tools }} Write <tool_call>. {{ if .ToolCalls }}" + tag + "{{ end }}"
    cli.serve(weak, ["m"], ollama=True, routes={"/api/show": {"template": template}})
    assert ("The server reads its calls: BROKEN" in cli("doctor", "m").out) == is_broken
    assert ("wrongly set up" in cli.run("m", "--limit", 1).err) == is_broken


@pytest.mark.parametrize("status", [400, 500])
def test_a_refused_history_is_broken(cli, status):
    def answer(body):
        if any(message["role"] == "tool" for message in body["messages"]):
            return Raw({"error": {"message": "Conversation roles must alternate"}}, status)
        return served(able)(body)

    [finding] = examined(cli, answer).broken
    assert finding.check == "calls" and "roles must alternate" in finding.evidence


@pytest.mark.parametrize(("obeys", "status"), [(True, "ok"), (False, "limited")])
def test_the_thinking_switch(cli, obeys, status):
    def thinker(body):
        is_off = obeys and body.get("reasoning_effort") == "none"
        return "391" if is_off else {"content": "", "reasoning_content": "Let me see."}

    assert "thinking" in having(examined(cli, served(thinker)), status)


def test_no_tools_no_model_and_no_reply_are_each_named(cli):
    cli.serve(weak, {"m": {"tools": False}}, ollama=True)
    assert "Tools reach the model: BROKEN" in cli("doctor", "m").out
    assert "has no model 'x'" in cli("doctor", "x").err
    cli.serve(lambda body: Raw({"error": "out of memory"}, 500), ["m"])
    down = cli("doctor", "m")
    assert down.status == 2 and "out of memory" in down.out
