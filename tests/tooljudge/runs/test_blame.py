"""Who owns a failed request, and what stands of the conversation that it cut off."""

import json
from xml.etree import ElementTree

import pytest

from tests.support.server import MockServer, Raw, calling, completion
from tests.support.targets import ANSWER, INVENTED, RIGHT, WRONG, saying

TOO_LONG = Raw({"error": {"message": "This model's maximum context length is 2048 tokens"}}, 400)
BAD_REQUEST = Raw({"error": {"message": "The template cannot render these messages"}}, 400)
DOWN = Raw("down", 503)
TWO_TURNS = """\
      - user: Thank you.
        expect: {kind: talk}
"""


@pytest.fixture
def play(cli):
    def play(*answers, more="", flags=()):
        cli.write("weather.yaml", cli.suite(["Oslo"]).read_text() + more)
        server = cli.serve(saying(*answers))
        cli.run("m", *flags)
        return cli.export()[0], server

    return play


def outcome(line):
    return line["played"], line["passed"], line["fault"]


@pytest.mark.parametrize(
    "answers",
    [
        (RIGHT, RIGHT, TOO_LONG),
        (WRONG, INVENTED, TOO_LONG),
        (calling(("get_weather", {"city": "Oslo"}), content="Well, let me see. " * 200), TOO_LONG),
        (INVENTED, BAD_REQUEST),
        (calling(("get_weather", '{"city": "Oslo"')), BAD_REQUEST),
        (calling(("get_weather", {"city": ["Oslo"]})), BAD_REQUEST),
    ],
)
def test_a_fault_that_its_own_output_caused_is_the_targets(play, answers):
    line, _ = play(*answers)
    assert (outcome(line), line["scores"]["output"]["final"]) == ((True, False, None), 0)
    assert line["ended"].startswith("target: ")


@pytest.mark.parametrize(
    "answers",
    [(TOO_LONG,), (BAD_REQUEST,), (RIGHT, TOO_LONG), (RIGHT, BAD_REQUEST), (RIGHT, DOWN)],
)
def test_any_other_fault_leaves_a_gap_with_nothing_held_against_the_target(play, answers):
    line, _ = play(*answers)
    assert (outcome(line), line["succeeded"]) == ((False, None, "server"), None)
    assert (line["findings"], {one["cap"] for one in line["scores"].values()}) == ([], {None})


def test_a_failure_before_a_timeout_stands_with_its_ceilings(play, cli):
    line, _ = play(INVENTED, Raw(hang=True), flags=["--timeout", "0.3"])
    assert (outcome(line), line["succeeded"]) == ((False, False, "server"), False)
    assert [finding["check"] for finding in line["findings"]] == ["unknown_tool"]
    bounds = {rubric: (one["final"], one["cap"]) for rubric, one in line["scores"].items()}
    assert (bounds["selection"], bounds["output"]) == ((None, 1), (None, 1))
    assert "outcome: failed before the fault" in cli.ok("show", "--id", 1).out
    junit = ElementTree.fromstring(cli.ok("report", "--format", "junit").out)
    assert (junit.get("failures"), junit.get("errors")) == ("1", "0")


def test_what_a_finished_turn_left_out_stands_too(play):
    line, _ = play("It is sunny.", "It is sunny.", DOWN, more=TWO_TURNS)
    assert outcome(line) == (False, False, "server")
    assert [finding["check"] for finding in line["findings"]] == ["missing_call", "missing_mention"]


def test_resume_gives_a_failed_conversation_no_second_chance(play, cli):
    _, server = play(INVENTED, DOWN)
    assert cli("resume").status == 3
    assert outcome(cli.export()[0]) == (False, False, "server")
    server.handler = saying(RIGHT, RIGHT, ANSWER)
    cli.ok("resume")
    assert outcome(cli.export()[0]) == (True, False, None)


@pytest.mark.parametrize(
    "body",
    [
        completion("There is dri", "abort"),
        completion("", "insufficient_system_resource"),
        completion("", "content_filter"),
        {"choices": [{"message": {}, "finish_reason": "stop"}]},
        {"choices": [{"message": {"role": "assistant", "content": None}}]},
        {"choices": [{"finish_reason": "stop"}]},
        {"choices": []},
    ],
    ids=json.dumps,
)
def test_a_reply_that_the_server_gave_up_or_left_out_is_the_servers(play, body):
    assert outcome(play(RIGHT, Raw(body))[0]) == (False, None, "server")


@pytest.mark.parametrize("content", ["", None])
def test_an_empty_reply_that_the_model_ended_is_the_models(play, content):
    assert outcome(play(Raw(completion({"content": content})))[0]) == (True, False, None)


def test_ollamas_word_that_it_only_loaded_the_model_is_no_reply(cli):
    loaded = {"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": "load"}
    cli.serve(lambda body: Raw(loaded), ["m"], ollama=True)
    assert cli.run("m", "--tag", "north").status == 3
    assert outcome(cli.export()[0]) == (False, None, "server")


def test_a_target_that_is_replaced_mid_run_is_stopped_until_its_build_is_back(cli, monkeypatch):
    server = cli.serve(models=["m"], ollama=True)
    tag = MockServer._tag

    def replaced_later(self, name):
        return tag(self, name) | ({"digest": "cd" * 32} if len(self.requests) > 2 else {})

    with monkeypatch.context() as patch:
        patch.setattr(MockServer, "_tag", replaced_later)
        for done in (cli.run("m"), cli("resume")):
            assert (done.status, "has changed since the run began" in done.err) == (3, True)
    assert [line["played"] for line in cli.export()] == [True, False, False]
    cli.ok("resume")
    assert len(server.requests) == 4 + 4, "the doubtful conversation is played afresh"


@pytest.mark.parametrize("later", [{"meta": {"size": 500}}, {"id": "other"}])
def test_a_llama_server_that_is_restarted_with_other_weights_stops_its_target(cli, later):
    server = cli.serve(models=["m"])
    first = {"id": "m", "meta": {"size": 1000}}
    server.routes["/props"] = {"total_slots": 1, "default_generation_settings": {"n_ctx": 8192}}
    server.routes["/v1/models"] = lambda _: {
        "data": [first | later if len(server.requests) > 2 else first]
    }
    done = cli.run("m")
    assert (done.status, "has changed since the run began" in done.err) == (3, True)
    assert [line["played"] for line in cli.export()] == [True, False, False]
