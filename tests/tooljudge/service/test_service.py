"""The service as its callers meet it: a process on loopback, in front of a mock model server."""

import asyncio
import json
import re
import signal
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from tests.support.cli import cast, finished, role_of, roles, wait_until
from tests.support.reference_pages import DOCS
from tests.support.weather_log import TOOLS, weather_messages
from tooljudge import load_config
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.service import limits
from tooljudge.service.app import build_service
from tooljudge.service.schemas import ExportLine

LOG = {"tools": TOOLS, "messages": weather_messages()}
CONFIG = "{models: [good, bad], judges: [big], suites: [weather.yaml], concurrency: 1}"
JSON = {"Content-Type": "application/json"}


@contextmanager
def running(app):
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with client_of(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def client_of(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=120)


@pytest.fixture
def start(cli):
    def started(config=CONFIG, token=None):
        app = build_service(cli.db, load_config(cli.write("service.yaml", config)), token)
        return stack.enter_context(running(app))

    with ExitStack() as stack:
        yield started


def held(cli, is_held):
    """A server that keeps some requests waiting until the event is set."""
    release = threading.Event()

    async def answer(body):
        while is_held(body) and not release.is_set():
            await asyncio.sleep(0.02)
        return cli.answer(body)

    return cli.serve(answer), release


def ended(client, run):
    while (state := client.get(f"/v1/runs/{run}").json())["status"] in ("queued", "running"):
        time.sleep(0.05)
    return state


def test_the_manuals_example_runs(cli, start, capsys):
    page = (DOCS / "api.md").read_text("utf-8").partition("## The HTTP service")[2]
    config, code = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    cli.serve(cast(load_suite("shop").scenarios))
    exec(code.replace("http://127.0.0.1:8000", str(start(config).base_url)), {})
    assert capsys.readouterr().out == "unknown_tool\ndone 1.0\n"


def test_a_log_gets_the_line_that_export_gives_and_nothing_is_stored(cli, start):
    cli.serve()
    client = start()
    line = client.post("/v1/score", json=LOG).json()
    assert not cli.db.exists()
    cli.ok("import", cli.write("log.json", json.dumps(LOG)))
    cli.ok("judge", "--judge", "big")
    own = {"run": 0, "id": 0, "source": "", "warnings": [], "baseline": None, "stored": None}
    assert line | own == cli.export()[0] | own
    assert ExportLine.model_validate(line).succeeded is True
    assert client.post("/v1/score?judge=none&suite=weather", json=LOG).json()["passed"] is True
    asked = LOG | {"judge": "none", "expect": {"mentions": "snow"}}
    assert client.post("/v1/score", json=asked).json()["passed"] is False
    lines = "\n".join(map(json.dumps, LOG["messages"]))
    sent = client.post("/v1/score", content=lines, headers={"Content-Type": "application/x-ndjson"})
    assert len(sent.json()["messages"]) == 4


def test_a_run_is_started_followed_and_read_as_on_the_command_line(cli, start):
    cli.serve()
    client = start()
    assert client.get("/v1/runs").json() == []
    begun = client.post("/v1/runs", json={"models": "bad", "judges": [], "label": "v2"})
    assert (begun.status_code, begun.headers["location"]) == (202, "/v1/runs/1")
    state = ended(client, 1)
    assert (state["status"], state["models"], state["played"]) == ("done", ["bad"], 3)
    assert client.get("/v1/runs").json() == [state]
    assert list(map(json.loads, client.get("/v1/runs/1/export").iter_lines())) == cli.export()
    assert client.get("/v1/runs/1/report").json() == cli.ok("report", "--format", "json").json
    assert client.get("/v1/runs/1/report?format=junit").text.count("<failure") == 3
    assert client.get("/v1/runs/1/report?format=pdf").status_code == 422
    for below in ("", "/report", "/export"):
        assert client.get(f"/v1/runs/{10**30}{below}").status_code == 404


def test_runs_queue_up_to_a_limit_and_can_be_cancelled_and_resumed(cli, start, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_RUNS", 3)
    server, release = held(cli, lambda body: True)
    client = start()
    begun = [client.post("/v1/runs", json={"models": ["good"]}) for _ in range(4)]
    assert [one.json().get("status") for one in begun] == ["running", "queued", "queued", None]
    assert begun[3].status_code == 429
    assert client.post("/v1/runs/1/resume").status_code == 409
    assert client.post("/v1/runs/2/cancel").json()["status"] == "incomplete"
    wait_until(lambda: server.requests)
    assert (client.get("/v1/runs/3").json()["status"], len(server.requests)) == ("queued", 1)
    assert client.post("/v1/runs/1/cancel").json()["status"] == "incomplete"
    release.set()
    assert client.post("/v1/runs/2/resume").status_code == 202
    assert [ended(client, run)["status"] for run in (1, 2, 3)] == ["incomplete", "done", "done"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_outlasts_the_service_and_no_reply_is_paid_for_twice(cli, stop):
    server, release = held(cli, lambda body: "Lima" in json.dumps(body["messages"]))
    cli.write("service.yaml", CONFIG)

    def serve():
        process = cli.spawn("serve", "--port", "0", "--config", "service.yaml")
        return process, client_of(process.stderr.readline().split()[-1])

    process, client = serve()
    client.post("/v1/runs", json={"models": ["good"], "judges": []})
    wait_until(lambda: len(server.requests) == 3, process)
    assert "running" in cli.ok("runs").out
    process.send_signal(stop)
    assert "Traceback" not in finished(process).err
    release.set()
    process, client = serve()
    state = client.get("/v1/runs/1").json()
    assert (state["status"], state["played"]) == ("incomplete", 1)
    client.post("/v1/runs/1/resume")
    assert ended(client, 1)["status"] == "done"
    assert roles(server.requests) == {"target": 6 + 1}


def test_a_slow_judge_holds_up_nobody_else(cli, start, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_JUDGINGS", limits.JUDGINGS_AT_ONCE)
    server, release = held(cli, lambda body: role_of(body) == "judge")
    client = start()
    with ThreadPoolExecutor(limits.JUDGINGS_AT_ONCE) as callers:
        try:
            waiting = [callers.submit(client.post, "/v1/score", json=LOG) for _ in range(4)]
            wait_until(lambda: len(server.requests) == 4)
            assert client.get("/health").json()["status"] == "ok"
            assert client.post("/v1/score?judge=none", json=LOG).status_code == 200
            assert client.post("/v1/score", json=LOG).status_code == 429
        finally:
            release.set()
    assert [one.result().json()["succeeded"] for one in waiting] == [True] * 4


def test_a_token_is_needed_everywhere_but_for_health(start):
    client = start(token="sesame")
    assert client.get("/health").status_code == 200
    for path in ("/openapi.json", "/v1/runs", "/v1/choices", "/nowhere"):
        for given in (b"", b"Bearer sesam", b"Basic sesame", "Bearer sésame".encode()):
            assert client.get(path, headers={"Authorization": given}).status_code == 401
    right = {"Authorization": "Bearer sesame", "Host": "judge.example"}
    paths = client.get("/openapi.json", headers=right).json()["paths"]
    answer = paths["/v1/score"]["post"]["responses"]["200"]["content"]["application/json"]
    assert answer["schema"] == {"$ref": "#/components/schemas/ExportLine"}


def test_a_web_page_cannot_drive_a_service_without_a_token(cli, start):
    client = start()
    for headers, status in [
        ({"Host": "rebound.example:8000"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": "https://page.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 400),
    ]:
        sent = client.post("/v1/runs", content="{}", headers=JSON | headers)
        assert sent.status_code == status, headers
    assert client.get("/v1/runs", headers={"Host": "[::1]:8000"}).json() == []


def test_callers_can_name_nothing_that_was_not_configured(cli, start):
    cli.serve()
    other = cli.serve(default=False, routes={"/schema": {"type": "integer"}})
    code = cli.write("bot.py", "open('ran', 'w')\nrun = lambda messages, tools: 'Hi'")
    client = start()
    names = [f"good@{other.url}", f"agent:{code}:run", f"litellm:openai/x@{other.url}", "*"]
    for asked in [
        *({role: [name]} for name in names for role in ("models", "judges")),
        *({"suites": [name]} for name in ("all.yaml", "weather.yaml", "core")),
        *({key: other.url} for key in ("base_url", "api_key_env", "config", "tester", "rubrics")),
        {"models": [{"name": "good"}]},
        {"execute_tools": True},
    ]:
        assert client.post("/v1/runs", json=asked).status_code == 422, asked
    for query in ({"judge": names[0]}, {"suite": "all.yaml"}):
        assert client.post("/v1/score", params=query, json=LOG).status_code == 422
    for place in (f"{other.root}/schema", cli.write("s.json", '{"type": "integer"}').as_uri()):
        tool = {"name": "get_weather", "parameters": {"properties": {"city": {"$ref": place}}}}
        assert client.post("/v1/score", json=LOG | {"tools": [tool]}).json()["findings"] == []
    assert other.seen == [] and not (cli.folder / "ran").exists()
    cli.run(names[1], "--scenario", "oslo")
    assert "does not offer" in client.post("/v1/runs/1/resume").json()["detail"]


def test_bad_and_oversized_bodies_are_refused_with_the_cause(start, monkeypatch):
    client = start("{}")
    too_much = b" " * (limits.BODY_BYTES + 1)
    pattern = {"calls": [{"name": "get_weather", "arguments": {"city": {"$pattern": "(a+)+b"}}}]}
    for route in ("/v1/score", "/v1/runs"):
        for body, status, cause in [
            (too_much, 413, "4,194,304"),
            (iter([too_much[:9], too_much[9:]]), 413, "4,194,304"),
            ("[" * 65 + "]" * 65, 422, "64 levels"),
            ("[" * 100_000, 422, "64 levels"),
            ('{"messages": [', 422, "column 15"),
            (b"\xff{", 422, "not usable JSON"),
        ]:
            sent = client.post(route, content=body, headers=JSON)
            assert (sent.status_code, cause in sent.json()["detail"]) == (status, True), sent.text
    for body in (7, "log.json", {}, [], {"messages": 3}, [LOG, LOG], LOG | {"expect": pattern}):
        assert client.post("/v1/score", json=body).status_code == 422, body
    monkeypatch.setattr(limits, "OPEN_REQUESTS", 0)
    assert [client.get(path).status_code for path in ("/v1/runs", "/health")] == [429, 200]


def test_what_keeps_it_from_starting_is_bad_input(cli, monkeypatch):
    monkeypatch.setenv("TOOLJUDGE_SERVE_TOKEN", " ")
    refused = cli("serve", "--host", "0.0.0.0")
    assert refused.status == 2 and "TOOLJUDGE_SERVE_TOKEN" in refused.err
    assert "cannot listen" in cli("serve", "--port", cli.serve().port).err
    monkeypatch.delitem(sys.modules, "tooljudge.service.app")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install '.[serve]'" in cli("serve").err
