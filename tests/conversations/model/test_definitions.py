import json
from pathlib import Path

import pytest

from tooljudge.conversations.model.definitions import listed_definitions, logged_tool, offered_tool
from tooljudge.conversations.suite.toolsources.tools_file import read_tools_file

FAULTS = Path(__file__).parents[2] / "fixtures/faults"
CASES = [one for one in json.loads((FAULTS / "index.json").read_text()) if one["how"] == "tools"]
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
MARKED = {"type": "str", "required": True}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_known_layouts_give_their_parameters(case):
    tools = read_tools_file(FAULTS / case["file"])
    found = {tool.name: sorted(tool.parameters["properties"]) for tool in tools}
    assert found == case["expected"]["parameters"]


@pytest.mark.parametrize(
    "fields",
    [
        {"parameters": {"city": MARKED}},
        {"parameters": {"city": "STRING", "required": ["city"]}},
        {"parameters": [{"name": "city", **MARKED}]},
        {"parameters": json.dumps(CITY)},
        {"parameters": CITY | {"type": "OBJECT", "any_of": None, "enum": None}},
        {"parameters": None, "parameters_json_schema": CITY},
        {"parameter_definitions": {"city": MARKED}},
        {"inputSchema": {"jsonSchema": CITY}},
        {"outputSchema": {"properties": {}}, "takes": CITY},
        {"tool_args": {"city": MARKED}},
    ],
)
def test_parameters_are_found_however_they_are_written(fields):
    for read in (offered_tool, logged_tool):
        assert read({"name": "f", **fields}).parameters == CITY


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"type": "List[float]"}, {"type": "array", "items": {"type": "number"}}),
        ({"type": "int, optional"}, {"type": "integer"}),
        ({"type": "any"}, {}),
        ("Where to.", {"description": "Where to."}),
        ({"any_of": [{"type": "BOOLEAN"}]}, {"anyOf": [{"type": "boolean"}]}),
        ({"maxItems": "3"}, {"maxItems": 3}),
        ({"minimum": 0, "exclusiveMinimum": True}, {"exclusiveMinimum": 0}),
        ({"default": {"type": "FLOAT"}}, {"default": {"type": "FLOAT"}}),
    ],
)
@pytest.mark.parametrize("name", ["v", "description", "items"])
def test_a_dialect_is_read_as_meant(written, meant, name):
    tool = offered_tool({"name": "f", "parameters": {name: written, "type": {"type": "string"}}})
    assert tool.parameters["properties"] == {name: meant, "type": {"type": "string"}}


@pytest.mark.parametrize(
    "schema",
    [
        {"title": "Object", "type": "object", "default": {}},
        {"type": "object", "additionalProperties": {"type": "string"}},
        {"required": ["a"], "properties": {"a": {"default": None, "const": None}, "b": True}},
    ],
)
def test_a_standard_schema_is_not_touched(schema):
    tool = offered_tool({"name": "f", "parameters": schema})
    assert json.dumps(tool.parameters) == json.dumps(schema)


@pytest.mark.parametrize(
    ("schema", "problem"),
    [
        ({"type": "object", "city": {"type": "string"}}, "'city' outside 'properties'"),
        ({"type": "string"}, "do not describe an object"),
        ({"days": 3}, "'days' neither a type nor a schema"),
    ],
)
def test_parameters_that_would_offer_nothing_are_refused(schema, problem):
    with pytest.raises(ValueError, match=problem):
        offered_tool({"name": "f", "parameters": schema})


def test_definitions_may_be_keyed_by_name():
    listed = listed_definitions({"tools": {"f": {"inputSchema": CITY}}})
    assert listed == [{"name": "f", "inputSchema": CITY}]
