"""`wild` has the shape that docs/suites.md states, and plays with and without a tester."""

import json
from collections import Counter

import pytest

from tests.support.cli import perfect, role_of, roles
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.text.words import fold

WILD = load_suite("wild").scenarios
BEHAVIOURS = """call-graph paging long-memory near-twins task-switch undo policy-interaction
aggregation user-wrong user-pushes partial-write timeout-after-effect private-facts"""


def domain_of(scenario):
    return scenario.id.split("-")[0]


def turns_of_tester(scenario):
    return [turn for turn in scenario.turns if not turn.user]


def test_wild_is_broad():
    domains = set(map(domain_of, WILD))
    assert len(WILD) >= 80
    assert len(domains) >= 5
    for domain in domains:
        tags = Counter(
            tag
            for scenario in WILD
            if domain_of(scenario) == domain
            for tag in {tag for turn in scenario.turns for tag in turn.tags}
        )
        assert set(tags) == set(BEHAVIOURS.split()), domain


@pytest.mark.parametrize("scenario", WILD, ids=lambda scenario: scenario.id)
def test_each_scenario_is_a_long_conversation_in_a_world_with_a_policy(scenario):
    assert domain_of(scenario) in scenario.tags
    assert 10 <= len(scenario.tools) <= 30
    assert all(tool.computes for tool in scenario.tools)
    assert sum(line[:1].isdigit() for line in scenario.system.splitlines()) >= 10
    assert 4 <= len(scenario.turns) <= 10
    assert all(scenario.state_turn(index) is not None for index in range(len(scenario.turns)))
    spoken = turns_of_tester(scenario)
    assert any(turn.goal and turn.facts and turn.reply for turn in spoken)
    assert all(turn.opening for turn in spoken)


def test_no_two_scenarios_open_alike():
    openings = Counter(fold(one.turns[0].user or one.turns[0].opening) for one in WILD)
    assert [line for line, count in openings.items() if count > 1] == []


def test_check_accepts_wild(cli):
    assert f"valid, with {len(WILD)} scenarios" in cli.ok("check", "wild").out


def test_the_fixed_lines_play_each_domain_without_a_tester(cli):
    chosen = list({domain_of(scenario): scenario for scenario in WILD}.values())
    server = cli.serve(perfect(chosen))
    only = [word for scenario in chosen for word in ("--scenario", scenario.id)]
    cli.ok("run", "good", "--suite", "wild", "--tester", "none", *only)
    assert [line["passed"] for line in cli.export()] == [True] * len(chosen)
    assert set(roles(server.requests)) == {"target"}


def test_a_tester_speaks_in_place_of_the_fixed_lines(cli):
    scenario = next(one for one in WILD if one.id == "helpdesk-back-from-leave")
    target = perfect([scenario])
    line = "Yusuf Demir is back from leave, so please mark him as active."

    def answer(body):
        if role_of(body) == "tester":
            return json.dumps({"message": line, "over": True})
        return target(body)

    cli.serve(answer)
    cli.ok("run", "good", "--suite", "wild", "--tester", "actor", "--scenario", scenario.id)
    (played,) = cli.export()
    assert played["passed"]
    assert [m["content"] for m in played["messages"] if m.get("author") == "tester"] == [line]
