"""A user's whole agent as a target, through the command line."""

import json
import textwrap

import pytest

from tests.support.cli import finished, wait_until
from tests.support.server import Raw

AGENT = "agent:bot.py:run"
CITY = 'city = messages[-1]["content"].rstrip("?").split()[-1]'
GOOD = f"""
def run(messages, tools):
    {CITY}
    print("asking about", city)
    return f"There is {{tools['get_weather'](city=city)['sky']}}."
"""
TWO_CITIES = """
  - id: both
    turns:
      - user: Lima and Pune?
        expect:
          calls:
            - {name: get_weather, arguments: {city: Lima}}
            - {name: get_weather, arguments: {city: Pune}}
"""


def agent(cli, source, name="bot.py"):
    return cli.write(name, textwrap.dedent(source))


def checks(line):
    return [finding["check"] for finding in line["findings"]]


def test_it_plays_with_a_tester_and_a_judge_and_its_prints_stay_off_stdout(cli):
    cli.serve()
    cli.suite(key="goal")
    agent(cli, GOOD)
    outcome = cli.run(AGENT, "--judge", "big", "--protocol", "prompted", "--min-pass-rate", "1")
    assert outcome.status == 0, outcome.err
    assert "asking about Oslo" in outcome.err and "asking" not in outcome.out
    line = cli.export()[0]
    assert (line["model"], line["protocol"], line["succeeded"]) == (AGENT, "native", True)
    assert [one["role"] for one in line["messages"]] == ["user", "assistant", "tool", "assistant"]
    assert line["messages"][1]["calls"] == [{"name": "get_weather", "arguments": {"city": "Oslo"}}]


def test_calls_at_once_are_one_reply_and_calls_in_turn_are_not(cli):
    cli.write("weather.yaml", cli.suite(()).read_text() + TWO_CITIES)
    agent(
        cli,
        """
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        async def gathered(messages, tools):
            await asyncio.gather(*(tools["get_weather"](city=one) for one in ("Lima", "Pune")))
            yield "Drizzle "
            yield "in both."

        def threaded(messages, tools):
            list(ThreadPoolExecutor().map(tools["get_weather"], ("Lima", "Pune")))
            messages.append({"role": "assistant", "content": "Drizzle in both."})

        def in_turn(messages, tools):
            list(map(tools["get_weather"], ("Lima", "Pune")))
            return {"content": "Drizzle in both."}
        """,
    )
    names = ("gathered", "threaded", "in_turn")
    assert cli.run(*(f"agent:bot.py:{name}" for name in names)).status == 0
    lines = cli.export()
    assert [checks(line) for line in lines] == [[], [], ["not_parallel"]]
    assert {line["messages"][-1]["content"] for line in lines} == {"Drizzle in both."}


@pytest.mark.parametrize(
    ("misdeed", "check", "detail"),
    [
        ("1 / 0", "agent_failed", "ZeroDivisionError: division by zero at bot.py:7"),
        ("sys.exit(4)", "agent_failed", "SystemExit: 4"),
        ("os._exit(4)", "agent_failed", "ended with status 4"),
        ("while True: pass", "agent_failed", "not returned after 3 seconds"),
        ("return object()", "agent_failed", "holds no reply"),
        ("while True: tools['get_weather'](city=os.urandom(4).hex())", "loop", "still calling"),
        ("tools['get_wether'](city=city)", "unknown_tool", "get_wether"),
        ("tools['get_weather'](town=city)", "invalid_arguments", "town"),
    ],
)
def test_a_failure_is_the_agents_own_and_the_run_goes_on(cli, misdeed, check, detail):
    source = GOOD.replace("    print(", f'    if city == "Lima":\n\n        {misdeed}\n    print(')
    agent(cli, f"import os, sys\n{source}")
    assert cli.run(AGENT, "--timeout", "3").status == 0
    lines = cli.export()
    assert [(one["passed"], one["fault"]) for one in lines] == [
        (True, None),
        (False, None),
        (True, None),
    ]
    assert any(one["check"] == check and detail in one["detail"] for one in lines[1]["findings"])


OUTAGES = """
import urllib.request

class Refusal(Exception):
    def __init__(self, status, words="no"):
        super().__init__(words)
        self.status_code = status

def wrapped(error):
    raise RuntimeError("the graph failed") from error

def run(messages, tools):
    city = messages[-1]["content"].rstrip("?").split()[-1]
    result = tools["get_weather"](city=city)
    if city == "Oslo":
        {first}
    if city == "Lima":
        {second}
    if city == "Pune":
        {third}
"""


def test_an_outage_behind_an_agent_is_a_gap(cli):
    server = cli.serve(routes={"/down": Raw("busy", 503)})
    source = OUTAGES.format(
        first=f"urllib.request.build_opener(urllib.request.ProxyHandler({{}})).open('{server.root}/down')",
        second="wrapped(Refusal(429))",
        third="wrapped(ConnectionRefusedError())",
    )
    agent(cli, source)
    assert cli.run(AGENT).status == 3
    assert [(line["passed"], line["fault"]) for line in cli.export()] == [(None, "server")] * 3


def test_a_bad_request_a_broken_call_and_a_tools_error_are_the_agents_own(cli):
    failing = "- {when: {city: Pune}, error: 503 Service Unavailable}\n      - result:"
    cli.write("weather.yaml", cli.suite().read_text().replace("- result:", failing))
    source = OUTAGES.format(
        first="raise Refusal(400)",
        second="raise Refusal(500, 'error parsing tool call')",
        third="raise RuntimeError(result['error'])",
    )
    agent(cli, source)
    cli.run(AGENT)
    assert all("agent_failed" in checks(line) and not line["fault"] for line in cli.export())


def test_later_turns_get_the_history_and_a_late_result_is_waited_for(cli):
    suite = (
        cli.suite(()).read_text().replace("- result: {sky: drizzle}", "- {result: 7, late: true}")
    )
    turns = [{"user": "Oslo?"}, {"user": "And before?", "expect": {"mentions": ["7"]}}]
    cli.write("weather.yaml", f"{suite}  - {json.dumps({'id': 'two', 'turns': turns})}")
    agent(
        cli,
        """
        def run(messages, tools):
            if len(messages) == 1:
                return tools["get_weather"](city="Oslo") + 1
            return " ".join(one["content"] or one["role"] for one in messages)
        """,
    )
    cli.run(AGENT)
    assert cli.export()[0]["messages"][-1]["content"] == "Oslo? assistant 7 8 And before?"


def test_it_stands_beside_a_model_and_is_given_each_system_prompt(cli):
    cli.serve(lambda body: "Sunny.")
    agent(cli, "run = lambda messages, tools: messages[0]['content']")
    prompts = [word for name in "ab" for word in ("--system", cli.write(f"{name}.txt", name))]
    assert cli.run(AGENT, "good", "--scenario", "oslo", *prompts).status == 0
    said = [line["messages"][-1]["content"] for line in cli.export()]
    assert said == ["a", "b", "Sunny.", "Sunny."]
    cli.ok("report")


def test_a_call_that_was_only_written_down_is_not_made(cli):
    said = '<tool_call>{"name": "get_weather", "arguments": {"city": "Oslo"}}</tool_call>'
    agent(cli, f"run = lambda messages, tools: {said!r}")
    cli.run(AGENT, "--scenario", "oslo")
    assert "missing_call" in checks(cli.export()[0])


def test_a_killed_run_resumes_from_any_folder_unless_the_agent_has_changed(cli, monkeypatch):
    waits = """
    import pathlib, time
    HERE = pathlib.Path(__file__).parent
    def wait(city):
        if city == "Lima" and not (HERE / "waiting").exists():
            (HERE / "waiting").touch()
            time.sleep(1000)
    """
    helper = agent(cli, waits, "helper.py")
    agent(cli, "from . import helper\n" + GOOD.replace('print("asking about", ', "helper.wait("))
    process = cli.spawn("run", AGENT, "--suite", "weather.yaml")
    wait_until((cli.folder / "waiting").exists, process)
    process.kill()
    finished(process)
    monkeypatch.chdir(cli.write("elsewhere/file", "").parent)
    agent(cli, waits + "\n    EDITED = True", helper.name)
    skipped = cli("resume", "--db", cli.db)
    assert skipped.status == 3 and "has changed since the run began" in skipped.err
    agent(cli, waits, helper.name)
    cli.ok("resume", "--db", cli.db)
    assert [line["passed"] for line in cli.export("--db", cli.db)] == [True] * 3


def test_compare_names_a_changed_file_and_a_config_finds_it_beside_itself(cli):
    cli.write("team/t.yaml", json.dumps({"models": [AGENT], "suites": ["../weather.yaml"]}))
    for source in (GOOD, GOOD.replace("city=city", "city='Rome'")):
        agent(cli, source, "team/bot.py")
        cli.ok("run", "--config", "team/t.yaml")
    assert "Agent's code" in cli("compare", "1", "2").out
    assert list(cli.models()) == [AGENT]
    assert "temperature" not in cli.ok("report").out


@pytest.mark.parametrize(
    ("source", "words", "cause"),
    [
        (GOOD, ["agent:bot.py"], "Write agent:FILE.py:FUNCTION"),
        (GOOD, ["agent:bit.py:run"], "bit.py"),
        (GOOD, ["agent:bot.py:ran"], "Did you mean 'run'"),
        (GOOD, [AGENT, "--judge", AGENT], "only be a target"),
        ("def run(messages): pass", [AGENT], "def run(messages, tools)"),
        ("import weather_helper", [AGENT], "from . import weather_helper"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_bad_input(cli, source, words, cause):
    agent(cli, source)
    agent(cli, "", "weather_helper.py")
    outcome = cli.run(*words)
    assert outcome.status == 2 and cause in outcome.err and not cli.db.exists()
