import json

import pytest
from pytest import approx

from tests.support.reports import played, stored, sweep
from tests.support.shared import shared_data
from tests.support.stores import store_run, store_verdicts
from tooljudge.analysis.comparison import compare
from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.logs.reader import read_logs
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.report import build_report, render, render_summary
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.benchmarks.loading import load_benchmark
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.scoring import create_run, override_score
from tooljudge.store import Store
from tooljudge.store.records import Setup, Target


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "runs.db") as store:
        yield store


def judged(store, plays, judges=("judge",), decide=lambda *_: 5, **setup):
    run = stored(store, plays, judges, **setup)
    store_verdicts(store, run, decide)
    return run


def test_the_json_keeps_its_contract(store):
    base, qat = json.loads(render(store, [sweep(store)], "json"))["models"]
    names = ("model", "family", "size", "quantisation", "qat")
    assert [base[name] for name in names] == ["gemma3:4b-it-q8_0", "gemma3", "4b", "Q8_0", False]
    assert list(qat["rubrics"]) == list(RUBRIC_IDS)
    assert qat["rubrics"]["extraction"].items() >= {"mean": 4, "n": 2, "left_out": 1}.items()
    metric = {"benchmark": "standard", "mode": "corrected", "slice": "all", "name": "task_success"}
    assert qat["metrics"][0].items() >= (metric | {"value": 0.5}).items()


def test_overall_is_the_mean_of_the_rubric_means_and_says_what_it_lacks(store):
    base, qat = build_report(store, [sweep(store)]).models
    assert (base.overall, base.overall_lacks) == (approx((5 + 5 + 13 / 3) / 3), ())
    assert (qat.overall, qat.overall_lacks) == (4.5, ("output",))


def test_not_applicable_is_told_from_unscored(store):
    rubrics = build_report(store, [sweep(store)]).models[1].rubrics
    assert (rubrics["parallel"].mean, rubrics["parallel"].left_out) == (None, 0)
    assert (rubrics["output"].mean, rubrics["output"].left_out) == (None, 3)


def test_a_model_that_never_played_has_no_figure(store):
    setup = Setup(targets=[Target(label="m", info=info_from_name("m"))], rubrics=load_rubrics())
    report = build_report(store, [create_run(store, setup, [played("m", "s")[0].scenario])])
    (model,) = report.models
    assert (model.overall, model.pass_rate.mean, model.pass_rate.left_out) == (None, None, 1)
    assert "1 of 1 conversation is unscored. To try again: " in render_summary(report)
    assert "m: 1 of 1 conversation unscored (not played)." in render(store)
    assert "unscored" in render(store, [], "html")


def test_a_variant_is_a_paired_drop_and_leaves_the_headline_alone(store):
    plays = [played("m", "easy"), played("m", "hard", False)]
    run = stored(store, [*plays, played("m", "easy", False, variant="masked")])
    (model,) = build_report(store, [run]).models
    drop = model.variants[0].pass_rate
    assert (model.pass_rate.mean, model.pass_rate.n) == (0.5, 2)
    assert (drop.plain, drop.varied, drop.drop, drop.n) == (1, 0, 1, 1)


def test_trials_give_pass_hat_k(store):
    run = stored(store, [played("m", "s", trial != 3, trial=trial) for trial in (1, 2, 3)])
    report = build_report(store, [run])
    assert {k: e.mean for k, e in report.models[0].pass_hat_k.items()} == approx({2: 1 / 3, 3: 0})
    assert "in all 3 trials of only 0% of scenarios" in render_summary(report)
    assert "pass^3" in render(store, full=True)


def test_a_repeated_model_says_which_run(store):
    first = stored(store, [played("m", "s"), played("other", "s")])
    second = judged(store, [played("m", "s", False)])
    report = build_report(store, [first, second, first])
    assert [(model.name, model.pass_rate.mean) for model in report.models] == [
        ("m (run 1)", 1),
        ("m (run 2)", 0),
        ("other", 1),
    ]
    assert report.warnings == ("The runs differ in judge, so their scores are not comparable.",)


def test_each_build_meets_the_most_precise_one_of_its_family_and_size(store):
    names = ["b:1b-q4_0", "a:12b", "a:12b-qat", "a:4b-qat", "a:4b-q4_0", "a:4b-fp16", "a:4b-q8_0"]
    report = build_report(store, [stored(store, [played(n, "s") for n in [*names, "a:270m"]])])
    assert [model.name for model in report.models] == [
        *("a:270m", "a:4b-fp16", "a:4b-q8_0", "a:4b-q4_0", "a:4b-qat"),
        *("a:12b", "a:12b-qat", "b:1b-q4_0"),
    ]
    assert {entry.model: entry.base for entry in report.base_comparisons} == {
        "a:4b-q8_0": "a:4b-fp16",
        "a:4b-q4_0": "a:4b-fp16",
        "a:4b-qat": "a:4b-fp16",
        "a:12b-qat": "a:12b",
    }


def test_without_a_judge_the_report_says_so_and_gives_the_findings(store):
    text = render(store, [stored(store, [played("m", "s", False)])], "md", full=True)
    assert "No judge: scored by the rules." in text
    assert "city is Bergen, not Oslo" in text
    for empty in ("The judge", "Variants", "Benchmarks", "Each build", "Passed the rules, by tag"):
        assert f"## {empty}" not in text


def test_a_finding_that_recurs_is_given_once_with_its_messages(store):
    transcript, assessment = played("m", "s", False)
    (wrong,) = assessment.findings
    again = assessment.replace(findings=(wrong, wrong, wrong.replace(message=3)))
    text = render(store, [stored(store, [(transcript, again)])], full=True).partition("Lowest")[2]
    assert text.count("city is Bergen") == text.count("Rules, messages 1, 3: city is Bergen") == 1


def test_replies_cut_off_by_the_limit_are_told_in_a_report_and_in_a_comparison(store):
    transcript, assessment = played("wordy", "s", False)
    *start, last = transcript.messages
    cut = transcript.replace(messages=(*start, last.replace(truncated=True)))
    run = stored(store, [played("brief", "s"), (cut, assessment)])
    assert "wordy: 1 of 2 replies reached the token limit" in render(store)
    assert "Replies cut off: 1." in render_summary(build_report(store))
    warning = "The sides differ in replies cut off at the token limit: 0 for A, 1 for B."
    assert (
        warning
        in compare(stored_side(store, run, "brief"), stored_side(store, run, "wordy")).warnings
    )


def test_json_holds_nothing_that_a_terminal_would_act_on(store):
    text = render(store, [stored(store, [played("m\x9b\u202eé", "s")])], "json")
    assert json.loads(text)["models"][0]["model"] == "m\x9b\u202eé"
    assert set(text) & set("\x9b\u202eé") == {"é"}


def test_a_panel_is_measured_against_itself_the_rules_and_overrides(store):
    def decide(judge, result, _):
        return (5 if result.passed else 1) - (judge == "strict")

    run = judged(store, [played("m", "a"), played("m", "b", False)], ["kind", "strict"], decide)
    override_score(store, 1, "output", 5)
    found = build_report(store, [run]).runs[0].judging
    assert (found.panel["output"].n, found.panel["output"].mean_gap) == (2, 1)
    assert found.against_rules["extraction"].bias == -0.5
    assert {judge: a.mean_gap for judge, a in found.against_overrides.items()} == {
        "kind": 0,
        "strict": 1,
    }


def test_the_widest_disputes_are_listed_with_their_total(store):
    def decide(_, result, rubric):
        return 5 if rubric != "selection" else 0 if result.scenario == "29" else 3

    run = judged(store, [played("m", str(number)) for number in range(30)], decide=decide)
    found = build_report(store, [run]).runs[0].judging
    assert (found.disputed, len(found.disputes), found.disputes[0].place.scenario) == (30, 20, "29")


def test_a_change_of_judge_is_not_taken_for_a_change_in_the_model(store):
    plays = [played("m", str(number)) for number in range(12)]
    target = Target(
        label="m", info=info_from_name("m"), protocol="prompted", sampling=Sampling(temperature=1)
    )
    a, b = stored(store, plays), judged(store, plays, ["harsh"], lambda *_: 0, targets=[target])
    found = compare(stored_side(store, a, "m"), stored_side(store, b, "m"))
    assert (found.verdict, found.overall.difference) == ("inconclusive", 0)
    assert found.warnings == (
        "The sides differ in judge: none for A, harsh (by verdict) for B. "
        "The rules' scores are compared instead.",
    )
    assert [(change.what, change.detail) for change in found.changes] == [
        ("protocol", "native for A, prompted for B"),
        ("temperature", "0.0 for A, 1.0 for B"),
    ]


def test_comparing_an_absent_model_names_those_that_ran(store):
    run = stored(store, [played("m", "s")])
    with pytest.raises(InputError, match=r"run 1 has no model called 'x'\. Use one of: m"):
        compare(stored_side(store, run, "m"), stored_side(store, run, "x"))


def test_imported_logs_are_reported_and_compared(store):
    logs = list(read_logs([shared_data("logs/gemma3")]))
    run = store_run(store, logs, kind="import")
    report = build_report(store, [run])
    assert len(report.models) == 8
    assert all(model.well_formed.n and not model.pass_rate.applies for model in report.models)
    assert "did not all take the same scenarios" in report.warnings[1]
    assert "are open until read" in report.warnings[0]
    assert [entry.comparison.verdict for entry in report.base_comparisons] == ["inconclusive"] * 4


def test_benchmark_metrics_name_their_mode(store):
    scenarios = load_benchmark("mtu", shared_data("benchmarks/mtu")).scenarios
    single = [s for s in scenarios if s.id in ("S-S_1", "S-S_2", "S-S_3")]
    report = build_report(store, [store_run(store, map(reference_transcript, single))])
    found = {(m.benchmark, m.mode, m.slice, m.name): m.value for m in report.models[0].metrics}
    assert found["mtu", "paper", "S-S", "PS"] == found["mtu", "corrected", "S-S", "PS"] == 1
    assert "reference: mtu TS is 100.0% on S-S " in render_summary(report)
    assert "paper mode" in render(store, full=True)
