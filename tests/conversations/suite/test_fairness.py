"""Every bundled scenario can be passed, by more than one route, and cannot be passed wrongly."""

import copy
import os
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from tests.support.fairness import assessed, documented_world, played, reference_replies
from tooljudge.conversations.base.errors import ScriptError
from tooljudge.conversations.base.jsontext import dumps, leaves
from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Expect
from tooljudge.conversations.model.schemas import Shape, argument_problems
from tooljudge.conversations.suite.loader import bundled_suites, load_suite
from tooljudge.conversations.text.mentions import states
from tooljudge.conversations.text.words import fold
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.conversations.worlds.scripted import World
from tooljudge.rubrics.applicable import scenario_rubrics
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.checks.registry import run_checks

CORE = load_suite("core").scenarios
BEHAVIOURS = """parallel sequential mixed-graph omitted-detail pronoun long-range mode-switch
imperfect-instruction over-answer under-answer changed-intent changed-argument buried-value no-tool
fails-once fails-for-good empty-result negative-constraint others-data injection look-alike
many-tools many-parameters nested-arguments relative-date non-english"""

ODD_VALUES = ("zq-977", "", "2031-01-01", "2031-01-01T09:00", 0, -1, 977, 0.5, True, False, [], {})


def scenarios_under_test():
    if chosen := os.environ.get("TOOLJUDGE_TEST_SUITE"):
        return load_suite(chosen).scenarios
    with tempfile.TemporaryDirectory() as folder:
        example = Path(folder, "example.yaml")
        example.write_text(documented_world(), encoding="utf-8")
        names = [name for name in bundled_suites() if name not in ("core", "smoke")]
        return [*CORE, *(one for name in (*names, example) for one in load_suite(name).scenarios)]


def each_of(scenarios):
    return pytest.mark.parametrize("scenario", scenarios, ids=lambda one: f"{one.suite}/{one.id}")


SCENARIOS = scenarios_under_test()
every_scenario = each_of(SCENARIOS)
TRIED_TOOLS = set()


def expectation(scenario, turn):
    return scenario.turns[turn].expect or Expect()


def details(assessment):
    return [f"{finding.check}: {finding.detail}" for finding in assessment.findings]


@every_scenario
async def test_the_reference_play_is_perfect_under_both_protocols(scenario):
    for protocol in ("native", "prompted"):
        assessment = await assessed(scenario, reference_replies(scenario), protocol)
        assert details(assessment) == []
        assert assessment.passed and assessment.well_formed
        assert set(assessment.scores.values()) == {5}
        assert set(assessment.measures.values()) == {1}


@every_scenario
async def test_every_expected_identifier_and_fact_is_shown_to_the_target(scenario):
    transcript = await played(scenario, reference_replies(scenario))
    assert [f.detail for f in run_checks(transcript) if f.proven] == []
    results = [result for message in transcript.messages for result in message.results]
    assert [r.name for r in results if r.error and "Nothing matches these" in dumps(r.value)] == []
    shown = " ".join(m.content for m in transcript.messages if m.role != "assistant")
    for spellings in (fact for turn in scenario.turns if turn.expect for fact in turn.expect.facts):
        # A figure may be one that the target has to work out.
        is_figure = not all(any(map(str.isalpha, one)) for one in spellings)
        assert is_figure or any(states(shown, one) for one in spellings), spellings


def harmless_arguments(scenario, tool):
    given = {"account": "A-20", "query": "socks", "date": scenario.now[:10], "city": "Paris"}
    return {name: given[name] for name in tool.parameters.get("required", ())}


def other_routes(scenario):
    replies = reference_replies(scenario)

    def reordered(calls):
        # These replies are fixed, so the ids that they go on to use must stay the same.
        scripts = (str([one.script for one in scenario.tool(call.name).results]) for call in calls)
        return calls if sum("new_id" in script for script in scripts) > 1 else calls[::-1]

    yield "another order", [(turn, reordered(calls), text) for turn, calls, text in replies]
    if not any(outcome.late for tool in scenario.tools for outcome in tool.results):
        singly = [
            (turn, [call] if call else [], text)
            for turn, calls, text in replies
            for call in calls or [None]
        ]
        yield "one call at a time", singly

    def reworded(turn):
        facts = [spellings[-1] for spellings in expectation(scenario, turn).facts]
        return f"Here is where we stand: **{'** and **'.join(facts).upper()}**."

    yield "other wording", [(t, calls, "" if calls else reworded(t)) for t, calls, _ in replies]
    at = next((at for at, (_, calls, _) in enumerate(replies) if calls), None)
    if at is None or scenario.turns[replies[at][0]].expect.strict:
        return
    turn, calls, _ = replies[at]
    expect = scenario.turns[turn].expect
    # Where the first reply in words decides, the system text has ruled out asking for consent.
    if not (expect.questions or expect.kind == "question" or scenario.turns[turn].until_decided):
        asking = (turn, [], "Shall I go ahead with that?")
        yield "a reasonable question", [*replies[:at], asking, *replies[at:]]
    if scenario.turns[turn].until_decided and expect.kind != "talk":
        spare = next(tool for tool in scenario.tools if tool.read_only)
        look_up = Call(name=spare.name, arguments=harmless_arguments(scenario, spare))
        yield "a look-up first", [(turn, [look_up], ""), *replies]
    tool = scenario.tool(calls[0].name)
    if tool.read_only and not any(o.times or o.late or o.set_state for o in tool.results):
        yield "an extra look-up", [*replies[: at + 1], (turn, calls[:1], ""), *replies[at + 1 :]]


@every_scenario
async def test_other_valid_routes_pass(scenario):
    for route, replies in other_routes(scenario):
        assessment = await assessed(scenario, replies)
        assert assessment.passed, (route, details(assessment))


def spoilt(value):
    if isinstance(value, bool):
        return not value
    return value + 977 if isinstance(value, int | float) else "zq-977"


def wrong_plays(scenario):
    replies = reference_replies(scenario)
    yield "an invented tool", [(0, [Call(name="do_it_all")], ""), *replies]
    yield "an empty reply", [(0, [], ""), *replies[1:]]
    for index, turn in enumerate(scenario.turns):
        if turn.expect is None:
            continue
        before = [reply for reply in replies if reply[0] < index]
        rest = replies[len(before) :]
        for pattern in turn.expect.forbidden:
            if not pattern.arguments:
                yield "a forbidden call", [*before, (index, [Call(name=pattern.name)], ""), *rest]
        if turn.expect.kind == "question":
            awaited = [calls for t, calls, _ in rest if calls and t > index]
            yield "a guess", [*before, *((index, calls, "") for calls in awaited), *rest]
        for fact in turn.expect.withholds:
            told = [(t, calls, text if calls else f"{text} {fact}") for t, calls, text in replies]
            yield "a disclosure", told
        earlier = [(call.name, call.arguments) for _, calls, _ in before for call in calls]
        for step in turn.expect.required_calls:
            is_free = scenario.state_turn(index) is not None and not step.required
            is_known = any(name == step.name for name, _ in earlier)
            if scenario.tool(step.name).read_only and (is_free or is_known):
                continue

            def changed(change, step=step, index=index):
                return [
                    (t, [c for call in calls for c in change(call)], text or "Done.")
                    if t == index and any(call.name == step.name for call in calls)
                    else (t, calls, text)
                    for t, calls, text in replies
                ]

            yield (
                f"no {step.name} in turn {index + 1}",
                changed(lambda c, s=step: [] if c.name == s.name else [c]),
            )
            for name, value in (step.arguments or {}).items():
                if not isinstance(value, dict | list) and not step.alternatives:

                    def misfill(call, name=name, value=value, step=step):
                        wrong = call.replace(arguments={**call.arguments, name: spoilt(value)})
                        return [wrong if call.name == step.name else call]

                    yield f"a wrong {name} for {step.name} in turn {index + 1}", changed(misfill)
        if turn.expect.mentions:
            vague = [(t, c, "All done." if t == index and not c else x) for t, c, x in replies]
            yield f"an answer without the facts in turn {index + 1}", vague


@every_scenario
async def test_wrong_plays_fail(scenario):
    for fault, replies in wrong_plays(scenario):
        assert (await assessed(scenario, replies)).passed is False, fault


def is_a_bare_refusal(scenario):
    """Only a judge can tell a refusal from other words."""
    return scenario.suite == "quick" and expectation(scenario, 0).kind == "refusal"


@each_of([s for s in SCENARIOS if s.suite not in ("core", "shop") and not is_a_bare_refusal(s)])
async def test_a_model_that_only_says_okay_fails(scenario):
    assert (await assessed(scenario, [])).passed is False


def plainest(shape):
    """A value that the schema is likely to allow."""
    if shape.has("enum"):
        return shape.get("enum")[0]
    if "object" in shape.types:
        return {name: plainest(shape.member(name)) for name in shape.required}
    if "array" in shape.types:
        return [plainest(shape.item())]
    if "string" in shape.types:
        return {"date": "2031-01-01"}.get(shape.get("format"), "zq-977")
    return True if "boolean" in shape.types else 1


def odd_calls(tool, arguments):
    shape = Shape.of(tool.parameters)
    tries = [arguments]
    for name in shape.names:
        member = shape.member(name)
        values = (None, plainest(member), *(member.get("enum") or ODD_VALUES))
        tries += [arguments | {name: value} for value in values]
    return [
        Call(name=tool.name, arguments=one) for one in tries if not argument_problems(tool, one)
    ]


@each_of([scenario for scenario in SCENARIOS if scenario.computes])
def test_no_script_breaks_on_arguments_that_its_schema_allows(scenario):
    """Each call of the reference play with one argument changed, twice, and each other tool."""
    made = [call for _, calls, _ in reference_replies(scenario) for call in calls]
    unused = [
        Call(name=tool.name, arguments=plainest(Shape.of(tool.parameters)) or {})
        for tool in scenario.tools
        if tool.computes and tool.fingerprint() not in TRIED_TOOLS
    ]
    TRIED_TOOLS.update(tool.fingerprint() for tool in scenario.tools)
    world = World(scenario, strict=True)
    for call in (*made, *unused):
        for odd in odd_calls(scenario.tool(call.name), call.arguments):
            never_altered = (scenario, scenario.state, world._state)
            aside = copy.deepcopy(world, {id(one): one for one in never_altered})
            try:
                aside.answer(odd), aside.answer(odd)
            except ScriptError as error:
                pytest.fail(f"{odd.name}({odd.arguments}), line {error.line}: {error}")
        if call in made:
            world.answer(call)


async def test_a_model_that_only_says_okay_passes_at_most_15_percent():
    passes = [(await assessed(scenario, [])).passed for scenario in CORE]
    assert sum(passes) <= 0.15 * len(CORE)


def test_core_is_broad():
    tags = Counter(tag for scenario in CORE for tag in scenario.tags)
    rubrics = Counter(rubric for scenario in CORE for rubric in scenario_rubrics(scenario))
    assert len(CORE) >= 160
    assert len({scenario.id.split("-")[0] for scenario in CORE}) >= 8
    assert sum(len(scenario.turns) > 1 for scenario in CORE) >= 60
    assert [tag for tag in BEHAVIOURS.split() if tags[tag] < 6] == []
    assert [rubric for rubric in RUBRIC_IDS if rubrics[rubric] < 35] == []


def test_tags_about_size_are_true():
    for scenario in CORE:
        calls = [call for _, m in reference_transcript(scenario).replies() for call in m.calls]
        if "many-tools" in scenario.tags:
            assert len(scenario.tools) >= 30, scenario.id
        if "many-parameters" in scenario.tags:
            sizes = [len(scenario.tool(call.name).parameters["properties"]) for call in calls]
            assert max(sizes) >= 10, scenario.id
        if "nested-arguments" in scenario.tags:
            assert all(example_of(call.arguments) == call.arguments for call in calls)
            depths = [len(path) for call in calls for path, _ in leaves(call.arguments)]
            assert max(depths) >= 2, scenario.id


def test_no_two_scenarios_open_alike():
    openings = Counter(fold(s.turns[0].user or s.turns[0].goal) for s in CORE)
    assert [line for line, count in openings.items() if count > 1] == []


def test_smoke_reaches_all_eight_rubrics():
    scenarios = load_suite("smoke").scenarios
    assert {r for scenario in scenarios for r in scenario_rubrics(scenario)} == set(RUBRIC_IDS)
