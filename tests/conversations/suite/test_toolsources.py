import json
import sys

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.suite.toolsources.tools_file import read_tools_file

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
PLAIN = {"name": "weather", "description": "Gets it.", "parameters": SCHEMA}

FUNCTIONS = '''
from __future__ import annotations
from dataclasses import dataclass
from os.path import join
from typing import Literal
from . import neighbour

print("importing")

@dataclass
class Guest:
    title: str

def book(guests: list[Guest], json: Literal["a", "b"] = "a", note: str | None = None):
    """Book a table.

    Args:
        guests: Who is
            coming.
    """

def _private(): ...
'''


def tools_of(folder, source, rest=""):
    path = folder / "suite.yaml"
    path.write_text(f"tools_from:\n- {source}\n{rest}\nscenarios: [{{id: a, turns: [user: Hi]}}]")
    return load_suite(path).scenarios[0].tools


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        [PLAIN],
        [{"type": "function", "function": PLAIN}],
        {"model": "m", "tools": [{"type": "function", **PLAIN}]},
        [{"name": "weather", "description": "Gets it.", "input_schema": SCHEMA}],
        {"tools": [{"Name": "weather", "Description": "Gets it.", "inputSchema": SCHEMA}]},
    ],
)
def test_every_common_json_layout_gives_the_same_tool(tmp_path, data):
    path = tmp_path / "tools.json"
    path.write_text(json.dumps(data), encoding="utf-16")
    assert [tool.model_dump(exclude_defaults=True) for tool in read_tools_file(path)] == [PLAIN]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('[\n{"name": }]', ":2: invalid JSON"),
        ("[]", "no tools"),
        ("[5]", "tool 1 has no name"),
        ('[{"name": "a"}, {"name": "a"}]', "two tools are named 'a'"),
        (
            '[{"name": "a", "parameters": {"properties": {"b": {"type": "txet"}}}}]',
            "invalid JSON Schema",
        ),
    ],
)
def test_bad_json_tools_are_refused(tmp_path, text, problem):
    (tmp_path / "tools.json").write_text(text)
    with pytest.raises(InputError, match=problem):
        read_tools_file(tmp_path / "tools.json")


def test_an_entry_adds_to_the_imported_tool_of_its_name(tmp_path):
    (tmp_path / "tools.json").write_text(json.dumps([PLAIN, {"name": "other"}]))
    source = "{json: tools.json, functions: [weather]}"
    added = "tools: [{name: weather, read_only: true, results: [{when: {city: 1}, result: 2}]}]"
    [tool] = tools_of(tmp_path, source, added)
    assert (tool.description, tool.parameters, tool.read_only) == ("Gets it.", SCHEMA, True)
    assert tool.results[0].when == {"city": "1"}
    with pytest.raises(InputError, match="Did you mean 'weather'"):
        tools_of(tmp_path, source, "tools: [{name: wether, read_only: true}]")


def test_a_python_function_becomes_a_plain_schema(tmp_path, capsys):
    (tmp_path / "judge.py").write_text(FUNCTIONS)
    (tmp_path / "neighbour.py").write_text("")
    search_path = list(sys.path)
    [tool] = tools_of(tmp_path, "python: judge.py")
    guest = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}
    assert (tool.name, tool.description, tool.binding.name) == ("book", "Book a table.", "book")
    assert tool.parameters == {
        "type": "object",
        "properties": {
            "guests": {"type": "array", "items": guest, "description": "Who is coming."},
            "json": {"type": "string", "enum": ["a", "b"], "default": "a"},
            "note": {"type": "string"},
        },
        "required": ["guests"],
    }
    assert sys.path == search_path
    assert capsys.readouterr() == ("", "importing\n")


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("\ndef f(a): ...", r"tools\.py:2: .*'a' has no type"),
        ("class C: ...\ndef f(a: C): ...", r"tools\.py:2: no schema can be made for 'f'"),
        ("\n\ndef f(:", r"tools\.py:3: .*SyntaxError"),
        ("\nraise SystemExit(1)", r"tools\.py:2: .*SystemExit"),
        ("import neighbour", r"tools\.py:1: .*from \. import neighbour"),
        ("x = 1", r"suite\.yaml:2: .*no public function"),
    ],
)
def test_a_bad_python_file_is_refused_with_its_line(tmp_path, code, problem):
    (tmp_path / "tools.py").write_text(code)
    (tmp_path / "neighbour.py").write_text("")
    with pytest.raises(InputError, match=problem):
        tools_of(tmp_path, "python: tools.py")


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("{json: a.json, python: a.py}", "exactly one of"),
        ("{mcp: [./absent]}", "No such file"),
        ("{mcp: [./absent], env: [TOOLJUDGE_TEST_UNSET]}", "TOOLJUDGE_TEST_UNSET, which is unset"),
        (json.dumps({"mcp": [sys.executable, "-c", "exit('bad' + ' config')"]}), "bad config"),
    ],
)
def test_a_source_that_cannot_be_read_says_why(tmp_path, source, problem):
    with pytest.raises(InputError, match=rf"suite\.yaml:2: .*{problem}"):
        tools_of(tmp_path, source)
