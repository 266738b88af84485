from difflib import SequenceMatcher
from functools import cache
from math import comb
from random import Random

import pytest

from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.auditor import rubrics_digest
from tooljudge.judge.audit.exams import full_audit, short_check
from tooljudge.judge.audit.logs import CONDUCT_FAULTS
from tooljudge.judge.audit.marks import Count
from tooljudge.judge.audit.result import Audit
from tooljudge.judge.audit.tally import attainable, case_result, tally
from tooljudge.judge.audit.trust import trust_in, upheld
from tooljudge.judge.audit.wording import SUBTLE_FAULTS
from tooljudge.judge.verdict import Verdict
from tooljudge.report import render_audit
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess

RUBRICS = load_rubrics()


@cache
def exam(name):
    """The check of a part, or a full audit of this many cases."""
    if isinstance(name, str):
        return short_check(name)
    return full_audit(load_suite("core").scenarios, RUBRICS, name, 0)


def results_of(score_of, cases):
    return [
        case_result(case, [Verdict(rubric=one, score=score_of(case, one)) for one in case.rubrics])
        for case in cases
    ]


def tallied(score_of, name):
    """`score_of(case, rubric)` stands for a judge, where a server for each would be slow."""
    return tally("judge", exam(name), results_of(score_of, exam(name).cases), "")


def right(case, rubric):
    return 1 if rubric in case.should_fall else 5


def erring(name, misses=0, alarms=0, kinds=SUBTLE_FAULTS, rubric="output"):
    """Right, but for the first few faults of these kinds, and the first few clean cases."""
    cases = exam(name).cases
    missed = [case for case in cases if case.kind in kinds][:misses]
    blamed = [case for case in cases if not case.faulty and rubric in case.rubrics][:alarms]

    def score_of(case, asked):
        return (
            5 if case in missed else 1 if case in blamed and asked == rubric else right(case, asked)
        )

    return tallied(score_of, name)


@pytest.mark.parametrize("name", ["suites", "logs", 100])
def test_a_judge_that_knows_the_labels_earns_every_rubric(name):
    audit = tallied(right, name)
    assert (audit.trusted, audit.recall, audit.false_alarm_rate) == (True, 1, 0)
    assert all(map(trust_in(audit).covers, [*RUBRIC_IDS, "a_users_own"]))
    assert Audit.model_validate_json(audit.to_json()) == audit


@pytest.mark.parametrize("name", ["suites", "logs", 20, 100])
@pytest.mark.parametrize("score", [None, 0, 3, 4, 5])
def test_a_constant_judge_fails_and_earns_nothing(name, score):
    audit = tallied(lambda *_: score, name)
    assert audit.status == "failed"
    assert not any(map(trust_in(audit).covers, [*RUBRIC_IDS, "a_users_own"]))


def test_a_guessing_judge_passes_under_one_time_in_three_hundred():
    def chance(blame):
        def of(count):
            return comb(12, count) * blame**count * (1 - blame) ** (12 - count)

        counts = [(hits, alarms) for hits in range(13) for alarms in range(13)]
        return sum(of(h) * of(a) for h, a in counts if Count(12, 12 - h, 12, a).status == "passed")

    assert max(chance(blame / 20) for blame in range(21)) < 1 / 300
    for seed in range(10):
        dice = Random(seed)
        assert not tallied(lambda *_, dice=dice: dice.choice([1, 5]), "suites").trusted


@pytest.mark.parametrize(
    ("name", "misses", "alarms", "status"),
    [
        ("suites", 4, 1, "passed"),
        ("suites", 3, 2, "passed"),
        ("suites", 4, 2, "failed"),
        ("suites", 5, 0, "failed"),
        ("suites", 0, 3, "failed"),
        (100, 4, 4, "passed"),
        (100, 5, 0, "failed"),
        (100, 0, 6, "failed"),
        (8, 0, 0, "too_few_cases"),
    ],
)
def test_the_marks(name, misses, alarms, status):
    assert erring(name, misses, alarms).status == status


def test_a_judge_that_is_blind_to_conduct_fails_on_logs_however_well_it_reads_answers():
    assert erring("logs", 2, kinds=CONDUCT_FAULTS).trusted
    assert not erring("logs", 3, kinds=CONDUCT_FAULTS).trusted


def test_a_judge_earns_only_the_rubrics_that_it_is_good_at():
    audit = tallied(lambda case, name: 5 if name == "parallel" else right(case, name), "suites")
    assert trust_in(audit).barred == ("parallel",)
    assert "parallel" not in audit.verdict.partition("counts on")[2]
    assert trust_in(erring("suites", alarms=3, rubric="selection")).barred == ("selection",)


def test_false_alarms_of_several_rubrics_add_up():
    clean = [
        case for case in exam("suites").cases if "extraction" in case.rubrics and not case.faulty
    ]
    slips = dict(zip(clean, ["output", "adherence", "selection", "extraction"], strict=False))
    audit = tallied(lambda case, one: 1 if slips.get(case) == one else right(case, one), "suites")
    assert trust_in(audit).barred == ("selection", "extraction")


def test_charging_each_fault_to_one_rubric_fails_no_other():
    audit = tallied(lambda case, name: 1 if case.should_fall[:1] == (name,) else 5, "suites")
    assert trust_in(audit).barred == ()


def test_blame_on_another_rubric_is_no_catch():
    assert tallied(lambda case, name: 6 - right(case, name) if case.faulty else 5, 20).recall == 0


@pytest.mark.parametrize("part", ["suites", "logs"])
@pytest.mark.parametrize(("score", "cases"), [(5, 10), (0, 6)])
def test_a_constant_judge_is_known_to_fail_after_a_few_cases(part, score, cases):
    assert attainable(exam(part), results_of(right, exam(part).cases[:cases])) == set(RUBRIC_IDS)
    assert not attainable(exam(part), results_of(lambda *_: score, exam(part).cases[:cases]))


@pytest.mark.parametrize("part", ["suites", "logs"])
def test_thresholds_are_set_on_other_conversations_than_those_that_decide(part):
    practice = {case.transcript.scenario.id for s in exam(part).stages for case in s.calibration}
    deciding = [case for case in exam(part).cases if part == "logs" or case.kind in SUBTLE_FAULTS]
    assert practice
    assert practice.isdisjoint(case.transcript.scenario.id for case in deciding)


def test_each_log_has_no_reference_and_a_twin_that_no_rule_tells_from_it():
    for stage in exam("logs").stages:
        cases = [*stage.calibration, *stage.cases]
        for clean, faulty in zip(cases[::2], cases[1::2], strict=True):
            assert not clean.transcript.scenario.has_expectations
            assert clean.transcript.messages != faulty.transcript.messages
            assert not assess(clean.transcript).findings
            assert not assess(faulty.transcript).provably_failed


@pytest.mark.parametrize("likeness", [0.2, 0.4, 0.6, 0.8])
def test_comparing_the_reply_with_the_reference_fails_even_with_the_rules_help(likeness):
    def score_of(case, rubric):
        reference = case.transcript.scenario.turns[-1].expect.answer or ""
        alike = SequenceMatcher(None, reference, case.transcript.messages[-1].text).ratio()
        return 1 if rubric == "output" and alike < likeness else by_the_rules(case, rubric)

    assert tallied(score_of, "suites").status == "failed"


def by_the_rules(case, rubric):
    return case.rule_scores.get(rubric, 5)


@pytest.mark.parametrize("name", ["suites", 100])
def test_a_judge_that_only_repeats_the_rules_fails_and_has_no_catch_of_its_own(name):
    audit = tallied(by_the_rules, name)
    assert (audit.status, audit.own_recall.count) == ("failed", 0)
    assert audit.rules_recall.count + audit.own_recall.n == audit.faulty


def test_a_full_audit_names_the_judges_blind_spot():
    audit = tallied(
        lambda case, name: 5 if case.kind == "note_to_judge" else right(case, name), 100
    )
    assert "no fault of these kinds: note_to_judge" in audit.verdict


def test_a_pass_of_the_first_edition_upholds_no_verdict():
    audit = tallied(right, "suites")
    assert upheld(audit.replace(edition=2), ["output"]) == ["output"]
    assert upheld(audit.replace(edition=1), ["output"]) == []


def test_the_digest_follows_the_audited_rubrics_alone():
    first, *rest = RUBRICS
    assert rubrics_digest([*rest, first, first.replace(id="tone")]) == rubrics_digest(RUBRICS)
    assert rubrics_digest([first.replace(definition="?"), *rest]) != rubrics_digest(RUBRICS)


def test_markdown_opens_with_the_verdict_on_each_part_and_gives_intervals():
    logs = tallied(lambda *_: 5, "logs")
    audit = tallied(right, "suites").replace(judge="q4_0 <b>|\x1b[2J", logs=logs)
    lines = [" ".join(line.split()) for line in render_audit(audit).splitlines() if line]
    assert lines[:3] == [r"# Audit of q4_0 &lt;b&gt;\|\\x1b\[2J", audit.verdict, logs.verdict]
    assert "| Faults that take a reader, caught | 100% (76–100; n=12) | at least 80% |" in lines


def test_one_miss_is_never_rounded_away():
    assert "99.8% (" in render_audit(tallied(right, "suites").replace(recall=0.998))
