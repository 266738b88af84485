import pytest

from tooljudge.cli import demo
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.syntaxes import render_calls
from tooljudge.conversations.worlds.reference import reference_messages

SCENARIOS = load_suite(demo.SUITE).scenarios


def plays(body):
    """The reference play, once the history that every scenario shares is taken off."""
    openings = {scenario.turns[0].user: scenario for scenario in SCENARIOS}
    said = [message["content"] for message in body["messages"]]
    start = next(at for at, text in enumerate(said) if text in openings)
    played = reference_messages(openings[said[start]])
    replies = [one for one in played if one.role == "assistant" and one.turn is not None]
    reply = replies[(len(said) - start) // 2]
    return render_calls(reply.calls, "prompted") if reply.calls else reply.content


@pytest.fixture
def able(cli, monkeypatch):
    """The models that play perfectly. The others order whatever they are asked."""
    names = set()
    wrong = (
        '```function_call\n{"id": "c1", "function": "order", '
        '"parameters": {"product": "tea", "count": 5}}\n```'
    )
    cli.serve(lambda body: plays(body) if body["model"] in names else wrong)
    monkeypatch.setattr(demo, "MODELS", {"large": "toy:360m", "small": "toy:135m"})
    monkeypatch.setattr(demo, "download", lambda name: None)
    return names


@pytest.mark.parametrize(
    ("winner", "answer", "loser"),
    [("toy:360m", "Recommended: large.", "small"), ("toy:135m", "Recommended: small.", "large")],
)
def test_the_demo_ranks_what_happened_and_explains_a_failure(cli, able, winner, answer, loser):
    able.add(winner)
    shown = cli.ok("demo")
    assert shown.out.startswith(answer)
    explained = shown.out.partition(f"One failure of {loser}:\n")[2]
    assert 'It called: order {"product": "tea"' in explained and "Why it failed: " in explained
    assert "Loading large." in shown.err and "Loading small." in shown.err
    command = explained.partition("To read it all: tooljudge ")[2].splitlines()[0]
    assert f"model: {loser}" in cli.ok(*command.split()).out


def test_a_demo_that_no_model_passes_recommends_none(cli, able):
    assert cli.ok("demo").out.startswith("No recommendation.")


def test_a_second_demo_is_a_new_run_and_neither_is_in_the_users_store(cli, able):
    cli.ok("demo")
    able.update(demo.MODELS.values())
    second = cli.ok("demo").out
    assert "tooljudge report 2 --db tooljudge-demo.db" in second
    assert "One failure" not in second
    assert not cli.db.exists()
