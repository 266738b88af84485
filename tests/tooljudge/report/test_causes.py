import json

from tests.support.judges import verdicts
from tests.support.shop_logs import import_logs, log

RULE = "Always ask the user to confirm before you cancel an order."


def listed(cli, *words):
    return [line.split()[2] for line in cli.ok("show", "--list", *words).out.splitlines()]


def test_a_report_on_logs_opens_with_causes_by_count(cli):
    logs = [log("a", reward=0), log("b", "o-999"), log("c", "o-998"), log("d"), log("e")]
    assert import_logs(cli, *logs).out.startswith("What went wrong.")
    cli.ok("label", "d", "bad", "--message", 5, "--note", "No reference given")
    report = cli.ok("report").out
    assert "ecommend" not in report
    assert report.partition("\n## ")[2].startswith("What went wrong")
    causes = cli.ok("report", "--format", "json").json["logs"]["causes"]
    assert [(one["cause"], one["conversations"], one["message"]) for one in causes] == [
        ("ungrounded_argument", 2, 3),
        ("labelled_bad", 1, 5),
        ("low_reward", 1, None),
    ]
    assert listed(cli, "--failed") == ["a", "b", "c", "d"]
    assert listed(cli, "--cause", "ungrounded_argument:cancel_order") == ["b", "c"]
    assert "No reference given" in cli.ok("show", "--list", "--cause", "labelled_bad").out
    assert "Did you mean 'low_reward'" in cli("show", "--list", "--cause", "low_rewar").err


def test_a_broken_rule_is_a_cause_with_its_tool(cli):
    def judge(body):
        reply = verdicts(body, lambda rubric: 2 if rubric == "adherence" else 5)
        evidence = reply["adherence"]["evidence"]
        evidence.append(evidence[0] | {"message": 4, "quote": "cancel_order", "rule": 1})
        return json.dumps(reply)

    one = log("a")
    one["messages"].insert(0, {"role": "system", "content": RULE})
    import_logs(cli, one)
    cli.serve(judge)
    cli.ok("judge", "--judge", "wise")
    (cause,) = cli.ok("report", "--format", "json").json["logs"]["causes"]
    assert (cause["name"], cause["tools"], cause["message"]) == (RULE, {"cancel_order": 1}, 4)
    assert listed(cli, "--cause", "to confirm") == listed(cli, "--cause", cause["cause"]) == ["a"]


def test_logs_are_sliced_by_tag_time_and_metadata(cli):
    def about(day, plan, *tags):
        return {"time": f"2026-03-{day}T09:00:00Z", "metadata": {"user": {"plan": plan}}} | {
            "tags": tags
        }

    logs = [log("a", "o-999", **about(10, "free", "web")), log("b", **about(11, "free"))]
    import_logs(cli, *logs, log("c", **about(12, "paid", "web")))
    assert listed(cli, "--tag", "web") == ["a", "c"]
    assert listed(cli, "--where", "user.plan=Free") == ["a", "b"]
    assert listed(cli, "--since", "2026-03-11", "--until", "2026-03-11") == ["b"]
    assert cli("show", "--where", "plam=free").status == 2
    slices = cli.ok("report", "--format", "json").json["logs"]["slices"]
    plans = [(one["value"], one["failed"]) for one in slices if one["key"] == "user.plan"]
    assert plans == [("free", 1), ("paid", 0)]
    cli.ok("export", "-o", "run.jsonl")
    cli.ok("import", "run.jsonl")
    assert listed(cli, "--where", "user.plan=paid", "--since", "2026-03-12") == ["c"]


def test_low_rewards_call_for_a_judge_as_they_cannot_be_drafted(cli):
    shown = import_logs(cli, log("a", reward=0), log("b", reward=1)).out
    assert "low rewards: tooljudge judge 1" in shown
    assert "draft" not in shown
    assert "? is unscored." in shown


def test_a_cap_without_a_score_is_explained(cli):
    import_logs(cli, log("b", "o-999"))
    capped = [line for line in cli.ok("report").out.splitlines() if "Output Accuracy: ≤" in line]
    assert ["A mistake that the rules found caps it." in line for line in capped] == [True]


def test_missing_tools_are_told_once(cli):
    assert import_logs(cli, {"messages": log("a")["messages"]}).out.count("tool definitions") == 1
