"""Checks a suite: its format, and whether a perfect target could pass it."""

from typing import NamedTuple

from tooljudge.config.options import split_suite
from tooljudge.config.selection import open_suite
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.suite.loader import suite_problems
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.checks.registry import run_checks
from tooljudge.rubrics.rules import assess
from tooljudge.runner.play import unplayable


class Checked(NamedTuple):
    scenarios: int
    errors: list[InputError]
    warnings: list[str]


def check_suite(source: str) -> Checked:
    try:
        scenarios = open_suite(source).scenarios
    except InputError as error:
        return Checked(0, [error] if split_suite(source)[0] else suite_problems(source), [])
    warnings = []
    for scenario in scenarios:
        if scenario.benchmark or not scenario.has_expectations:
            continue
        if reason := unplayable(scenario, has_tester=False, executes_tools=True):
            warnings.append(f"{scenario.id}: {reason}.")
            continue
        perfect = reference_transcript(scenario)
        doubts = [*assess(perfect).findings, *run_checks(perfect)]
        calls = [call for turn in scenario.turns if turn.expect for call in turn.expect.calls]
        # A scenario that leaves arguments open gives the reference play no values to send.
        is_open = any(call.arguments is None for call in calls)
        if doubts and not calls and scenario.state_turn(0) is not None:
            warnings.append(f"{scenario.id}: no `calls` show that its state can be reached.")
        elif doubts and not is_open:
            warnings.append(f"{scenario.id}: even in the expected play, {doubts[0].detail}.")
    return Checked(len(scenarios), [], warnings)
