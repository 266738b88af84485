import inspect
from concurrent.futures import Future
from typing import Literal

from tooljudge.runner.endpoints.backends.agent.tools import Tools

PARAMETERS = {
    "properties": {
        "seats": {"type": "array", "items": {"type": "integer"}},
        "from": {"type": "string", "description": "The airport."},
        "cabin": {"enum": ["economy", "first"], "default": "economy"},
    },
    "required": ["from"],
}


def echo(name, arguments):
    result = Future()
    result.set_result(arguments)
    return result


def book():
    definition = {"name": "book", "description": "Books.", "parameters": PARAMETERS}
    return Tools([{"function": definition}], echo, is_async=False)["book"]


def test_a_framework_can_read_the_schema_from_the_function():
    parameters = inspect.signature(book()).parameters.values()
    assert [(one.name, one.annotation, one.default) for one in parameters] == [
        ("from_", str, inspect.Parameter.empty),
        ("seats", list[int] | None, None),
        ("cabin", Literal["economy", "first"], "economy"),
    ]
    assert book().__doc__.startswith("Books.\n\nArgs:\n    from_: The airport.\n")


def test_arguments_are_recorded_under_the_schemas_names():
    assert book()(from_="OSL", seats=None) == book()("OSL") == {"from": "OSL"}
    assert book()(**{"from": None, "pets": 2}) == {"from": None, "pets": 2}
