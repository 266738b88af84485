import json

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.schemas import argument_problems
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.suite.toolsources.tools_file import read_tools_file

API = """\
openapi: 3.0.3
paths:
  /bikes/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
    get:
      operationId: bikes.get
      summary: Get a bike.
      tags: [bikes]
      parameters:
        - {name: id, in: query, schema: {type: string, enum: [1, 2]}}
        - {name: Authorization, in: header, required: true}
    put:
      tags: [bikes]
      requestBody:
        required: true
        content:
          application/xml: {schema: {type: string}}
          application/json: {schema: {$ref: '#/components/schemas/Bike'}}
  /parts:
    post:
      operationId: addParts
      requestBody:
        content:
          application/json:
            schema: {type: array, items: {$ref: '#/components/schemas/Part'}}
components:
  parameters:
    Id: {name: id, in: path, description: The bike., schema: {type: integer}}
  schemas:
    Named:
      required: [name, created]
      properties: {name: {type: string}, created: {type: string, readOnly: true}}
    Bike:
      allOf:
        - $ref: '#/components/schemas/Named'
        - properties: {price: {type: number, minimum: 0, exclusiveMinimum: true, example: 5}}
    Part:
      type: object
      properties:
        grams: {type: integer}
        parts: {type: array, items: {$ref: '#/components/schemas/Part'}}
"""


def tools(folder, *wanted):
    (folder / "api.yaml").write_text(API)
    return read_tools_file(folder / "api.yaml", wanted)


def with_body(folder, schema, **schemas):
    body = {"content": {"application/json": {"schema": schema}}}
    document = {"openapi": "3.1.0", "paths": {"/a": {"post": {"requestBody": body}}}, "s": schemas}
    (folder / "api.json").write_text(json.dumps(document))
    return read_tools_file(folder / "api.json")[0]


def to(name):
    return {"$ref": f"#/s/{name}"}


def test_parameters_and_bodies_become_one_schema(tmp_path):
    get, put, _ = tools(tmp_path)
    identifier = {"type": "integer", "description": "The bike."}
    assert (get.name, get.description, get.read_only) == ("bikes_get", "Get a bike.", True)
    assert get.parameters["properties"] == {
        "id": identifier,
        "id_query": {"type": "string", "enum": ["1", "2"]},
    }
    assert (put.name, put.read_only, put.binding) == ("put_bikes_id", False, None)
    assert put.parameters == {
        "type": "object",
        "properties": {
            "id": identifier,
            "name": {"type": "string"},
            "price": {"type": "number", "exclusiveMinimum": 0},
        },
        "required": ["id", "name"],
    }


def test_a_schema_that_holds_itself_is_checked_at_every_depth(tmp_path):
    [tool] = tools(tmp_path, "addParts")
    assert not argument_problems(tool, {"body": [{"parts": [{"parts": [{"grams": 1}]}]}]})
    assert argument_problems(tool, {"body": [{"parts": [{"parts": [{"grams": "a"}]}]}]})


def test_a_parent_may_list_the_children_that_extend_it(tmp_path):
    cat = {"allOf": [to("Pet"), {"properties": {"lives": {"type": "integer"}}}]}
    pet = {"properties": {"name": {"type": "string"}}, "oneOf": [to("Cat")]}
    tool = with_body(tmp_path, to("Pet"), Pet=pet, Cat=cat)
    assert not argument_problems(tool, {"body": {"name": "Tom", "lives": 9}})
    assert argument_problems(tool, {"body": {"name": 5}})


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        ("bikes.get", ["bikes_get"]),
        ("post /parts", ["addParts"]),
        ("bikes", ["bikes_get", "put_bikes_id"]),
        ("PUT *", ["put_bikes_id"]),
    ],
)
def test_a_suite_chooses_operations(tmp_path, wanted, names):
    (tmp_path / "api.yaml").write_text(API)
    source = {"openapi": "api.yaml", "operations": [wanted]}
    suite = {"tools_from": source, "scenarios": {"id": "a", "turns": {"user": "Hi"}}}
    (tmp_path / "suite.yaml").write_text(json.dumps(suite))
    assert [tool.name for tool in load_suite(tmp_path / "suite.yaml").scenarios[0].tools] == names


def test_a_misspelt_body_is_not_lost(tmp_path):
    (tmp_path / "api.yaml").write_text(API.replace("requestBody", "request_body"))
    with pytest.raises(InputError, match="'request_body' in place of 'requestBody'"):
        read_tools_file(tmp_path / "api.yaml")


def test_a_misspelt_operation_is_named(tmp_path):
    with pytest.raises(InputError, match=r"api\.yaml: .*Did you mean 'addParts'"):
        tools(tmp_path, "addPart")


@pytest.mark.parametrize(
    ("schemas", "problem"),
    [
        ({"0": {"$ref": "other.json#/Bike"}}, "nothing is fetched"),
        ({"0": to("absent")}, "points at nothing"),
        ({"0": to(1), "1": to(0)}, "in a circle"),
        ({str(n): {"items": to(n + 1)} for n in range(99)}, "limit of 24 levels"),
        (
            {str(n): {"properties": dict.fromkeys("abcdefgh", to(n + 1))} for n in range(20)}
            | {"20": {}},
            "limit of 1,000,000 characters",
        ),
    ],
)
def test_references_that_cannot_be_written_out_are_refused(tmp_path, schemas, problem):
    with pytest.raises(InputError, match=rf"api\.json: POST /a: .*{problem}"):
        with_body(tmp_path, to(0), **schemas)
