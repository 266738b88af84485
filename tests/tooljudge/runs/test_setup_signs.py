import json
import sqlite3

import pytest

from tests.support.cli import CITIES
from tests.support.server import Raw, calling, completion
from tooljudge.runs.setup_signs import TemplateWatch

SOUND = "{{ tools }} <tool_call>{{ message.tool_calls }}"
WRITTEN = '<tool_call>{"name": "get_weather", "arguments": {"city": "Oslo"}}</tool_call>'


def serve(cli, template=SOUND, counts=(90, 130), first=None, later=None):
    """A llama-server whose model plays perfectly, but for the replies that are given."""
    props = {"default_generation_settings": {"n_ctx": 8192}, "chat_template": template}

    def answer(body):
        is_later = len(body["messages"]) > 1
        reply = (later if is_later else first) or cli.answer(body)
        reply = reply(body) if callable(reply) else reply
        return Raw(completion(reply, prompt_tokens=counts[is_later]))

    return cli.serve(answer, ["m"], routes={"/props": props})


def outcomes(cli):
    return [(line["passed"], bool(line["fault"])) for line in cli.export()]


BROKEN = [
    ({"template": "{{ tools }}", "later": "Hm?"}, "never shows its earlier calls"),
    ({"counts": (5, 45), "first": "I have no tools."}, "too few tokens to hold its tools"),
    ({"counts": (90, 91), "later": "I got nothing."}, "grow too little"),
    ({"first": WRITTEN, "later": "Hm?"}, "does not read calls in the form"),
]


@pytest.mark.parametrize(("setup", "sign"), BROKEN)
@pytest.mark.parametrize("cities", [CITIES[:1], CITIES])
def test_a_broken_template_leaves_its_row_a_gap_and_stops_it(cli, setup, sign, cities):
    cli.suite(cities)
    server = serve(cli, **setup)
    done = cli.run("m", "--concurrency", 1)
    assert (done.status, sign in " ".join(done.err.split())) == (3, True)
    assert len({body["messages"][0]["content"] for body in server.requests}) <= 3
    cli("rescore", 1)
    row = cli.models()["m"]
    assert (row["pass_rate"]["mean"], row["overall"]) == (None, None)
    assert [gap["conversations"] for gap in row["unscored"]] == [len(cities)]


def test_a_row_is_played_anew_once_its_template_is_mended(cli):
    setup = {"counts": [5, 45], "first": lambda body: "No tools." if broken else cli.answer(body)}
    broken = True
    serve(cli, **setup)
    assert cli.run("m").status == 3
    broken, setup["counts"][:] = False, (90, 130)
    cli.ok("resume")
    assert outcomes(cli) == [(True, False)] * 3


@pytest.mark.parametrize(
    "setup",
    [
        {"first": WRITTEN.replace('"city"', "city"), "later": "Hm?"},
        {"first": WRITTEN.replace("}}", "},}"), "later": "Hm?"},
        {"first": "It is sunny."},
        {"later": "It is sunny."},
    ],
)
def test_a_weak_model_on_a_sound_template_fails(cli, setup):
    serve(cli, **setup)
    cli.run("m", "--scenario", "oslo")
    assert outcomes(cli) == [(False, False)]


def test_a_model_that_uses_its_tools_and_results_outweighs_the_counts(cli):
    serve(cli, counts=(5, 5))
    cli.run("m")
    assert outcomes(cli) == [(True, False)] * 3


def test_one_unread_call_among_read_ones_is_the_models_own(cli):
    serve(cli, first=lambda body: WRITTEN if "Lima" in str(body) else cli.answer(body))
    cli.run("m")
    assert outcomes(cli) == [(True, False), (False, False), (True, False)]


def test_tools_that_go_after_a_result_make_a_gap_only_where_another_call_was_due(cli):
    calls = [{"name": "get_weather", "arguments": {"city": city}} for city in ("Oslo", "Lima")]
    two = {"id": "two", "turns": [{"user": "Oslo, then Lima?", "expect": {"calls": calls}}]}
    cli.write("weather.yaml", f"{cli.suite(['Oslo']).read_text()}  - {json.dumps(two)}")
    serve(cli, counts=(90, 50), first=calling(("get_weather", {"city": "Oslo"})), later="Sunny.")
    cli.run("m")
    assert outcomes(cli) == [(False, False), (None, True)]


@pytest.mark.parametrize(("setup", "sign"), BROKEN)
def test_rescoring_makes_a_gap_of_what_an_older_release_only_warned_of(
    cli, monkeypatch, setup, sign
):
    serve(cli, **setup)
    with monkeypatch.context() as older:
        older.setattr(TemplateWatch, "note", lambda *given: False)
        cli.run("m")
    assert outcomes(cli) == [(False, False)] * 3
    warning = {
        "never": "its chat template never shows its earlier calls",
        "does": "its server does not read calls in the form that its template asks for",
    }.get(sign.split()[0], sign)
    notes = json.dumps([f"m looks wrongly set up: {warning}."])
    with sqlite3.connect(cli.db) as db:
        db.execute("UPDATE runs SET setup = json_set(setup, '$.notes', json(?))", [notes])
    db.close()
    cli("rescore", 1)
    assert outcomes(cli) == [(None, True)] * 3
