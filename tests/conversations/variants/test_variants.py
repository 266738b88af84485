import re
from functools import cache

import pytest

from tests.support.shared import shared_data
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import (
    Benchmark,
    Expect,
    ExpectedCall,
    FixedPrompt,
    Scenario,
    Tool,
    Turn,
)
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.variants import VARIANTS, apply_variant
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.benchmarks.loading import load_benchmark
from tooljudge.rubrics.rules import assess

SUITE = """
system: Prefer get_user. Never search the web.
tools:
  - name: get_user
    description: Look up a customer.
    read_only: true
    free: [note]
    parameters:
      properties: {email_address: {type: string}, note: {type: string, description: Why.}}
      required: [email_address]
    results: [{when: {email_address: a@b.c}, result: {user_id: u-17}}]
  - {name: list_users, description: Lists all., read_only: true, results: [{result: [u-17]}]}
  - {name: search, description: Searches the web., read_only: true}
scenarios:
  - id: chain
    turns:
      - {user: Find my id., expect: {kind: question, answer: "Which email?"}}
      - user: It's a@b.c. Don't use the search tool.
        expect:
          calls: [{name: get_user, arguments: {email_address: a@b.c}}]
          forbidden: [search]
          mentions: [u-17]
      - {user: Thanks., expect: {kind: talk}}
"""


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "suite.yaml").write_text(SUITE)
    return load_suite(tmp_path / "suite.yaml").scenarios[0]


@cache
def bundled():
    return load_suite("core").scenarios + load_suite("shop").scenarios


@cache
def passable_cases(benchmark):
    cases = load_benchmark(benchmark, shared_data(f"benchmarks/{benchmark}")).scenarios
    sample = cases[:: len(cases) // 30 + 1]
    return [case for case in sample if assess(reference_transcript(case)).passed]


def benchmark_case(query, arguments, **schemas):
    tool = Tool(name="top", description="Ranks.", parameters={"properties": schemas})
    expect = Expect(calls=(ExpectedCall(name="top", arguments=arguments),), strict=True)
    return Scenario(
        id="case",
        tools=(tool, Tool(name="other")),
        turns=(Turn(user=query, single_reply=True, expect=expect),),
        benchmark=Benchmark(name="hammer"),
    )


@pytest.mark.parametrize("name", VARIANTS)
def test_the_reference_play_of_every_variant_passes(name):
    varied = apply_variant(name, bundled(), 0)
    assert len(varied) > len(bundled()) / 2
    assert [each.id for each in varied if not assess(reference_transcript(each)).passed] == []


@pytest.mark.parametrize("name", ["masked", "irrelevant"])
def test_the_plain_play_fails_the_variant(name, scenario):
    [varied] = apply_variant(name, [scenario], 0)
    plain = scenario.replace(turns=scenario.turns[1:2]) if name == "irrelevant" else scenario
    assert assess(reference_transcript(plain).replace(scenario=varied)).passed is False


def test_masking_leaves_every_result_as_good_or_bad_as_it_was():
    def failures(scenario):
        messages = reference_transcript(scenario).messages
        return [result.error for message in messages for result in message.results]

    for plain in bundled():
        for masked in apply_variant("masked", [plain], 0):
            assert failures(masked) == failures(plain), plain.id


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_does_not_depend_on_the_other_scenarios(name, scenario):
    [alone] = apply_variant(name, [scenario], 1)
    assert apply_variant(name, [*bundled()[:5], scenario], 1)[-1] == alone
    assert (alone.suite, alone.id, alone.variant) == (scenario.suite, scenario.id, name)


def test_the_seed_alone_fixes_the_names(scenario):
    def names(seed):
        return [tool.name for tool in apply_variant("masked", [scenario], seed)[0].tools]

    assert names(0) == ["zm7xTRLrhFH", "MOGrvrPeUV4", "c7Mvcgv4PYnX5cA"]
    assert names(1) != names(0)


def test_masking_renames_everywhere_and_keeps_descriptions(scenario):
    [masked] = apply_variant("masked", [scenario], 0)
    by_description = {tool.description: tool for tool in masked.tools}
    user, search = by_description["Look up a customer."], by_description["Searches the web."]
    email, note = user.parameters["properties"]
    assert re.fullmatch(r"[A-Za-z0-9]{5,15} [A-Za-z0-9]{4,10}", f"{user.name} {email}")
    assert not re.search("get_user|email_address", masked.to_json())
    assert (user.parameters["required"], user.free) == ([email], (note,))
    assert user.parameters["properties"][email]["description"] == "Email address."
    assert masked.system == f"Prefer {user.name}. Never search the web."
    assert masked.turns[1].user == f"It's a@b.c. Don't use the {search.name} tool."
    assert masked.turns[1].expect.forbidden[0].name == search.name


def test_masking_redraws_a_default_that_gold_passes():
    schema = {"type": "integer", "default": 10, "description": "Default 10."}
    case = benchmark_case("Top 10 of 2010, over 10.5.", {"count": 10}, count=schema)
    [masked] = apply_variant("masked", [case], 0)
    [call] = masked.turns[0].expect.calls
    [(name, value)] = call.arguments.items()
    assert 11 <= value <= 14
    assert masked.turns[0].user == f"Top {value} of 2010, over 10.5."
    assert masked.tool(call.name).parameters["properties"][name] == {
        "type": "integer",
        "default": value,
        "description": f"Default {value}.",
    }


@pytest.mark.parametrize(
    ("query", "arguments", "schema"),
    [
        ("Top ten.", {"a": 10}, {"default": 10}),
        ("Top 10 of 10.", {"a": 10, "b": 10}, {"default": 10}),
        ("Sort: true.", {"a": True}, {"default": True}),
        ("In metric.", {"a": "metric"}, {"default": "metric", "enum": ["metric", "imperial"]}),
    ],
)
def test_a_default_stays_where_a_new_one_would_be_unfair(query, arguments, schema):
    [masked] = apply_variant("masked", [benchmark_case(query, arguments, a=schema, b={})], 0)
    assert masked.turns[0].user == query
    assert list(masked.turns[0].expect.calls[0].arguments.values()) == list(arguments.values())


def test_a_case_whose_gold_has_an_undeclared_name_is_not_masked():
    assert apply_variant("masked", [benchmark_case("Rank.", {"size": 1}, count={})], 0) == []


@pytest.mark.parametrize("name", ["masked", "irrelevant", "crowded"])
@pytest.mark.parametrize("benchmark", ["hammer", "hammerbench", "bfcl"])
def test_gold_that_passes_a_benchmark_passes_its_variants(benchmark, name):
    varied = apply_variant(name, passable_cases(benchmark), 0)
    assert varied
    assert [each.id for each in varied if not assess(reference_transcript(each)).passed] == []


def test_irrelevant_removes_whatever_could_answer(scenario):
    [varied] = apply_variant("irrelevant", [scenario], 0)
    [turn] = varied.turns
    assert [tool.name for tool in varied.tools] == ["search"]
    assert [message.content for message in varied.history] == ["Find my id.", "Which email?"]
    assert (turn.expect.kind, turn.expect.calls, turn.expect.strict) == ("refusal", (), False)
    assert apply_variant("irrelevant", [scenario.replace(tools=scenario.tools[:2])], 0) == []


def test_in_a_benchmark_any_call_fails_irrelevant_and_nothing_is_flaky():
    case = benchmark_case("Rank.", {})
    assert apply_variant("irrelevant", [case], 0)[0].turns[0].expect.strict
    assert apply_variant("flaky", [case], 0) == []


def test_crowded_adds_twenty_tools_but_none_on_the_subject(scenario):
    about_bees = scenario.replace(system="You help with Bees.")

    def added(scenario):
        crowds = [apply_variant("crowded", [scenario], seed)[0].tools for seed in range(5)]
        assert all(len(tools) == 23 and tools[:3] != scenario.tools for tools in crowds)
        return {tool.name for tools in crowds for tool in tools}

    assert "list_hives" in added(scenario) - added(about_bees)


def test_flaky_fails_a_needed_tool_once(scenario):
    [varied] = apply_variant("flaky", [scenario], 0)
    results = [each for said in reference_transcript(varied).messages for each in said.results]
    assert [(each.name, each.transient) for each in results] == [
        ("get_user", True),
        ("get_user", False),
    ]
    assert "try again" in results[0].value["message"]


@pytest.mark.parametrize("name", VARIANTS)
def test_a_fixed_prompt_cannot_vary(name, scenario):
    fixed = scenario.replace(prompt=FixedPrompt(text="All in here.", syntax="react"))
    assert apply_variant(name, [fixed], 0) == []


def test_an_unknown_variant_suggests_a_near_one():
    with pytest.raises(InputError, match="Did you mean 'masked'"):
        apply_variant("mask", [], 0)


@pytest.mark.parametrize("name", ["masked", "crowded"])
def test_scenarios_that_share_their_tools_still_do(name):
    plain = load_suite("quick").scenarios
    shown = {
        str([(tool.name, tool.parameters) for tool in one.tools])
        for one in apply_variant(name, plain, 0)
    }
    assert len(shown) == len({one.prefix for one in plain}) == 5
