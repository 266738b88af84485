import json
from pathlib import Path

import pytest

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.suite.format import ToolSource
from tooljudge.conversations.suite.toolsources.sources import imported_tools
from tooljudge.runner.tools.live import LiveTools

FAULTS = Path(__file__).parents[2] / "fixtures" / "faults"
CASES = [
    one for one in json.loads((FAULTS / "index.json").read_text("utf-8")) if one["how"] == "python"
]
OWN_DECORATORS = """
from types import SimpleNamespace

def wrapping(function):
    return SimpleNamespace(name="find_bike", description="Finds it.", fn=function)

def tool(function):
    function.read_only = True
    return function

def helper(untyped): ...

@wrapping
def find(bike_id: str):
    return "DK-44"

@tool
def count():
    return 3
"""


async def result_of(tool, **arguments):
    async with LiveTools() as tools, tools.open(Scenario(id="a", tools=(tool,))) as world:
        return (await world.answer(tool, Call(name=tool.name, arguments=arguments))).value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
async def test_a_frameworks_tool_is_offered_and_called_as_the_framework_would(case):
    pytest.importorskip(case["needs"].split()[0].replace("-", "_"))
    tools = imported_tools(ToolSource(python=case["file"]), FAULTS)
    parameters = {tool.name: list(tool.parameters["properties"]) for tool in tools}
    assert parameters == case["expected"]["parameters"]
    assert await result_of(tools[0], bike_id="b-1") == "DK-44"


async def test_where_tools_are_marked_no_helper_is_offered(tmp_path):
    (tmp_path / "tools.py").write_text(OWN_DECORATORS)
    tools = imported_tools(ToolSource(python="tools.py"), tmp_path)
    assert [(tool.name, tool.read_only) for tool in tools] == [
        ("find_bike", False),
        ("count", True),
    ]
    assert await result_of(tools[0], bike_id="b-1") == "DK-44"
