import json

import pytest

from tooljudge.runner.endpoints.backends.ollama_tools import for_ollama


def sent(parameters):
    function = {"name": "f", "description": "Does it.", "parameters": parameters}
    before = json.dumps(function)
    rewritten = for_ollama({"type": "function", "function": function})["function"]
    assert json.dumps(function) == before
    return rewritten


def sent_parameter(schema, **definitions):
    return sent({"properties": {"x": schema}, "$defs": definitions})["parameters"]["properties"][
        "x"
    ]


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (
            {"type": "integer", "description": "Days.", "title": "X", "maximum": 7, "default": 0},
            {"type": "integer", "description": "Days. (maximum: 7; default: 0)"},
        ),
        ({"pattern": r"^\d+$", "format": "id"}, {"description": r"(pattern: ^\d+$; format: id)"}),
        ({"const": "a"}, {"enum": ["a"]}),
        (True, {}),
        (False, {"description": "Leave this out."}),
        ({"type": "string", "required": True}, {"type": "string"}),
        (
            {"anyOf": [{"type": "number", "minimum": 1}, {"type": "null"}], "default": None},
            {"anyOf": [{"type": "number"}, {"type": "null"}], "description": "(minimum: 1)"},
        ),
        (
            {"oneOf": [{"$ref": "#/$defs/Size"}, {"type": "integer", "maximum": 9}]},
            {"anyOf": [{"enum": ["S"]}, {"type": "integer", "description": "(maximum: 9)"}]},
        ),
        (
            {"type": "array", "items": {"$ref": "#/$defs/Size"}, "maxItems": 2},
            {"type": "array", "items": {"enum": ["S"]}, "description": "(maxItems: 2)"},
        ),
        (
            {"additionalProperties": {"$ref": "#/$defs/Size"}},
            {"description": '(additionalProperties: {"enum": ["S"]})'},
        ),
        (
            {"allOf": [{"maximum": 3}, {"maximum": 9}]},
            {"description": '(maximum: 9; allOf: [{"maximum": 3}])'},
        ),
        (
            {"allOf": [{"properties": {n: {}}, "required": [n]} for n in ("title", "default")]},
            {"properties": {"title": {}, "default": {}}, "required": ["title", "default"]},
        ),
    ],
)
def test_a_parameter_loses_nothing_that_a_model_needs(schema, expected):
    assert sent_parameter(schema, Size={"enum": ["S"]}) == expected


def test_a_schema_within_itself_points_to_where_it_stands():
    children = {"type": "array", "items": {"$ref": "#/$defs/Node"}}
    node = {"type": "object", "properties": {"children": children, "all": {"$ref": "#"}}}
    assert sent_parameter({"$ref": "#/$defs/Node"}, Node=node)["properties"] == {
        "children": {
            "type": "array",
            "items": {"type": "object", "description": "Has the same structure as `x`."},
        },
        "all": {"description": "Has the same structure as this tool's arguments."},
    }


def test_references_that_double_at_each_step_stay_small():
    levels = {
        f"L{n}": {"properties": {key: {"$ref": f"#/$defs/L{n + 1}"} for key in "ab"}}
        for n in range(30)
    }
    written = json.dumps(sent_parameter({"$ref": "#/$defs/L0"}, **levels, L30={"maximum": 4}))
    assert len(written) < 30_000 and "(maximum: 4)" in written


def test_the_top_of_a_schema_is_written_out_too():
    arguments = {"properties": {"a": {}, "b": {}}, "oneOf": [{"required": [n]} for n in "ab"]}
    assert sent({"$ref": "#/definitions/A", "definitions": {"A": arguments}}) == {
        "name": "f",
        "description": 'Does it. (oneOf: [{"required": ["a"]}, {"required": ["b"]}])',
        "parameters": {"type": "object", "properties": {"a": {}, "b": {}}},
    }
