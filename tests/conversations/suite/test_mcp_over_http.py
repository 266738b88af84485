import json
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.responses import Response

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Binding
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.suite.toolsources import written
from tooljudge.conversations.suite.toolsources.launching import launch_of
from tooljudge.runner.tools.live import LiveTools

TOKEN = "open-sesame"


@contextmanager
def serving(path, called):
    tools = MCPServer("test", log_level="ERROR")

    @tools.tool()
    def shout(text: str) -> dict:
        called.append(text)
        return {"said": text.upper()}

    inner = tools.sse_app() if path == "sse" else tools.streamable_http_app()

    async def app(scope, receive, send):
        is_known = (b"authorization", f"Bearer {TOKEN}".encode()) in scope.get("headers", ())
        answer = inner if is_known or scope["type"] != "http" else Response(status_code=401)
        await answer(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/{path}"
        finally:
            server.should_exit = True
            thread.join()


def scenario_with(folder, **source):
    suite = {"tools_from": source, "scenarios": {"id": "a", "turns": {"user": "Hi"}}}
    (folder / "suite.yaml").write_text(json.dumps(suite))
    return load_suite(folder / "suite.yaml").scenarios[0]


@pytest.mark.parametrize("path", ["sse", "mcp"])
async def test_tools_are_listed_without_a_call_and_can_be_executed(tmp_path, monkeypatch, path):
    monkeypatch.setenv("TOOLS_TOKEN", TOKEN)
    called = []
    with serving(path, called) as url:
        scenario = scenario_with(tmp_path, mcp=url, api_key_env="TOOLS_TOKEN")
        [tool] = scenario.tools
        assert (tool.parameters["required"], called) == (["text"], [])
        assert TOKEN not in scenario.to_json()
        async with LiveTools() as tools, tools.open(scenario) as live:
            result = await live.answer(tool, Call(name="shout", arguments={"text": "hi"}))
    assert (result.value, called) == ({"said": "HI"}, ["hi"])


def test_a_refusal_names_its_status_and_no_secret(tmp_path):
    with serving("mcp", []) as url:
        for source, problem in [
            ({"mcp": url}, "401 Unauthorized"),
            ({"mcp": url, "api_key_env": TOKEN}, "unset"),
            ({"mcp": url.replace("//", f"//me:{TOKEN}@")}, "holds credentials"),
        ]:
            with pytest.raises(InputError, match=problem) as raised:
                scenario_with(tmp_path, **source)
            assert TOKEN not in str(raised.value)


async def test_a_key_in_the_url_is_not_stored_and_a_resumed_run_finds_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TOOLS_TOKEN", TOKEN)
    with serving("mcp", []) as url:
        scenario = scenario_with(tmp_path, mcp=f"{url}?k=made-up-key", api_key_env="TOOLS_TOKEN")
    assert "made-up-key" not in scenario.to_json()
    binding = scenario.tools[0].binding
    # As in a new process.
    monkeypatch.setattr(written, "_as_written", {})
    assert launch_of(binding).url == f"{url}?k=made-up-key"
    monkeypatch.setattr(written, "_as_written", {})
    (tmp_path / "suite.yaml").write_text("name: other")
    with pytest.raises(InputError, match="no longer has it"):
        launch_of(binding)


def test_keys_in_a_path_or_a_command_are_not_stored():
    key = "Zq7Lm2Xv9Rt4Bn6Kp1Wd"
    command = ("serve", "--api-key", "plain", f"TOKEN={key}", f"https://example.test/s/{key}/mcp")
    stored = written.hidden(Binding(kind="mcp", name="", command=command), None)
    assert key not in stored.to_json() and "plain" not in stored.to_json()
    assert launch_of(stored).command == command
