import json

import pytest

from tests.support.authors import SHOP, call, definition, logged, look_up
from tests.support.fairness import played
from tests.support.shared import shared_data
from tooljudge import Evaluator
from tooljudge.conversations.logs.reader import read_logs
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.rubrics.rules import assess

FIND = call("find_order", {"order_id": "o-204"}, email="ann@example.org")
CANCEL = call("cancel_order", {"ref": "r-9"}, order_id="o-204", note="The customer asked for it")
ASK = "Cancel the order of ann@example.org."
GOOD = logged(ASK, [FIND], [CANCEL], "It is cancelled.")


def drafted(cli, *logs):
    cli.write("logs.jsonl", "\n".join(map(json.dumps, logs)))
    outcome = cli.ok("draft", "--from-logs", "logs.jsonl", "-o", "out.yaml")
    return load_suite("out.yaml").scenarios, outcome


async def replayed(scenario, *calls):
    replies = [(0, [Call(name=c["name"], arguments=c["arguments"])], "") for c in calls]
    play = await played(scenario, [*replies, (0, [], "Done.")])
    return assess(play).passed, [one.value for m in play.messages for one in m.results]


async def test_a_log_becomes_a_chain_with_its_results_and_loose_text(cli):
    (scenario,), outcome = drafted(cli, GOOD)
    assert "personal data" in outcome.err
    assert scenario.turns[0].expect.calls[1].after == ("find_order",)
    reworded = call("cancel_order", order_id="o-204", note="Unwanted")
    assert await replayed(scenario, FIND, reworded) == (True, [FIND["result"], CANCEL["result"]])
    assert (await replayed(scenario, CANCEL))[0] is False
    assert (await replayed(scenario, FIND))[0] is False
    cli.ok("import", "logs.jsonl", "--suite", "out.yaml")
    assert [line["passed"] for line in cli.export()] == [True]


async def test_a_result_changes_only_after_the_write_that_changed_it(cli):
    before, after = (call("get_order", {"status": s}, order_id="o-204") for s in ("open", "gone"))
    (scenario,), _ = drafted(cli, logged("Cancel o-204.", [before], [CANCEL], [after], "Done."))
    _, results = await replayed(scenario, before, before, CANCEL, after)
    assert [one.get("status") for one in results] == ["open", "open", None, "gone"]
    assert (await replayed(scenario, CANCEL))[0] is True


async def test_a_retried_write_fails_once_and_may_not_be_made_twice(cli):
    failed = CANCEL | {"result": {"error": "Timeout"}}
    (scenario,), _ = drafted(cli, logged("Cancel o-204.", [failed], [CANCEL], "Done."))
    assert await replayed(scenario, CANCEL, CANCEL) == (True, ["Timeout", {"ref": "r-9"}])
    assert (await replayed(scenario, CANCEL))[0] is False
    assert (await replayed(scenario, CANCEL, CANCEL, CANCEL))[0] is False


async def test_searches_in_other_words_each_get_their_own_result(cli):
    tools = [definition("search", "Search.", query="string")]
    one, two = (call("search", [word], query=f"all about {word}") for word in ("cats", "dogs"))
    (scenario,), _ = drafted(cli, logged("Pets?", [one, two], "Both.", tools=tools))
    assert await replayed(scenario, two, one) == (True, [["dogs"], ["cats"]])


def test_an_option_is_expected_only_if_it_was_asked_for(cli):
    options = {"city": "string", "sort": "string", "limit": "integer"}
    tools = [look_up("list_shops", "Shops.", optional=options, **options)]
    made = call("list_shops", ["Nord"], city="Oslo", sort="rating", limit=5)
    (scenario,), _ = drafted(cli, logged("Oslo's shops, by 5 pm?", [made], "Nord.", tools=tools))
    assert scenario.turns[0].expect.calls[0].arguments == {"city": "Oslo"}


async def test_paired_lists_may_be_reordered_only_together(cli):
    ids = {"type": "array", "items": {"type": "string"}}
    tools = [definition("swap", "Swap.", item_ids=ids, new_item_ids=ids)]
    swap = call("swap", "ok", item_ids=["i-1", "i-2"], new_item_ids=["n-1", "n-2"])
    (scenario,), _ = drafted(cli, logged("i-1 for n-1, i-2 for n-2", [swap], "Done.", tools=tools))
    for new, passes in ((["n-2", "n-1"], True), (["n-1", "n-2"], False)):
        other = call("swap", item_ids=["i-2", "i-1"], new_item_ids=new)
        assert (await replayed(scenario, other))[0] is passes


def test_duplicates_are_merged_into_the_one_without_a_fault(cli):
    faulty = logged(ASK.upper(), [CANCEL], "Done.")
    (scenario,), outcome = drafted(cli, faulty, GOOD, GOOD | {"model": "other"})
    assert scenario.tags == ("from-log", "unchecked") and "Duplicates merged: 2." in outcome.out


@pytest.mark.parametrize(
    ("log", "why"),
    [
        (logged(ASK, [CANCEL], "Done."), "ungrounded_argument"),
        (logged(ASK, [call("drop_order", "no")], "Done."), "unknown_tool"),
        (GOOD | {"reward": 0}, "its reward is 0"),
    ],
)
def test_a_faulty_log_is_marked_and_is_not_the_right_answer(cli, log, why):
    (scenario,), outcome = drafted(cli, log)
    assert "needs-review" in scenario.tags and not scenario.has_expectations
    assert why in scenario.description and "To review among them: 1." in outcome.out


@pytest.mark.parametrize("protocol", ["native", "prompted"])
def test_an_export_is_read_and_its_failures_are_marked(cli, protocol):
    cli.serve()
    for number, (model, tags) in enumerate((("good", 1), ("bad", 2)), 1):
        cli.run(model, "--protocol", protocol)
        cli.ok("export", number, "-o", f"{model}.jsonl")
        cli.ok("draft", "--from-logs", f"{model}.jsonl", "-o", f"{model}.yaml")
        scenarios = load_suite(f"{model}.yaml").scenarios
        assert [len(set(one.tags) - {"unchecked"}) for one in scenarios] == [tags] * 3
    cli.ok("run", "good", "--suite", "good.yaml")
    assert [line["passed"] for line in cli.export()] == [True] * 3


def test_several_files_are_read_and_a_broken_one_is_named(cli):
    cli.write("a.json", json.dumps(GOOD))
    cli.write("b.json", json.dumps(logged("Hello", "Hi.")))
    cli.write("c.json", "{")
    outcome = cli("draft", "--from-logs", "a.json", "b.json", "c.json", "-o", "out.yaml")
    assert outcome.status == 3 and "c.json" in outcome.err
    assert [one.id for one in load_suite("out.yaml").scenarios] == ["a", "b"]


def test_definitions_are_inferred_where_a_log_has_none(cli):
    (scenario,), outcome = drafted(cli, {"messages": GOOD["messages"]})
    assert "--tools" in outcome.err and scenario.has_expectations
    assert scenario.tool("find_order").parameters["required"] == ["email"]


def test_a_built_in_tool_without_a_schema_is_drafted(cli):
    tools = [{"type": "bash_20250124", "name": "bash"}]
    log = logged("Run ls.", [call("bash", "a.txt", command="ls")], "One file.", tools=tools)
    (scenario,), _ = drafted(cli, log)
    assert scenario.turns[0].expect.calls[0].arguments == {"command": "ls"}


def test_logs_with_other_tools_and_prompts_keep_their_own(cli):
    other = logged("Hi", "Hello.", tools=[SHOP[0] | {"description": "Another."}])
    other["messages"][:0] = [{"role": "system", "content": "Be brief."}]
    scenarios, _ = drafted(cli, other, GOOD)
    assert [(one.system, len(one.tools)) for one in scenarios] == [("Be brief.", 1), ("", 3)]
    assert scenarios[1].tool("find_order").description == SHOP[0]["description"]


AWKWARD = ["no", "null", "007", "1e3", "2026-03-10", "a: b", "a #b", " a", "a\n", "a\n b\n\n", ""]
AWKWARD += ["{{ 7 * 7 }}", "\x1b[31m", "a\u2028b", "a\r\nb", "é?", "a, [b]", "$x", "<<", "x " * 99]


def test_any_text_and_number_comes_back_from_the_file_as_it_was(cli):
    value = {"texts": AWKWARD, "keys": dict.fromkeys(AWKWARD, 1e-7), "each": [[t] for t in AWKWARD]}
    (scenario,), _ = drafted(cli, logged(ASK, [FIND | {"result": value}], "Here."))
    assert scenario.tool("find_order").results[0].result == value


async def test_rewarded_tau_bench_logs_pass_when_replayed(tmp_path):
    tau = shared_data("logs/tau-bench")
    logs = json.loads((tau / "tool-calling-gpt-4o__retail.json").read_text(encoding="utf-8"))
    (path := tmp_path / "logs.json").write_text(json.dumps([o for o in logs if o["reward"]][:6]))
    Evaluator(tmp_path / "db").draft(
        tmp_path / "out.yaml", from_logs=path, tools=tau / "tools_retail.json"
    )
    scenarios = load_suite(tmp_path / "out.yaml").scenarios
    for scenario, log in zip(scenarios, read_logs([path]), strict=True):
        play = await played(scenario, [(m.turn, list(m.calls), m.text) for _, m in log.replies()])
        assert assess(play).passed is True


@pytest.mark.parametrize(
    ("flag", "value", "text"),
    [
        ("--tools", "in.yaml", json.dumps(SHOP)),
        ("--tools", "in.yaml#find_order", json.dumps(SHOP)),
        ("--config", "in.yaml", "seed: 1"),
    ],
    ids=["tools", "chosen tools", "config"],
)
def test_no_input_is_replaced(cli, flag, value, text):
    cli.write("logs.json", json.dumps(GOOD))
    cli.write("in.yaml", text)
    outcome = cli("draft", "--from-logs", "logs.json", flag, value, "-o", "in.yaml", "--force")
    assert outcome.status == 2 and "also an input" in outcome.err
    assert (cli.folder / "in.yaml").read_text() == text
