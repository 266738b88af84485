"""A small scenario whose turns each test writes for itself."""

from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Scenario


def _tool(name, parameter, results, **fields):
    parameters = {
        "type": "object",
        "properties": {parameter: {"type": "string"}},
        "required": [parameter],
    }
    return {"name": name, "parameters": parameters, "results": results, **fields}


TOOLS = [
    _tool(
        "weather",
        "city",
        [
            {"when": {"city": "Oslo"}, "result": {"degrees": 4}, "delay": 1},
            {"when": {"city": "Lima"}, "result": {"degrees": 21}},
            {"when": {"city": "Pune"}, "result": {"degrees": 33}, "late": True},
            {"when": {"city": "Graz"}, "error": "busy, try again", "times": 1},
            {"when": {"city": "Graz"}, "result": {"degrees": 9}},
            {"error": "no such city"},
        ],
        read_only=True,
    ),
    _tool("find_trip", "city", [{"result": {"trip_id": "t-7"}}], read_only=True),
    _tool("cancel", "trip_id", [{"when": {"trip_id": "t-7"}, "result": "cancelled"}]),
    _tool("news", "city", []),
]


def scenario(*turns, **fields):
    """A turn is its `expect`, or a whole turn if it has a `user` or a `goal`."""
    whole = [t if t.keys() & {"user", "goal"} else {"user": "Help.", "expect": t} for t in turns]
    return Scenario.model_validate({"id": "test", "tools": TOOLS, "turns": whole, **fields})


def step(name, value, **fields):
    return {"name": name, "arguments": call(name, value).arguments, **fields}


def call(name, value):
    return Call(name=name, arguments={"trip_id" if name == "cancel" else "city": value})


CHAIN = {"calls": [step("find_trip", "Oslo", id="find"), step("cancel", "t-7", after=["find"])]}
PAIR = {"calls": [step("weather", "Oslo"), step("weather", "Lima")], "mentions": ["4", "21"]}
