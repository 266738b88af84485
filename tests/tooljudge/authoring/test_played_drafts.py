import json

import pytest

from tests.support.authors import call, turn
from tests.support.sandboxes import FILES, box_holds, set_up_box, verdicts
from tests.support.server import in_turn
from tooljudge.authoring.drafts import played
from tooljudge.authoring.drafts.coverage import BEHAVIOURS, SEQUENTIAL, plan_played
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.suite.loader import load_suite

DRAFT = (
    "draft",
    "--tools",
    "client.json",
    "--author",
    "wise",
    "-o",
    "out/draft.yaml",
    "--count",
    1,
)
PLAYED = (*DRAFT, "--execute-tools", "--sandbox", "box")
ASK = "In the file that sets the port, make it 8080."
LOOKS = call("list_files", "invented"), call("read_file", path="app.json")
EDIT = call("replace", path="app.json", old="80", new="8080")
CHAIN = {"turns": [turn(ASK, *LOOKS, EDIT)]}


@pytest.fixture
def box(cli, monkeypatch):
    monkeypatch.setattr(played, "SECONDS_BETWEEN_PLAYS", 0)
    (cli.folder / "out").mkdir()
    yield set_up_box(cli)
    assert box_holds(cli) == FILES


def test_two_commands_lead_from_a_clients_config_to_verdicts(box):
    server = box.serve(in_turn(json.dumps(CHAIN)))
    outcome = box.ok(*PLAYED)
    assert FILES["app.json"].strip() in server.requests[0]["messages"][0]["content"]
    assert all(one.tag in outcome.out for one in BEHAVIOURS)
    [scenario] = load_suite("out/draft.yaml").scenarios
    calls = scenario.turns[0].expect.calls
    assert calls[1].result == FILES["app.json"] and calls[2].after == (calls[0].id, calls[1].id)

    def write(content):
        return [("write_file", {"path": "app.json", "content": content})]

    right = FILES["app.json"].replace("80", "8080")
    command = "--suite", "out/draft.yaml", "--execute-tools"
    found = verdicts(box, command, other=write(right), junk=write(f"{right}junk"))
    assert (found["other"][0], found["junk"][0]) == (True, False)


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (turn(ASK, call("read_file", path="port.txt")), "No such file"),
        (turn(ASK, *LOOKS, call("write_file", path="app.json", content="secret")), '"secret"'),
        (turn(ASK, *LOOKS), "Doing nothing would pass"),
        (turn("What is the port?", *LOOKS, mentions=["443"]), "no result holds"),
        (turn("In app.json turn 80 into 8080.", EDIT), "No call needs an earlier"),
    ],
)
def test_what_really_went_wrong_goes_back_to_the_author(box, bad, told):
    server = box.serve(in_turn(json.dumps({"turns": [bad]}), json.dumps(CHAIN)))
    box.ok(*PLAYED)
    assert told in server.requests[1]["messages"][-1]["content"]


def test_a_draft_whose_facts_have_left_the_folder_is_refused(box):
    ask = turn(
        "What is on my list?", LOOKS[0], call("read_file", path="todo.txt"), mentions=["milk"]
    )
    box.serve(in_turn(json.dumps({"turns": [ask | {"answer": "Only milk."}]})))
    box.ok(*PLAYED)
    box.write("box/todo.txt", "eggs\n")
    outcome = box("run", "one", "--suite", "out/draft.yaml", "--execute-tools")
    box.write("box/todo.txt", FILES["todo.txt"])
    assert outcome.status == 2 and 'no longer gives "milk"' in " ".join(outcome.err.split())


@pytest.mark.parametrize(
    ("words", "said"),
    [(["--execute-tools"], "Add --sandbox"), (["--sandbox", "box"], "Add --execute-tools")],
)
def test_each_of_the_two_options_needs_the_other(box, words, said):
    outcome = box(*DRAFT, *words)
    assert outcome.status == 2 and said in " ".join(outcome.err.split())


@pytest.mark.parametrize("count", range(1, 25))
def test_over_a_third_of_any_plan_are_chains(count):
    briefs = plan_played([Tool(name="look", read_only=True), Tool(name="act")], count, 0)
    assert 3 * sum(one.behaviour is SEQUENTIAL for one in briefs) > count
