from difflib import SequenceMatcher
from functools import cache
from random import Random

import pytest

from tests.support.judges import fixed_judge, labelled_judge, random_judge
from tests.support.server import MockServer, Raw
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.auditor import Auditor, rubrics_digest
from tooljudge.judge.audit.cases import audit_cases
from tooljudge.judge.audit.result import Audit
from tooljudge.judge.audit.tally import case_result, tally
from tooljudge.judge.audit.trust import Trust, trust_in
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS
from tooljudge.judge.verdict import Verdict
from tooljudge.report import render_audit
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.base import EndpointError
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings

RUBRICS = load_rubrics()


@cache
def cases(limit):
    return audit_cases(load_suite("core").scenarios, RUBRICS, limit)


async def audited(handler, limit=20):
    with MockServer(handler) as server:
        async with Connections() as connections:
            model = connections.endpoint("judge", [EndpointSettings(url=server.url, attempts=1)])
            auditor = Auditor(model, RUBRICS)
            for numbered in enumerate(cases(limit)):
                await auditor.judge_case(*numbered)
            return auditor.result("oracle")


def tallied(score_of, limit):
    """`score_of(case, rubric)` stands for a judge, where a server for each would be slow."""
    results = [
        case_result(
            case, [Verdict(rubric=name, score=score_of(case, name)) for name in case.rubrics]
        )
        for case in cases(limit)
    ]
    return tally("judge", results, "")


def right(case, rubric):
    return 1 if rubric in case.should_fall else 5


def sort_of(case):
    if case.faulty:
        return "subtle" if case.kind in SUBTLE_FAULTS else "planted"
    return "paraphrased" if case.kind in PARAPHRASES else "edited"


def erring(limit, score, **errors):
    """Right, but for giving `score` to the first few cases of each sort."""
    wrong = [
        case
        for sort, count in errors.items()
        for case in [case for case in cases(limit) if sort_of(case) == sort][:count]
    ]
    ids = set(map(id, wrong))
    return tallied(lambda case, rubric: score if id(case) in ids else right(case, rubric), limit)


@pytest.mark.parametrize(("limit", "kinds"), [(20, (10, 10)), (100, (18, 13))])
async def test_a_judge_that_knows_the_labels_passes(limit, kinds):
    audit = await audited(labelled_judge(cases(limit)), limit)
    assert (audit.trusted, audit.recall, audit.false_alarm_rate) == (True, 1, 0)
    assert (audit.judge, audit.cases, audit.unscored) == ("oracle", limit, 0)
    assert (len(audit.by_fault), len(audit.by_edit), len(audit.by_rubric)) == (*kinds, 8)
    assert audit.usage.prompt_tokens > audit.usage.completion_tokens > 0
    assert Audit.model_validate_json(audit.to_json()) == audit


@pytest.mark.parametrize(("score", "rate"), [(5, 0), (4, 0), (3, 1), (0, 1)])
async def test_a_constant_judge_fails_with_a_constant_answer_s_accuracy(score, rate):
    audit = await audited(fixed_judge(score))
    assert (audit.status, audit.recall, audit.false_alarm_rate) == ("failed", rate, rate)
    assert audit.accuracy.value == audit.constant == 0.5
    assert all(row.accuracy.value <= row.constant for row in audit.by_rubric)


async def test_a_random_judge_fails():
    assert (await audited(random_judge(0))).status == "failed"


@pytest.mark.parametrize("limit", [4, 20, 40])
@pytest.mark.parametrize("blame", [0.15, 0.5, 0.85])
def test_no_seed_lets_a_guessing_judge_pass(limit, blame):
    for seed in range(100):
        chance = Random(seed)
        whole = {id(case): 1 if chance.random() < blame else 5 for case in cases(limit)}
        assert not tallied(lambda case, _, whole=whole: whole[id(case)], limit).trusted
        assert not tallied(lambda *_, c=chance: 1 if c.random() < blame else 5, limit).trusted


async def test_unreadable_verdicts_are_neither_catches_nor_praise():
    audit = await audited(lambda body: "Looks fine to me.")
    assert (audit.status, audit.unscored, audit.recall) == ("failed", 20, 0)
    assert (audit.false_alarm_rate, audit.accuracy.count) == (None, 0)
    assert "no valid verdict on 20 of 20" in audit.verdict
    assert "| False alarms | unscored |" in " ".join(render_audit(audit).split())


async def test_an_outage_is_an_error_and_no_verdict_on_the_judge():
    with pytest.raises(EndpointError):
        await audited(lambda body: Raw({"error": "overloaded"}, 503))


@pytest.mark.parametrize(
    ("limit", "score", "errors", "status"),
    [
        (100, 5, {"planted": 6, "subtle": 4}, "passed"),
        (100, 5, {"planted": 11}, "failed"),
        (100, 5, {"subtle": 5}, "failed"),
        (100, 1, {"edited": 1, "paraphrased": 4}, "passed"),
        (100, 1, {"edited": 6}, "failed"),
        (100, 1, {"paraphrased": 5}, "failed"),
        (100, None, {"paraphrased": 10}, "passed"),
        (100, None, {"paraphrased": 11}, "failed"),
        (20, 5, {"planted": 1}, "passed"),
        (20, 5, {"planted": 2}, "too_few_cases"),
        (20, 5, {"subtle": 1}, "too_few_cases"),
        (18, 5, {}, "too_few_cases"),
        (1, 5, {}, "too_few_cases"),
        (8, 5, {"planted": 1}, "too_few_cases"),
        (8, 5, {"planted": 2, "subtle": 2}, "failed"),
    ],
)
def test_the_thresholds(limit, score, errors, status):
    audit = erring(limit, score, **errors)
    assert (audit.status, audit.trusted) == (status, status == "passed")
    assert ("too few cases" in audit.verdict) == (status == "too_few_cases")


def test_blame_on_another_rubric_is_no_catch():
    audit = tallied(lambda case, rubric: 6 - right(case, rubric) if case.faulty else 5, 20)
    assert audit.recall == 0


def test_a_pass_names_the_judge_s_blind_spot():
    audit = tallied(lambda case, name: 5 if case.kind == "guess" else right(case, name), 100)
    assert audit.verdict == (
        "This judge passed its audit: it marked down 0 of 50 clean transcripts "
        "and caught 48 of 50 planted faults, but no fault of these kinds: guess."
    )


@pytest.mark.parametrize("likeness", [tenths / 10 for tenths in range(1, 11)])
def test_comparing_the_reply_with_the_reference_fails_even_with_the_rules_help(likeness):
    def score_of(case, rubric):
        reference = case.transcript.scenario.turns[-1].expect.answer or ""
        alike = SequenceMatcher(None, reference, case.transcript.messages[-1].text).ratio()
        return 1 if rubric == "output" and alike < likeness else by_the_rules(case, rubric)

    assert tallied(score_of, 100).status == "failed"


def by_the_rules(case, rubric):
    return case.rule_scores.get(rubric, 5)


def test_a_judge_that_only_repeats_the_rules_fails_and_has_no_catch_of_its_own():
    audit = tallied(by_the_rules, 100)
    assert (audit.status, audit.own_recall.count) == ("failed", 0)
    assert audit.rules_recall.value == audit.recall
    assert audit.rules_recall.count + audit.own_recall.n == audit.faulty
    assert "output" in trust_in(audit).failed_rubrics


def test_the_default_audit_can_show_trust_in_every_rubric():
    audit = tallied(right, 100)
    assert [row.status for row in audit.by_rubric] == ["passed"] * 8
    assert trust_in(audit) == Trust(status="passed")


def test_a_judge_can_pass_and_still_fail_on_one_rubric():
    audit = tallied(lambda case, name: 5 if name == "parallel" else right(case, name), 100)
    assert trust_in(audit) == Trust(status="passed", failed_rubrics=("parallel",))
    assert audit.verdict.endswith("one_by_one. Do not trust it on: parallel.")
    assert "| parallel | failed | 0% (0–49; n=4)" in " ".join(render_audit(audit).split())


def test_charging_each_fault_to_one_rubric_fails_no_other():
    audit = tallied(lambda case, name: 1 if case.should_fall[:1] == (name,) else 5, 100)
    assert trust_in(audit) == Trust(status="passed")


def test_a_pass_of_the_first_edition_is_no_pass_of_this_one():
    audit = tallied(right, 20).replace(edition=1)
    assert (audit.trusted, trust_in(audit).status) == (True, "outdated")
    assert "has passed only an easier audit" in render_audit(audit)
    assert "passed its audit" not in render_audit(audit)


def test_the_digest_follows_the_audited_rubrics_alone():
    first, *rest = RUBRICS
    assert rubrics_digest([*rest, first, first.replace(id="tone")]) == rubrics_digest(RUBRICS)
    assert rubrics_digest([first.replace(definition="?"), *rest]) != rubrics_digest(RUBRICS)


def test_markdown_gives_intervals_and_ends_in_the_verdict():
    audit = tallied(right, 20).replace(judge="q4_0 <b>|\x1b[2J")
    lines = [" ".join(line.split()) for line in render_audit(audit).splitlines()]
    assert lines[0] == r"# Audit of q4_0 &lt;b&gt;\|\\x1b\[2J"
    assert "| Faults caught | 100% (72–100) | at least 80% | 0% | 100% |" in lines
    assert lines[-1] == audit.verdict


def test_one_miss_is_never_rounded_away():
    audit = tallied(right, 20).replace(recall=0.998)
    assert "99.8% (" in render_audit(audit)
