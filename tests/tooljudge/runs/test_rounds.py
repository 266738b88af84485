"""`--until-settled` and `--budget`, through the command line."""

import asyncio
import re
from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest

from tests.support.cli import cast, role_of, weather_suite
from tests.support.judges import fixed_judge
from tests.support.server import Raw
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.runs.rounds import looks_at
from tooljudge.runs.waits import Waits

TOWNS = [f"Town{number}" for number in range(48)]


@pytest.fixture
def serve(cli):
    """Models whose names start with `bad` never call, and the others are perfect."""
    answer = cast(load_suite(cli.suite(TOWNS)).scenarios)

    def serve(handler=lambda body: None, **gigabytes):
        async def reply(body):
            own = handler(body)
            return (await own if asyncio.iscoroutine(own) else own) or answer(body)

        models = {name: {"memory": size * 10**9} for name, size in gigabytes.items()}
        return cli.serve(reply, models, ollama=bool(models))

    return serve


def played(cli):
    found = defaultdict(set)
    for line in cli.export():
        found[line["model"]].add(line["scenario"])
    return found


def report(cli):
    return cli.ok("report", "--format", "json").json


def test_a_clear_leader_settles_the_run_and_resume_finishes_it(cli, serve):
    server = serve()
    outcome = cli.run("bad1", "good", "bad2", "--until-settled")
    assert outcome.status == 0
    assert "Stopped bad1: clearly worse than good." in outcome.err
    assert "tooljudge resume 1" in outcome.out
    assert "incomplete" not in outcome.out + cli.ok("runs").out
    assert len(played(cli)["good"]) == 16
    assert played(cli)["good"] == played(cli)["bad1"] != {one.lower() for one in TOWNS[:16]}
    assert {line["stopped_early"] for line in cli.export()} == {True}
    assert report(cli)["recommended"] == "good"
    assert "stopped_early" in cli.ok("report", "--format", "junit").out
    assert cli.ok("compare", "good", "bad1").out

    cli.ok("resume")
    assert Counter(body["model"] for body in server.requests) == {
        "good": 96,
        "bad1": 96,
        "bad2": 96,
    }
    assert [one["stopped_early"] for one in report(cli)["ranking"]] == [False] * 3
    assert {len(one) for one in played(cli).values()} == {48}


def test_a_smaller_model_that_is_level_stays_in_and_is_named(cli, serve):
    def slips(body):
        return body["model"] == "small" and re.search(r"Town1\?", str(body)) and "It is sunny."

    serve(slips, large=8, small=2, bad=1)
    assert cli.run("large", "small", "bad", "--until-settled").status == 0
    assert len(played(cli)["bad"]) == 16 < len(played(cli)["small"])
    assert report(cli)["recommended"] == "small"


def test_a_model_that_does_not_fit_puts_no_other_out(cli, serve):
    serve(good=8, bad1=2, bad2=2)
    outcome = cli.run("good", "bad1", "bad2", "--until-settled", "--max-memory", "4GB")
    assert "Stopped good: not known to fit" in outcome.err
    assert [len(one) for one in played(cli).values()] == [16, 48, 48]


def test_a_model_is_not_dropped_for_its_gaps(cli, serve):
    serve(lambda body: body["model"] == "cut" and Raw("down", 503))
    outcome = cli.run("good", "cut", "--until-settled")
    assert (outcome.status, "Stopped" in outcome.err) == (3, False)
    assert [len(one) for one in played(cli).values()] == [48, 48]


def test_verdicts_come_before_a_look(cli, serve):
    def rude(body):
        if role_of(body) == "judge":
            return fixed_judge(2 if "Go away" in str(body) else 5)(body)
        if body["model"] == "rude" and body["messages"][-1]["role"] == "tool":
            return "There is drizzle. Go away."
        return None

    serve(rude)
    outcome = cli.run("good", "rude", "--judge", "j", "--tester", "none", "--until-settled")
    assert outcome.status == 0
    assert "Stopped rude: clearly worse than good." in outcome.err
    assert {line["passed"] for line in cli.export()} == {True}


@pytest.mark.parametrize(
    "gate", [("--min-pass-rate", 0.7), ("--must-pass", "south"), ("--forbid", "forbidden_call")]
)
def test_no_gate_opens_on_what_was_set_aside(cli, serve, gate):
    serve()
    assert cli.run("good", "--until-settled", *gate).status == 3
    assert cli("resume").status == 0


def test_a_hang_in_a_round_that_the_budget_cuts_off_stays_that_models_gap(cli, serve):
    first = set()

    async def stalls(body):
        if body["model"] == "slow":
            first.add(body["messages"][0]["content"] + body["messages"][-1]["content"])
            if len(first) > 2:
                await asyncio.Event().wait()

    server = serve(stalls)
    assert cli.run("good", "slow", "--budget", "5s").status == 3
    found = report(cli)
    gaps = {one["model"]: one["success_rate"]["gaps"] for one in found["ranking"]}
    assert gaps["good"] == 0 < gaps["slow"]
    assert found["recommendation"]["best"] == "good"
    assert "tooljudge resume 1" in found["recommendation"]["next_step"]
    assert played(cli)["good"] <= played(cli)["slow"]
    server.handler = cast(load_suite(cli.suite(TOWNS)).scenarios)
    cli.ok("resume")
    assert sum(body["model"] == "good" for body in server.requests) == 96


def test_a_conversation_that_is_only_under_way_is_no_hang(monkeypatch):
    waits, times = Waits(), iter([0, 10, 10, 40, 45])
    monkeypatch.setattr("tooljudge.runs.waits.time", SimpleNamespace(monotonic=times.__next__))
    waits.begin(1, "m")
    waits.end(1, is_finished=True)
    waits.begin(2, "m")
    waits.begin(3, "m")
    assert list(waits.hung()) == [(2, 35)]


def test_the_chosen_model_plays_on_while_it_could_still_make_a_forbidden_call(cli, serve):
    serve()
    guarded = re.sub(
        r"( +)calls:",
        r"\1forbidden: [{name: get_weather, arguments: {city: X}}]\n\1calls:",
        weather_suite(TOWNS),
    )
    cli.write("weather.yaml", guarded)
    assert cli.run("good", "bad", "--until-settled").status == 0
    assert {name: len(one) for name, one in played(cli).items()} == {"good": 48, "bad": 16}


def test_an_ample_budget_plays_and_judges_everything(cli):
    cli.serve()
    assert cli.run("good", "bad", "--judge", "j", "--budget", "1h 30min").status == 0
    assert [(one["played"], one["stopped_early"]) for one in cli.export()] == [(True, False)] * 6


def test_clusters_stay_whole(cli, serve):
    serve()
    paired = re.sub(
        r"id: town(\d+)\n",
        lambda found: f"{found[0]}    cluster: c{int(found[1]) // 2}\n",
        weather_suite(TOWNS),
    )
    cli.write("weather.yaml", paired)
    cli.run("good", "bad", "--until-settled")
    sizes = Counter(int(name.removeprefix("town")) // 2 for name in played(cli)["bad"])
    assert list(sizes.values()) == [2] * 16


@pytest.mark.parametrize("budget", ["2", "0s", "-1h", "soon", "2 weeks", "1,5h"])
def test_a_budget_needs_a_known_unit(cli, budget):
    outcome = cli.run("good", f"--budget={budget}")
    assert (outcome.status, "such as 2h" in outcome.err) == (2, True)


def test_time_is_estimated_only_for_models_that_were_measured(cli):
    cli.serve()
    assert "no run in this store has measured" in cli.run("good", "--dry-run").out
    cli.run("good", "--judge", "j")
    plan = cli.run("good", "other", "--judge", "j", "--dry-run").out
    rows = {row.split()[1]: "not measured" in row for row in plan.splitlines() if "http" in row}
    assert rows == {"good": False, "other": True, "j": False}
    assert "at least 0:00:" in plan


def test_looks_are_few_and_large():
    assert [looks_at(n) for n in (20, 48, 400)] == [[], [16, 19, 32], [50, 100, 160, 267]]


def test_a_round_stands_if_only_verdicts_on_proven_failures_are_owed(cli, serve):
    verdicts = []

    async def stalls(body):
        if role_of(body) == "judge" and "It is sunny." in str(body):
            verdicts.append(body)
            if len(verdicts) > 1:
                await asyncio.Event().wait()

    serve(stalls)
    cli.suite(TOWNS[:3])
    cli.run("bad", "good", "--judge", "j", "--judge-method", "verdict", "--budget", "4s")
    outcomes = Counter((line["model"], line["succeeded"]) for line in cli.export())
    assert outcomes == {("good", True): 3, ("bad", False): 3}
