import asyncio
import json
import os
import sys

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Binding, Scenario, Tool
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.variants import apply_variant
from tooljudge.runner.tools.live import LiveTools

FUNCTIONS = """
import sys, threading
from datetime import date, timedelta

def later(day: date, /, days: int = 1):
    sys.stdout.write("working")
    return {"day": day + timedelta(days)}

async def shout(text: str):
    return text.upper()

def broken():
    raise KeyError("gone")

def quits():
    sys.exit(3)

def hangs():
    threading.Event().wait(5)
"""

SERVER = '''
import os
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("test")

@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def whoami(greeting: str) -> dict:
    """Say who is serving."""
    return {"said": greeting + os.environ["TOOLJUDGE_TEST_NAME"], "pid": os.getpid()}

@server.tool()
def broken() -> str:
    raise ValueError("no")

server.run()
'''


def scenario_with(folder, source):
    path = folder / "suite.yaml"
    turns = [{"user": "Hi"}]
    path.write_text(json.dumps({"tools_from": source, "scenarios": {"id": "a", "turns": turns}}))
    return load_suite(path).scenarios[0]


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "tools.py").write_text(FUNCTIONS)
    return scenario_with(tmp_path, {"python": "tools.py"})


async def run(scenario, name, timeout=10, **arguments):
    async with LiveTools(timeout) as tools, tools.open(scenario) as live:
        return await live.answer(scenario.tool(name), Call(id="c", name=name, arguments=arguments))


async def test_a_function_gets_its_types_and_its_output_goes_to_stderr(scenario, capsys):
    result = await run(scenario, "later", day="2026-02-28", days=None)
    day = {"day": "2026-03-01"}
    assert result == ToolResult(call_id="c", name="later", value=day, executed=True)
    print("after")
    assert capsys.readouterr() == ("after\n", "working")


async def test_an_async_function_is_awaited(scenario):
    assert (await run(scenario, "shout", text="a")).value == "A"


@pytest.mark.parametrize(
    ("name", "timeout", "value"),
    [
        ("broken", 10, {"name": "KeyError", "message": "'gone'"}),
        ("quits", 10, {"name": "RuntimeError", "message": "the tool raised SystemExit(3)"}),
        ("hangs", 0.01, {"name": "TimeoutError", "message": "No result in 0.01 seconds."}),
    ],
)
async def test_a_failing_function_gives_an_error_result(scenario, name, timeout, value):
    result = await run(scenario, name, timeout)
    assert (result.error, result.value) == (True, value)


async def test_a_masked_tool_still_reaches_its_function(scenario):
    [masked] = apply_variant("masked", [scenario], 0)
    tool = next(tool for tool in masked.tools if tool.binding.name == "shout")
    [parameter] = tool.parameters["properties"]
    result = await run(masked, tool.name, **{parameter: "a"})
    assert (result.name, result.value) == (tool.name, "A")


async def test_one_mcp_server_answers_every_call_and_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setenv("TOOLJUDGE_TEST_NAME", "Ana")
    (tmp_path / "server.py").write_text(SERVER)
    source = {"mcp": [sys.executable, "server.py"], "env": ["TOOLJUDGE_TEST_NAME"]}
    scenario = scenario_with(tmp_path, source)
    whoami, broken = scenario.tools
    assert (whoami.description, whoami.parameters["required"]) == (
        "Say who is serving.",
        ["greeting"],
    )
    assert (whoami.read_only, broken.read_only) == (True, False)
    assert "Ana" not in scenario.to_json()
    greeting = Call(name="whoami", arguments={"greeting": "Hi "})
    async with LiveTools() as tools, tools.open(scenario) as live:
        first, second, failed = await asyncio.gather(
            live.answer(whoami, greeting),
            live.answer(whoami, greeting),
            live.answer(broken, Call(name="broken")),
        )
    assert first == second
    assert (first.value["said"], first.error, failed.error) == ("Hi Ana", False, True)
    with pytest.raises(ProcessLookupError):
        os.kill(first.value["pid"], 0)


RESULTS = """
from mcp.server.mcpserver import MCPServer
from mcp.types import EmbeddedResource, ResourceLink, TextResourceContents

server = MCPServer("test")

@server.tool()
def word() -> str:
    return "[dry]"

@server.tool()
def numbers() -> list[int]:
    return [1, 2]

@server.tool()
def nothing() -> int | None:
    return None

@server.tool()
def untyped():
    return None

@server.tool()
def own_key() -> dict[str, int]:
    return {"result": 3}

@server.tool()
def resources():
    note = TextResourceContents(uri="note://1", text="Buy milk")
    link = ResourceLink(type="resource_link", name="more", uri="note://2")
    return [EmbeddedResource(type="resource", resource=note), link]

server.run()
"""


async def test_an_mcp_result_is_what_a_client_would_give_its_model(tmp_path):
    (tmp_path / "server.py").write_text(RESULTS)
    scenario = scenario_with(tmp_path, {"mcp": [sys.executable, "server.py"]})
    async with LiveTools() as tools, tools.open(scenario) as live:
        values = {
            tool.name: (await live.answer(tool, Call(name=tool.name))).value
            for tool in scenario.tools
        }
    assert values == {
        "word": "[dry]",
        "numbers": [1, 2],
        "nothing": None,
        "untyped": None,
        "own_key": {"result": 3},
        "resources": "Buy milk\n[resource_link more note://2]",
    }


async def test_a_server_that_cannot_start_is_not_shown_to_the_target(tmp_path):
    binding = Binding(kind="mcp", name="f", command=("./absent",), directory=str(tmp_path))
    async with LiveTools() as tools, tools.open(Scenario(id="a")) as live:
        with pytest.raises(InputError, match="failed"):
            await live.answer(Tool(name="f", binding=binding), Call(name="f"))
