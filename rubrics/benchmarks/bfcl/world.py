"""BFCL's stateful backends as a live world. Its executor, which calls `eval`, is never used."""

import decimal
import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.worlds.benchmark import BenchmarkWorld, tool_message
from tooljudge.rubrics.benchmarks.bfcl.package import makers_module

_SIZES = ("exponent", "precision", "decimal_places")
"""The parameters whose value sets how long a backend computes. Nothing could interrupt it."""
_LARGEST_SIZE = 1000
_MOST_REPETITIONS = 100_000


def backend_config() -> Json:
    return makers_module("bfcl_eval.constants.executable_backend_config")


class Backends(BenchmarkWorld):
    def __init__(self, scenario: Scenario) -> None:
        assert scenario.benchmark
        self._scenario, details = scenario, scenario.benchmark.details
        self._backends = {
            name: _started(name, start, details["long_context"])
            for name, start in details["backends"].items()
        }
        self.methods: dict[str, Callable[..., Json]] = {
            name: method
            for backend in self._backends.values()
            for name, method in inspect.getmembers(backend, inspect.ismethod)
            if not name.startswith("_")
        }

    def execute(self, call: Call, *, by_user: bool = False) -> Message:
        before = self.snapshot()
        text, failed = self.outcome(call)
        return tool_message(call, text, error=failed, changed_nothing=before == self.snapshot())

    def outcome(self, call: Call) -> tuple[str, bool]:
        """The result as text, which is what the checker compares, and whether it is an error."""
        try:
            if call.name not in self.methods:
                raise NameError(f"name '{call.name}' is not defined")
            self._check_size(call)
            # The backends change the precision of decimals, which our own code relies on.
            with decimal.localcontext():
                value = self.methods[call.name](**deepcopy(call.arguments))
            return _as_text(value), isinstance(value, dict) and "error" in value
        except Exception as error:
            return f"Error during execution: {error}", True

    def _check_size(self, call: Call) -> None:
        given = call.arguments
        numbers = {key: abs(one) for key, one in given.items() if isinstance(one, int | float)}
        tool = self._scenario.tool(call.name)
        # Text that is given for a number gets repeated where the number would be multiplied.
        may_repeat = any(
            schema.get("type") in ("number", "integer") and isinstance(given.get(key), str | list)
            for key, schema in (tool.parameters["properties"] if tool else {}).items()
        )
        for key, size in numbers.items():
            if (key in _SIZES and size > _LARGEST_SIZE) or (
                may_repeat and size > _MOST_REPETITIONS
            ):
                raise ValueError(f"{key} is too large")

    def snapshot(self) -> JsonObject:
        return {name: _plain(_public(one), ()) for name, one in self._backends.items()}

    def differences(self, turn: int) -> tuple[str, ...]:
        gold = Backends(self._scenario)
        for earlier in self._scenario.turns[: turn + 1]:
            for step in earlier.expect.calls if earlier.expect else ():
                gold.outcome(Call(name=step.name, arguments=step.arguments or {}))
        with suppress(RecursionError):  # A folder can be copied into itself.
            if all(_public(b) == _public(gold._backends[n]) for n, b in self._backends.items()):
                return ()
        return self.unlike(gold)


def _started(name: str, start: JsonObject, long_context: bool) -> object:
    config = backend_config()
    backend = getattr(makers_module(config.CLASS_FILE_PATH_MAPPING[name]), name)()
    if name not in config.STATELESS_CLASSES:
        backend._load_scenario(deepcopy(start), long_context=long_context)
    # The long records are the module's own objects, which no two conversations may share.
    return deepcopy(backend) if long_context else backend


def _public(backend: object) -> JsonObject:
    return {key: value for key, value in vars(backend).items() if not key.startswith("_")}


def _as_text(value: Json) -> str:
    if isinstance(value, dict):
        with suppress(TypeError, ValueError):
            return json.dumps(value)
    return str(value)


def _plain(value: Json, within: tuple[int, ...]) -> Json:
    """A folder is its entries, and a file is its content."""
    if value is None or isinstance(value, str | int | float):
        return value
    if id(value) in within:
        return "(itself)"
    within = (*within, id(value))
    if isinstance(value, dict):
        return {str(key): _plain(item, within) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        items = sorted(value, key=repr) if isinstance(value, set) else value
        return [_plain(item, within) for item in items]
    return _plain(getattr(value, "contents", getattr(value, "content", None)), within)
