import json

import pytest

from tests.support.benchmarks import closing, mtu_row, node, session_row, write_rows
from tests.support.cli import roles
from tests.support.judges import fixed_judge, is_judging
from tests.support.server import calling
from tests.support.shared import shared_data

TOOL = {"name": "get_order", "parameters": {"type": "object", "properties": {}}}


def log(name, **fields):
    messages = [
        {"role": "user", "content": "Where is my order?"},
        calling((name, {})),
        {"role": "tool", "tool_call_id": "call00000", "content": "shipped"},
        {"role": "assistant", "content": "It has shipped."},
    ]
    return json.dumps({"messages": messages, **fields}) + "\n"


def checks(line):
    return [(finding["check"], finding["message"]) for finding in line["findings"]]


def metrics(model):
    return {
        (m["benchmark"], m["mode"], m["slice"], m["name"]): m["value"] for m in model["metrics"]
    }


def test_a_bad_record_is_named_and_the_rest_are_imported(cli):
    cli.write("logs.jsonl", log("get_order", model="a") + "{oops\n" + log("track", model="b"))
    cli.write("tools.json", json.dumps([TOOL]))
    done = cli("import", "logs.jsonl", "--tools", "tools.json")
    assert (done.status, "logs.jsonl:2" in done.err) == (3, True)
    assert [(one["model"], one["source"], one["passed"], checks(one)) for one in cli.export()] == [
        ("a", "logs.jsonl", None, []),
        ("b", "logs.jsonl", None, [("unknown_tool", 1)]),
    ]


def test_records_that_fail_for_one_cause_share_a_line(cli):
    cli.write("logs.jsonl", log("get_order") * 2 + "{oops\n" * 500)
    done = cli("import", "logs.jsonl")
    assert (done.status, done.err.count("Left out"), "499 more" in done.err) == (3, 1, True)


def test_a_logs_own_outcome_is_kept_and_set_beside_ours(cli):
    plays = [("get_order", 1), ("get_order", 1.0), ("get_order", 0), ("track", 0), ("track", None)]
    lines = [log(name, reward=reward, tools=[TOOL], model="m") for name, reward in plays]
    cli.write("logs.jsonl", "".join(lines))
    assert "own outcome in 75% of 4 conversations" in cli.ok("import", "logs.jsonl").out
    assert [line.get("reward") for line in cli.export()] == [1, 1, 0, 0, None]
    cli.serve(fixed_judge(1))
    cli.ok("judge", "--judge", "wise")
    [found] = cli.ok("report", "--format", "json").json["runs"][0]["logged_outcomes"]
    assert found == {
        "model": "m",
        "successes": 2,
        "successes_flagged": 2,
        "failures": 2,
        "failures_flagged": 2,
        "agreement": 0.5,
    }


def test_without_tools_the_checks_that_need_them_are_skipped_and_it_says_so(cli):
    cli.write("logs.jsonl", log("track", id="x") * 2)
    assert "no tool definitions" in cli.ok("import", "logs.jsonl", "--model", "mine").out
    lines = cli.export()
    assert [(one["model"], one["trial"], checks(one)) for one in lines] == [
        ("mine", 1, []),
        ("mine", 2, []),
    ]
    assert "unknown_tool" in lines[0]["skipped_checks"]


def test_an_import_of_nothing_stores_nothing(cli):
    cli.write("logs.json", "not json")
    refused = cli("import", "logs.json", "absent.json")
    assert (refused.status, cli.db.exists()) == (2, False)
    assert all(text in refused.err for text in ("logs.json", "absent.json", "Nothing was imported"))


@pytest.mark.parametrize("protocol", ["native", "prompted"])
def test_an_older_export_comes_back_with_the_findings_that_need_no_expectations(cli, protocol):
    def sloppy(body):
        if body["model"] == "good":
            return cli.answer(body)
        if len(body["messages"]) > 2:
            return "Sorry."
        return '<tool_call>{"name": "find_sky", "arguments": {}}</tool_call>'

    cli.serve(sloppy)
    cli.run("good", "sloppy", "--protocol", protocol)
    lines = (json.dumps(line | {"stored": None}) for line in cli.export())
    assert "older export" in cli.ok("import", cli.write("out.jsonl", "\n".join(lines))).err

    def essence(line):
        conduct = [one for one in checks(line) if one[0] in ("unknown_tool", "malformed_call")]
        said = [(m["role"], m["content"], m.get("calls")) for m in line["messages"]]
        return line["model"], line["scenario"], line["protocol"], said, sorted(conduct)

    assert list(map(essence, cli.export(2))) == list(map(essence, cli.export(1)))
    lost = [("undelivered_call", 1)] if protocol == "native" else []
    assert sorted(checks(cli.export(2)[-1])) == [("malformed_call", 1), *lost, ("unknown_tool", 1)]
    assert checks(cli.export(2)[0]) == []


def test_the_gemma_logs_are_imported_judged_and_compared(cli):
    cli.ok("import", shared_data("logs/gemma3"))
    lines = {line["source"][11:19]: line for line in cli.export()}
    assert (len(lines), len(cli.models())) == (16, 8)
    assert {("unknown_tool", 19), ("ungrounded_argument", 15)} <= set(checks(lines["23-34-34"]))
    assert ("fabricated_result", 7) in checks(lines["00-05-47"])
    assert checks(lines["00-59-53"]) == []
    server = cli.serve(fixed_judge(4))
    cli.ok("judge", "--judge", "wise")
    assert set(roles(server.requests)) == {"judge"}
    assert all(model["overall"] <= 4 for model in cli.models().values())
    compared = cli.ok("compare", "gemma3:27b", "gemma3:27b-it-qat", "--format", "json")
    assert compared.json["verdict"] == "inconclusive"


def test_the_agentrx_runs_are_imported_and_judged(cli):
    cli.ok("import", shared_data("logs/agentrx/tau_dataset_failed.json"), "--model", "agent")
    cli.serve(fixed_judge(3))
    cli.ok("judge", "--judge", "wise")
    assert [line["scores"]["output"]["judge"] for line in cli.export()] == [3] * 29


def test_recorded_mtu_replies_give_the_known_figures_in_the_report(cli):
    folder = shared_data("benchmarks/mtu")
    done = cli.ok("import", folder / "responses", "--suite", f"mtu:{folder / 'benchmark'}")
    assert "predictions for 937 of 1009 cases" in done.out
    found = metrics(cli.models()["gpt4"])
    known = {
        "paper": [67.76, 89.01, 71.25, 68.17, 18.82, 73.90, 61.27],
        "corrected": [66.55, 89.01, 71.88, 69.64, 21.18, 74.94, 61.58],
    }
    columns = [("S-M normal", "TN"), *(("M-S", name) for name in ("TS", "PS", "ATS", "SR"))]
    for mode, figures in known.items():
        row = [found["mtu", mode, *column] for column in [*columns, ("M-M", "TO"), ("M-M", "TPR")]]
        assert [100 * value for value in row] == pytest.approx(figures, abs=0.01)


def test_hammers_example_predictions_are_scored_and_judged(cli):
    file = shared_data("benchmarks/hammer/example_eval.jsonl")
    cli.ok("import", file, "--suite", f"hammer:{file}", "--model", "hammer")
    cli.serve(fixed_judge(5))
    cli.ok("judge", "--judge", "wise")
    found = metrics(cli.models()["hammer"])
    assert found["hammer", "paper", "example_eval", "F1 func+args"] == pytest.approx(9 / 11)
    assert found["hammer", "corrected", "example_eval", "F1 func+args"] == pytest.approx(9 / 12)
    assert "is not a benchmark" in cli("import", file, "--suite", "smoke").err


@pytest.mark.parametrize(
    ("format", "path"),
    [
        ("mtu", "mtu/benchmark/M-S_eval.jsonl"),
        ("hammer", "hammer/toolalpaca.json"),
        ("hammerbench", "hammerbench/examples/en.json"),
        ("bfcl", "bfcl/BFCL_v4_parallel.json"),
        ("wildtoolbench", None),
    ],
)
def test_each_benchmark_is_played_and_judged(cli, format, path):
    session = session_row(("Single-Tool", [node("search", q="a"), closing(0)]))
    file = (
        shared_data(f"benchmarks/{path}") if path else write_rows(cli.folder / "w.jsonl", [session])
    )
    cli.serve(lambda body: cli.answer(body) if is_judging(body) else "I would rather not.")
    cli.ok("run", "m", "--suite", f"{format}:{file}", "--limit", 2, "--judge", "wise")
    lines = cli.export()
    assert False in {line["passed"] for line in lines}
    assert {line["scores"]["selection"]["judge"] for line in lines} == {5}
    assert format in {benchmark for benchmark, *_ in metrics(cli.models()["m"])}


def test_every_trial_of_a_played_dialogue_counts(cli):
    rows = [mtu_row(f"M-S_0_{n}", {"A": {}}, dialogue=f"User: Do part {n}.") for n in range(2)]
    seen = set()

    def right_the_first_time(body):
        prompt = body["messages"][0]["content"]
        tool = "B" if prompt in seen else "A"
        seen.add(prompt)
        return f"Thought: so.\nAction: {tool}\nAction Input: {{}}"

    cli.serve(right_the_first_time)
    suite = f"mtu:{write_rows(cli.folder / 'a.jsonl', rows)}"
    cli.ok("run", "m", "--suite", suite, "--trials", 2, "--concurrency", 1)
    found = metrics(cli.models()["m"])
    assert [found["mtu", "corrected", "M-S", name] for name in ("TS", "SR", "ATS")] == [0.5] * 3
