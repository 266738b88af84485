import random
import time

import pytest

from tests.support.cli import CITIES, role_of, roles
from tests.support.judges import is_judging
from tests.support.server import Raw, in_turn
from tooljudge import Evaluator, Progress


def test_flaky_replies_cost_neither_conversations_nor_points(cli):
    chances = {}

    def flaky(body):
        # Seeded for each request, so that the order of arrival does not matter.
        chance = chances.setdefault(key := str(body), random.Random(key))
        if chance.random() < 0.3:
            return Raw("busy", chance.choice([429, 500, 502, 503]))
        return cli.answer(body)

    server = cli.serve(flaky)
    cli.suite(CITIES)
    cli.run("good", "--judge", "wise", "--trials", 13, "--concurrency", 8)
    scored = [line for line in cli.export() if line["fault"] is None]
    assert (len(scored) >= 0.97 * 104, len(server.requests) > 1.3 * 312) == (True, True)
    assert {(line["passed"], len(line["findings"])) for line in scored} == {(True, 0)}
    assert cli.models()["good"]["overall"] == 5


def test_retry_after_is_waited_for(cli):
    arrivals, answers = [], in_turn(Raw("later", 429, {"Retry-After": "0.3"}), "No.")
    cli.serve(lambda body: arrivals.append(time.monotonic()) or answers(body))
    assert cli.run("m", "--tag", "north").status == 0
    assert arrivals[1] - arrivals[0] >= 0.29


@pytest.mark.parametrize(
    ("role", "owner"), [("target", "server"), ("tester", "tester"), ("judge", "judge")]
)
def test_a_model_that_stays_down_ends_the_run_soon_with_the_way_to_resume(cli, role, owner):
    server = cli.serve(lambda b: Raw("down", 503) if role_of(b) == role else cli.answer(b))
    cli.suite(CITIES, key="goal")
    done = cli.run("good", "--judge", "wise", "--trials", 5, "--db", "my store.db")
    assert (done.status, roles(server.requests)[role] < 50) == (3, True)
    assert "Gave up on" in done.err
    assert "tooljudge resume 1 --db 'my store.db'" in done.out
    lines = cli.export("--db", "my store.db")
    assert {line["fault"] for line in lines} == {owner}
    assert {score["final"] for line in lines for score in line["scores"].values()} == {None}
    server.handler = cli.answer
    cli.ok("resume", 1, "--db", "my store.db")
    assert cli.models("--db", "my store.db")["good"]["overall"] == 5


def test_a_dead_server_is_retried_for_one_model_only_and_can_come_back_elsewhere(cli):
    first = cli.serve(default=False)

    def stop_after_one(event):
        if event == Progress("a", 1, 3):
            first.stop()

    with Evaluator(on_event=stop_after_one) as evaluator:
        models = [f"{name}@{first.url}" for name in "abc"]
        run = evaluator.run(models, suites="weather.yaml", concurrency=1)
    assert (run.status, run.played) == ("incomplete", 1)
    assert not any("attempts" in line["fault_detail"] for line in cli.export()[3:])
    still_down = cli("resume")
    assert (still_down.status, "Cannot reach" in still_down.err) == (3, True)
    second = cli.serve(default=False)
    cli.ok("resume", "--base-url", second.url)
    assert len(second.requests) == 16


@pytest.mark.parametrize("reply", [Raw(hang=True), Raw(endless=True), Raw(disconnect=True)])
def test_a_reply_that_never_ends_costs_one_conversation_and_no_points(cli, reply):
    def stuck(body):
        is_stuck = "Lima" in str(body["messages"]) and len(body["messages"]) > 1
        return reply if is_stuck else cli.answer(body)

    server = cli.serve(stuck)
    assert cli.run("good", "--timeout", 1 if reply.hang else 60).status == 3
    assert (cli.export()[1]["fault"], cli.models()["good"]["overall"]) == ("server", 5)
    server.handler = cli.answer
    cli.ok("resume", "--timeout", 60)
    assert sum(len(body["messages"]) == 1 and "Lima" in str(body) for body in server.requests) == 1


@pytest.mark.parametrize("role", ["target", "judge"])
def test_requests_that_always_fail_cannot_keep_resume_from_the_rest(cli, role):
    cities = sorted(CITIES)

    def poisoned(body):
        is_poison = any(f"in {city}?" in str(body["messages"]) for city in cities[:6])
        return Raw("crashed", 500) if is_poison and role_of(body) == role else cli.answer(body)

    cli.serve(poisoned)
    cli.suite(cities)
    cli.run("good", "--judge", "wise", "--concurrency", 1)
    assert cli("resume").status == 3
    assert [line["scenario"] for line in cli.export() if not line["fault"]] == ["pune", "riga"]


def test_a_suite_edited_before_resume_is_played_as_it_was_stored(cli):
    server = cli.serve(lambda body: Raw("no", 400) if "Lima" in str(body) else cli.answer(body))
    cli.run("good")
    assert "has changed" not in cli("resume").err
    cli.suite(["Cork"])
    server.handler = cli.answer
    assert "A suite has changed" in cli.ok("resume").err
    assert [(line["scenario"], line["passed"]) for line in cli.export()] == [
        ("oslo", True),
        ("lima", True),
        ("pune", True),
    ]


def test_resume_does_not_mix_in_new_weights_under_an_old_name(cli):
    server = cli.serve(lambda body: Raw("no", 400), ["m"], ollama=True)
    cli.run("m")
    server.routes["/api/tags"] = {"models": [{"name": "m", "digest": "cd" * 32}]}
    server.requests.clear()
    skipped = cli("resume")
    assert (skipped.status, "m has changed" in skipped.err, server.requests) == (3, True, [])


def test_the_judge_of_an_import_can_move_to_another_address(cli):
    cli.write(
        "log.json", '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi"}]'
    )
    cli.ok("import", "log.json")
    broken = cli.serve(lambda body: Raw("down", 503), default=False)
    assert cli("judge", "--judge", "wise", "--base-url", broken.url).status == 3
    working = cli.serve(default=False)
    cli.ok("resume", "--base-url", working.url)
    assert list(map(is_judging, working.requests)) == [True]


def test_a_conversation_that_never_began_is_shown_with_its_runs_protocol(cli):
    cli.suite(CITIES)
    cli.serve(lambda body: Raw({"error": "down"}, 503))
    assert cli.run("m", "--protocol", "prompted", "--concurrency", 1).status == 3
    last = cli.export()[-1]
    assert (last["messages"], last["protocol"]) == ([], "prompted")
