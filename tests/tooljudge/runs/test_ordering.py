"""A server that keeps only its last prompt reads next to nothing twice."""

import pytest

from perf import prompts
from tests.support.cli import role_of
from tests.support.prefix_cache import least_read, read_anew, rendered
from tooljudge.runs.ordering import in_cache_order

POLICY = "Mind the policy. " * 100


def suite_of(settings):
    entries = (
        f"  - {{id: s{at}, {setting}, turns: [{{user: Hello {at}, expect: {{kind: talk}}}}]}}\n"
        for at, setting in enumerate(settings)
    )
    tools = ", ".join(f"{{name: {name}, description: {name} {POLICY}}}" for name in "ab")
    return f"tools: [{tools}]\nscenarios:\n{''.join(entries)}"


def waste(requests):
    sent = [rendered(body["messages"], body.get("tools")) for body in requests]
    return read_anew(sent) / least_read(sent)


@pytest.mark.parametrize("protocol", ["native", "prompted"])
@pytest.mark.parametrize(
    "settings",
    [
        ["now: 2026-03-10T09:00", "now: 2026-03-11T09:00"],
        ["tools: [a]", "tools: [b]", "tools: [a, b]"],
        [f"system: {POLICY}One.", "system: Short.", f"system: {POLICY}Two."],
        [f"history: [{{user: {one} {POLICY}}}, {{assistant: Fine.}}]" for one in "AB"],
        ["system: A., tools: [a]", "system: A., tools: [b]", "system: B., tools: [a]"],
    ],
)
def test_scenarios_that_alternate_are_played_together(cli, settings, protocol):
    server = cli.serve(lambda body: "Hello.")
    cli.write("mixed.yaml", suite_of(settings * 4))
    cli.ok("run", "good", "--suite", "mixed.yaml", "--protocol", protocol, "--concurrency", 1)
    assert waste(server.requests) < 1.02


def test_jobs_keep_their_tier_and_otherwise_their_order():
    jobs = [(0, "b" * 99 + "2"), (0, "a"), (0, "b" * 99 + "1"), (1, "a"), (1, "b" * 99)]
    ordered = in_cache_order(jobs, lambda job: job[1], lambda job: job[0])
    assert ordered == [jobs[at] for at in (0, 2, 1, 3, 4)]


def test_the_flaky_variant_asks_nothing_that_the_plain_scenario_did(cli):
    server = cli.serve()
    cli.run("good", "--variant", "flaky")
    sent = [str(body["messages"]) for body in server.requests]
    assert len(sent) == len(set(sent)) > 6


def test_under_a_budget_the_judge_starts_with_what_the_rules_passed(cli):
    server = cli.serve()
    cli.suite(["Oslo"])
    judging = ("--judge", "j", "--judge-method", "verdict", "--concurrency", 1)
    cli.run("bad", "good", *judging, "--budget", "1h")
    shown = [str(body["messages"]) for body in server.requests if role_of(body) == "judge"]
    assert ["It is sunny." in text for text in shown] == [False, True]


def test_the_long_dialogue_comes_between_the_system_text_and_the_scenario(cli):
    server = cli.serve(lambda body: "Hello.")
    cli.write("mixed.yaml", suite_of(["system: Be kind."] * 3))
    cli.ok("run", "good", "--suite", "mixed.yaml", "--variant", "long", "--long-tokens", 3000)
    long = [body["messages"] for body in server.requests if len(body["messages"]) > 2]
    assert sorted(messages[-1]["content"] for messages in long) == [f"Hello {n}" for n in range(3)]
    assert long[0][:-1] == long[1][:-1] == long[2][:-1]
    assert long[0][0] == {"role": "system", "content": "Be kind."}
    assert 2500 < read_anew([rendered(long[0])]) < 3500
    assert max(len(line["messages"]) for line in cli.export()) == 3


def test_the_benchmark_meets_its_targets_on_a_small_suite():
    assert [count.what for count in prompts.counts("smoke") if not count.holds] == []
