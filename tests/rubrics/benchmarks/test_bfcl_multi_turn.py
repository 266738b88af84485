import decimal
import json
from functools import cache

import pytest

from tests.support.live_benchmarks import bfcl_cache, details, wheel
from tests.support.server import calling, in_turn
from tests.support.shared import shared_data
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.syntaxes import render_calls
from tooljudge.rubrics.benchmarks.bfcl import categories, package
from tooljudge.rubrics.benchmarks.bfcl.world import Backends
from tooljudge.rubrics.benchmarks.loading import read_predictions
from tooljudge.rubrics.benchmarks.metrics import score_case

__all__ = ["bfcl_cache"]
pytestmark = pytest.mark.usefixtures("bfcl_cache")
load = cache(categories.load)
read_once = cache(categories.read_multi_turn)


@pytest.fixture(autouse=True)
def _read_each_category_once(monkeypatch):
    monkeypatch.setattr(categories, "read_multi_turn", read_once)


def case(number, category="base"):
    return load(f"multi_turn_{category}")[number]


def gold(scenario):
    return [[(one.name, one.arguments) for one in turn.expect.calls] for turn in scenario.turns]


def playing(turns):
    replies = ([calling(*calls), "Done."] if calls else ["I can't."] for calls in turns)
    return in_turn(*(reply for turn in replies for reply in turn))


def run(cli, scenario, handler, *more):
    server = cli.serve(handler)
    suite = f"bfcl:{scenario.tags[0]}"
    outcome = cli.ok("run", "m", "--suite", suite, "--scenario", scenario.id, *more)
    return cli.export()[0], server, outcome


def verdict(tmp_path, scenario, result, **more):
    file = tmp_path / "result.json"
    file.write_text(json.dumps({"id": scenario.id, "result": result, **more}))
    [transcript] = read_predictions("bfcl", file, [scenario])
    return score_case(transcript)[0]


def test_gold_passes_and_a_held_back_tool_comes_with_its_turn(cli):
    scenario = case(0, "miss_func")
    [(held, _)] = scenario.harness.held_back.items()
    row, server, outcome = run(cli, scenario, playing(gold(scenario)))
    assert (row["scenario"], row["passed"], row["findings"]) == (scenario.id, True, [])
    offered = [{tool["function"]["name"] for tool in one["tools"]} for one in server.requests]
    assert offered[-1] - offered[0] == {held}
    assert "bfcl-eval 2026.3.23" in outcome.err
    assert "a sample (1 of 200 cases)" in cli.ok("report").out


@pytest.mark.parametrize(("more", "requests"), [((), 8), (("--budget", "10m"), 2)])
def test_a_failure_shows_its_turn_and_state_and_ends_a_hurried_play(cli, more, requests):
    turns = gold(case(0))
    turns[0].append(("touch", {"file_name": "stray"}))
    row, server, _ = run(cli, case(0), playing(turns), *more)
    assert (row["passed"], len(server.requests)) == (False, requests)
    assert details(row, "wrong_state")[0] == (
        'turn 1: GorillaFileSystem.root.document.stray is "", expected to be gone'
    )
    assert not details(row, "benchmark_rule")
    cli.ok("rescore")
    assert cli.export()[0]["findings"] == row["findings"]


def test_a_look_up_that_is_left_out_fails_though_the_state_is_right(cli):
    turns = gold(case(0))
    turns[2] = [("pwd", {})]
    row, _, _ = run(cli, case(0), playing(turns))
    assert row["passed"] is False
    assert details(row, "benchmark_rule")[0].startswith("turn 3: no call gave the result of sort(")


def test_our_own_findings_do_not_move_the_official_verdict(cli):
    first, *rest = gold(case(0))
    as_text = render_calls([Call(name="rm", arguments={"file_name": "temp"})], "prompted")
    replies = [calling(*first), *[calling(("pwd", {"no": 1}))] * 3, as_text]
    replies += [reply for calls in rest for reply in (calling(*calls), "Done.")]
    row, server, _ = run(cli, case(0), in_turn(*replies))
    assert (row["passed"], row["succeeded"]) == (True, True)
    assert details(row, "undelivered_call") and details(row, "invalid_arguments")
    assert {"role": "assistant", "content": as_text} in server.requests[-1]["messages"]


def test_a_turn_is_cut_off_where_the_harness_cuts_it_off(cli):
    row, server, _ = run(cli, case(0), in_turn(calling(("pwd", {}))))
    assert (row["passed"], len(server.requests)) == (False, 21)


def in_python(name, arguments):
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"


FORMS = {
    "native": lambda n, a: [{n: json.dumps(a)}],
    "native objects": lambda n, a: [{n: a}],
    "fields": lambda n, a: [{"tool_name": n, "parameters": a}],
    "python": lambda n, a: f"```\n[{in_python(n, a)}]\n```",
    "tags": lambda n, a: f"<tool_call>\n{json.dumps({'name': n, 'arguments': a})}\n</tool_call>",
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_recorded_runs_are_read_in_each_form(tmp_path, form):
    scenario = case(0, "long_context")
    result = [[*(form(*call) for call in calls), "Done."] for calls in gold(scenario)]
    assert verdict(tmp_path, scenario, result)
    assert not verdict(tmp_path, scenario, [result[0][1:], *result[1:]])
    assert not verdict(tmp_path, scenario, result[:-1])


def test_the_harness_log_gives_the_calls_of_an_unknown_syntax(tmp_path):
    turns = gold(case(0))
    log = [
        {"step_0": [{"model_response_decoded": [in_python(*call) for call in calls]}]}
        for calls in turns
    ]
    assert verdict(tmp_path, case(0), [["???"]] * len(turns), inference_log=log)
    assert not verdict(tmp_path, case(0), [["???"]] * len(turns))


def test_an_error_of_the_recording_is_a_failure_and_the_report_says_so(cli):
    cli.write("r.json", json.dumps({"id": case(0).id, "result": "Error during inference: 500"}))
    outcome = cli.ok("import", "r.json", "--suite", "bfcl:multi_turn_base")
    assert [row["passed"] for row in cli.export()] == [False]
    assert "count as failures" in " ".join(outcome.out.split())


def test_no_call_can_run_code_hang_or_change_our_own_arithmetic():
    world = Backends(next(one for one in load("multi_turn_base") if one.tool("power")))
    precision = decimal.getcontext().prec
    for name, arguments in [
        ("print", {}),
        ("_load_scenario", {"scenario": {}}),
        ("power", {"base": 9, "exponent": 9**9}),
        ("multiply", {"a": "x", "b": 10**12}),
    ]:
        assert world.execute(Call(name=name, arguments=arguments)).results[0].error
    root = world.execute(Call(name="square_root", arguments={"number": 2, "precision": 3}))
    assert ("1.41" in root.content, decimal.getcontext().prec) == (True, precision)


def test_a_single_turn_category_loads_by_name(cli):
    assert "16" in cli.ok("check", "bfcl:live_parallel").out
    assert "Did you mean 'multi_turn_base'?" in cli("check", "bfcl:multiturn_base").err


def test_the_wheel_is_fetched_once_and_checked(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(package, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(InputError, match=r"pip download --no-deps bfcl-eval==.* in .*cache"):
        package.package_folder()
    (forged := tmp_path / "cache" / package.WHEEL).write_bytes(b"forged")
    with pytest.raises(InputError, match="not the makers' wheel"):
        package.package_folder()
    forged.unlink()
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheel().parent))
    capsys.readouterr()
    assert package.package_folder() == package.package_folder()
    assert capsys.readouterr().err.count("Fetching bfcl-eval") == 1


def test_recorded_runs_get_the_official_verdicts():
    folder = shared_data("benchmarks/bfcl-multi-turn")
    lines = (line for file in folder.glob("*_score.json") for line in file.read_text().splitlines())
    failed = {row["id"] for row in map(json.loads, lines) if "id" in row}
    transcripts = read_predictions("bfcl", folder, load("multi_turn_base"))
    assert len(transcripts) == 600
    assert {one.scenario.id for one in transcripts if not score_case(one)[0]} == failed


@pytest.mark.parametrize("category", ["multi_turn_base", "irrelevance"])
def test_a_models_whole_folder_gives_the_named_category(cli, category):
    for group, name, result in [
        ("multi_turn", "multi_turn_base", [["No."]]),
        ("non_live", "irrelevance", "No."),
        ("non_live", "parallel", "No."),
    ]:
        record = json.dumps({"id": f"{name}_0", "result": result})
        cli.write(f"result/qwen/{group}/BFCL_v4_{name}_result.json", record)
    cli.ok("import", "result/qwen", "--suite", f"bfcl:{category}")
    assert [(row["model"], row["scenario"]) for row in cli.export()] == [("qwen", f"{category}_0")]


def test_it_plays_prompted_in_a_long_history_and_is_judged(cli):
    replies = (
        [render_calls([Call(name=n, arguments=a) for n, a in calls], "prompted"), "Done."]
        for calls in gold(case(0))
    )
    target = in_turn(*[reply for turn in replies for reply in turn] * 2)
    more = ["--protocol", "prompted", "--variant", "long", "--concurrency", "1", "--judge", "harsh"]
    _, _, outcome = run(
        cli, case(0), lambda body: (target if body["model"] == "m" else cli.answer)(body), *more
    )
    assert [(row["passed"], bool(row["verdicts"])) for row in cli.export()] == [(True, True)] * 2
    assert "another prompt (our prompted protocol)" in outcome.err
    assert "another prompt (our prompted protocol)" in cli.ok("report").out


def test_a_call_that_came_a_turn_early_is_not_said_to_be_missing_altogether(cli):
    first, second, third, last = gold(case(0))
    row, _, _ = run(cli, case(0), playing([first, second + third, [], last]))
    assert details(row, "benchmark_rule") == ["turn 3: no call was made, where sort was due"]
    assert details(row, "missing_call")[0].endswith("was not called in this turn")
