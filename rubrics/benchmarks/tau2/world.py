"""A domain of tau2 as a live world."""

import ast
import warnings
from contextlib import suppress
from copy import deepcopy

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.worlds.benchmark import BenchmarkWorld, tool_message
from tooljudge.rubrics.benchmarks.arithmetic import worked_out
from tooljudge.rubrics.benchmarks.tau2.package import domain_module, edition, makers_module

_OTHER_VERSION = "Install the version of tau2 that it comes from."
_ARITHMETIC = frozenset("0123456789+-*/(). ")


def environment(domain: str, *, is_solo: bool) -> Json:
    return domain_module(domain).get_environment(solo_mode=is_solo)


class Domain(BenchmarkWorld):
    def __init__(self, scenario: Scenario, *, is_gold: bool = False) -> None:
        assert scenario.benchmark and scenario.harness
        self._scenario, details = scenario, scenario.benchmark.details
        self._criteria: JsonObject = details["criteria"]
        is_solo = scenario.harness.user is None and not is_gold
        self._environment = environment(details["domain"], is_solo=is_solo)
        start = makers_module("data_model.tasks").InitialState.model_validate(details["start"])
        try:
            self._environment.set_state(start.initialization_data, start.initialization_actions, [])
        except (TypeError, ValueError, AttributeError, AssertionError) as error:
            problem = f"{edition()} cannot set up the task '{scenario.id}' ({error})"
            raise InputError(problem, _OTHER_VERSION) from None

    def execute(self, call: Call, *, by_user: bool = False) -> Message:
        if call.name == "calculate" and self._scenario.tool(call.name):
            return _calculated(call)
        asked = makers_module("data_model.message").ToolCall(
            id=call.id,
            name=call.name,
            arguments=deepcopy(call.arguments),
            requestor="user" if by_user else "assistant",
        )
        # A value of the wrong type is stored as it is, and pydantic then warns of it.
        with warnings.catch_warnings(action="ignore"):
            answer = self._environment.get_response(asked)
        return tool_message(call, answer.content or "", error=answer.error)

    def snapshot(self) -> JsonObject:
        own, users = self._environment.tools, self._environment.user_tools
        return {**own.db.model_dump(mode="json"), **(users.db.model_dump() if users else {})}

    def differences(self, turn: int) -> tuple[str, ...]:
        basis, found = self._criteria["reward_basis"], list[str]()
        assertions = self._criteria["env_assertions"]
        if assertions is None and self._criteria["actions"] is None:
            return ()
        with warnings.catch_warnings(action="ignore"):
            if "DB" in basis and (gold := self._gold())._hashes() != self._hashes():
                found += self.unlike(gold)
            for assertion in assertions or () if "ENV_ASSERTION" in basis else ():
                if not self._holds(assertion):
                    called = f"{assertion['func_name']}({jsontext.dumps(assertion['arguments'])})"
                    found.append(f"{called} is not {jsontext.dumps(assertion['assert_value'])}")
        return tuple(found)

    def _holds(self, assertion: JsonObject) -> bool:
        asked = makers_module("data_model.tasks").EnvAssertion.model_validate(assertion)
        toolkit = (
            self._environment.user_tools if asked.env_type == "user" else self._environment.tools
        )
        if not hasattr(toolkit, asked.func_name):
            problem = f"{edition()} lacks {asked.func_name}, which '{self._scenario.id}' asserts"
            raise InputError(problem, _OTHER_VERSION)
        try:
            return bool(self._environment.run_env_assertion(asked, raise_assertion_error=False))
        except (ValueError, TypeError, AttributeError):  # The calls left a state it cannot read.
            return False

    def _gold(self) -> "Domain":
        gold = Domain(self._scenario, is_gold=True)
        for action in self._criteria["actions"] or ():
            # Some gold actions fail on purpose. `calculate` changes nothing, and calls `eval`.
            with suppress(Exception):
                if action["name"] != "calculate":
                    arguments = deepcopy(action["arguments"])
                    gold._environment.make_tool_call(
                        action["name"], action["requestor"], **arguments
                    )
        return gold

    def _hashes(self) -> tuple[str, str]:
        return self._environment.get_db_hash(), self._environment.get_user_db_hash()


def _calculated(call: Call) -> Message:
    """The makers' tool gives the same results by passing the model's text to `eval`."""
    expression = call.arguments.get("expression")
    try:
        if not isinstance(expression, str) or len(call.arguments) > 1:
            raise ValueError("calculate takes one argument, the text of an expression")
        if not _ARITHMETIC.issuperset(expression):
            raise ValueError("Invalid characters in expression")
        with warnings.catch_warnings(action="ignore"):
            value = worked_out(ast.parse(expression.strip(), mode="eval").body)
        return tool_message(call, str(round(float(value), 2)), error=False)
    except (ValueError, TypeError, SyntaxError, ArithmeticError, RecursionError, MemoryError) as e:
        return tool_message(call, f"Error: {e}", error=True)
