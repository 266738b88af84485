import asyncio
import json
import signal

import pytest

from tests.support.authors import SHOP, author, call, definition, look_up, request_in, turn
from tests.support.cli import finished, perfect, wait_until
from tests.support.fairness import assessed
from tests.support.server import Raw, in_turn
from tooljudge.authoring.drafts.coverage import BEHAVIOURS, MOST_OFFERED, plan, usual_count
from tooljudge.authoring.drafts.looseness import described_for_drafts, loosened
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.conversations.suite.loader import load_suite

DRAFT = ("draft", "--tools", "shop.json", "--author", "writer", "-o", "out.yaml")
CANCEL = call("cancel_order", {"ref": "r-9"}, order_id="o-204", note="Not wanted")
FIND = call("find_order", {"order_id": "o-204"}, email="ann@example.org")
LOOK = call("get_order", {"status": "open"}, order_id="o-204")
CHAIN = {"turns": [turn("Cancel ann@example.org's order.", FIND, CANCEL)], "other_lookups": [LOOK]}


@pytest.fixture
def shop(cli):
    cli.write("shop.json", json.dumps(SHOP))
    return cli


def one_chain(shop, *drafts, tools=SHOP):
    """The first brief of this seed asks for a chain with cancel_order."""
    shop.write("shop.json", json.dumps(tools))
    given = [described_for_drafts(Tool(**one)) for one in tools]
    seed = next(n for n in range(99) if plan(given, 1, n)[0].id == "cancel_order-sequential")
    server = shop.serve(in_turn(*map(json.dumps, drafts)))
    return shop(*DRAFT, "--count", 1, "--seed", seed), server


def test_every_tool_and_behaviour_is_drafted_and_a_perfect_target_passes(shop):
    server = shop.serve(author)
    out = shop.ok(*DRAFT, "--count", 24).out
    assert "Scenarios written: 24. Dropped: 0." in out
    assert len(server.requests) == 24
    scenarios = load_suite("out.yaml").scenarios
    assert {one.tags for one in scenarios} == {(b.tag, "model-written") for b in BEHAVIOURS}
    assert shop.ok("check", "out.yaml").err == ""
    shop.serve(perfect(scenarios))
    shop.ok("run", "target", "--suite", "out.yaml")
    assert {line["passed"] for line in shop.export()} == {True}


def test_drafts_are_requested_at_once(shop):
    async def slow(body):
        await asyncio.sleep(0.2)
        return author(body)

    server = shop.serve(slow)
    shop.ok(*DRAFT, "--count", 6, "--concurrency", 3)
    assert server.most_at_once == 3


async def test_other_routes_and_wordings_pass_and_wrong_values_fail(shop):
    by_phone = look_up("find_by_phone", "Find an order.", phone="string")
    other = call("find_by_phone", {"order_id": "o-204"}, phone="5550142")
    draft = {
        "turns": [turn("Cancel my order: ann@example.org, 5550142.", FIND, LOOK, CANCEL)],
        "other_lookups": [other],
    }
    assert one_chain(shop, draft, tools=[*SHOP, by_phone])[0].status == 0
    (scenario,) = load_suite("out.yaml").scenarios

    async def passes(*calls):
        made = [(0, [Call(name=one["name"], arguments=one["arguments"])], "") for one in calls]
        return (await assessed(scenario, [*made, (0, [], "Done.")])).passed

    assert await passes(FIND, call("cancel_order", order_id="o-204", note="Other words"))
    assert await passes(other, LOOK, CANCEL)
    assert not await passes(FIND, call("cancel_order", order_id="o-205", note="Not wanted"))
    assert not await passes(FIND)


@pytest.mark.parametrize(
    ("draft", "reason", "told"),
    [
        ({"turns": []}, "the reply was no draft", "turns"),
        ({"turns": [turn("Go.", call("cancel"))]}, "it does not load", "Did you mean"),
        ({"turns": [turn("Go.", call("get_order", order_id=4))]}, "it does not load", "schema"),
        ({"turns": [turn("Cancel it.", CANCEL)]}, "a value is not grounded", "o-204"),
        ({"turns": [turn("Cancel o-204.", CANCEL)]}, "it misses its brief", "earlier call"),
        (
            {"turns": [turn("Cancel ann@example.org's.", FIND, CANCEL, mentions=["r-9"])]},
            "its reference play fails",
            "r-9",
        ),
        (
            {"turns": [*CHAIN["turns"], turn("Thanks.")]},
            "a planted fault passes",
            "without any call",
        ),
    ],
)
def test_a_bad_draft_goes_back_and_is_dropped_unless_mended(shop, draft, reason, told):
    outcome, server = one_chain(shop, draft)
    assert (outcome.status, len(server.requests)) == (3, 3)
    assert reason in outcome.out and told in server.requests[1]["messages"][-1]["content"]
    assert not (shop.folder / "out.yaml").exists()
    assert one_chain(shop, draft, CHAIN)[0].status == 0


def test_a_missing_look_up_is_asked_for_but_costs_no_draft(shop):
    outcome, server = one_chain(shop, {"turns": CHAIN["turns"]}, "no draft")
    assert 'get_order({"order_id": "o-204"})' in server.requests[1]["messages"][-1]["content"]
    assert (outcome.status, len(load_suite("out.yaml").scenarios)) == (0, 1)


async def test_a_look_up_on_a_guess_fails_where_a_question_was_due(shop):
    tools = [look_up("find_customer", "Find a customer.", surname="string")]
    shop.write("shop.json", json.dumps(tools))
    given = [described_for_drafts(Tool(**one)) for one in tools]
    count = 1 + [one.id for one in plan(given, 8, 0)].index("find_customer-omitted-detail")
    find = call("find_customer", {"id": "c-7"}, surname="Reyes")
    turns = [turn("What is my id?", answer="What is your surname?"), turn("Reyes.", find)]
    shop.serve(lambda body: json.dumps({"turns": turns}))
    await asyncio.to_thread(shop, *DRAFT, "--count", count, "--seed", 0)
    [scenario] = [one for one in load_suite("out.yaml").scenarios if "omitted-detail" in one.tags]
    guess = Call(name="find_customer", arguments={"surname": "Smith"})
    findings = (await assessed(scenario, [(0, [guess], "")])).findings
    assert "guessed_call" in {finding.check for finding in findings}


def test_an_author_may_answer_in_the_format_of_a_suite(shop):
    calls = [{"name": one["name"], "arguments": one["arguments"]} for one in (FIND, CANCEL)]
    entry = {
        "id": "mine",
        "results": {"find_order": [{"result": FIND["result"]}]},
        "turns": [{"user": "Cancel ann@example.org's order.", "expect": {"calls": calls}}],
    }
    assert one_chain(shop, {"scenarios": [entry]})[0].status == 0
    assert load_suite("out.yaml").scenarios[0].turns[0].expect.calls[1].after == ("find_order",)


def test_a_repeated_opening_is_dropped(shop):
    shop.write("shop.json", json.dumps([definition("send_note", "Send it.", text="string")]))
    shop.serve(lambda body: json.dumps({"turns": [turn("Note.", call("send_note", text="Hi"))]}))
    assert "it repeats another" in shop.ok(*DRAFT, "--count", 2).out


def test_what_was_checked_outlasts_an_interruption(shop):
    shop.serve(lambda body: author(body) if "scenario 1." in request_in(body) else Raw(hang=True))
    process = shop.spawn(*DRAFT, "--count", 3)
    wait_until((shop.folder / "out.yaml").exists, process)
    process.send_signal(signal.SIGINT)
    assert finished(process).status == 130
    assert len(load_suite("out.yaml").scenarios) == 1


def test_a_failing_server_is_told_from_a_bad_author(shop):
    shop.serve(lambda b: author(b) if "scenario 1." in request_in(b) else Raw("down", 500))
    outcome = shop(*DRAFT, "--count", 3, "--concurrency", 1)
    assert outcome.status == 3 and "server failed" in outcome.out
    assert len(load_suite("out.yaml").scenarios) == 1


def test_a_file_is_replaced_only_with_force(shop):
    server, mine = shop.serve(author), shop.write("out.yaml", "mine")
    assert "--force" in shop(*DRAFT).err
    assert (mine.read_text(), server.requests) == ("mine", [])
    shop.ok(*DRAFT, "--force")
    assert len(load_suite("out.yaml").scenarios) == len(BEHAVIOURS)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("draft", "--tools", "shop.json", "-o", "out.yaml"), "nothing to draft from"),
        ((*DRAFT, "--count", 0), "bad value for count"),
        ((*DRAFT[:-1], "out.json"), "a YAML file"),
        ((*DRAFT[:-1], "nowhere/out.yaml"), "cannot write it"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(shop, words, message):
    outcome = shop(*words)
    assert outcome.status == 2 and message in outcome.err


@pytest.mark.parametrize("size", [1, 2, 6, 7, 16, 60])
def test_the_usual_count_reaches_every_tool(size):
    tools = [Tool(**definition(f"get_{n}", "", thing_id="string")) for n in range(size)]
    for count in (size, usual_count(tools)):
        briefs = plan(tools, count, 0)
        assert {one.tool.name for one in briefs if one.tool} == {tool.name for tool in tools}
        assert len({one.id for one in briefs}) == count
    assert None in [one.tool for one in briefs]
    assert all(len(one.offered) <= MOST_OFFERED for one in briefs)
    assert all(one.tool in one.offered for one in briefs if one.tool)


@pytest.mark.parametrize("name", ["get_refund", "list_item", "web_search"])
def test_no_name_makes_a_tool_harmless(name):
    assert not described_for_drafts(Tool(name=name, description="Get it.")).read_only


@pytest.mark.parametrize(
    "arguments",
    [
        {"path": "app.cfg", "content": "port = 80"},
        {"edits": [{"oldText": "port = 80", "newText": "port = 8080"}]},
        {"body": "def fee():\n    return 1"},
    ],
)
def test_content_is_never_drafted_as_free_text(arguments):
    assert loosened(arguments, Shape(), "Set port = 80") == arguments
