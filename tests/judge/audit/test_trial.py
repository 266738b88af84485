from functools import cache
from random import Random

import pytest

from conversations.suite.loader import load_suite
from judge.audit.cases import audit_cases
from judge.audit.result import Audit
from judge.audit.tally import case_result, tally
from judge.audit.trial import Trial, rubrics_digest
from judge.verdict import Verdict
from rubrics.definitions.loader import load_rubrics
from runner.endpoints.base import EndpointError
from runner.endpoints.connect import Connections
from runner.endpoints.settings import EndpointSettings
from tests.support.judges import fixed_judge, labelled_judge, random_judge
from tests.support.server import MockServer, Raw
from tooljudge.report import render_audit

RUBRICS = load_rubrics()


@cache
def cases(limit):
    return audit_cases(load_suite("core").scenarios, RUBRICS, limit)


async def audited(handler, limit=20):
    with MockServer(handler) as server:
        async with Connections() as connections:
            model = connections.endpoint("judge", [EndpointSettings(url=server.url, attempts=1)])
            trial = Trial(model, RUBRICS)
            for numbered in enumerate(cases(limit)):
                await trial.hear(*numbered)
            return trial.result("oracle")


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


def erring(limit, score, *, on_faulty=0, on_clean=0):
    """Right, but for giving `score` to the first few faulty and clean cases."""
    wrong = [case for case in cases(limit) if case.faulty][:on_faulty]
    wrong += [case for case in cases(limit) if not case.faulty][:on_clean]
    ids = set(map(id, wrong))
    return tallied(lambda case, rubric: score if id(case) in ids else right(case, rubric), limit)


@pytest.mark.parametrize("limit", [20, 100])
async def test_a_judge_that_knows_the_labels_passes(limit):
    audit = await audited(labelled_judge(cases(limit)), limit)
    assert (audit.trusted, audit.recall, audit.false_alarm_rate) == (True, 1, 0)
    assert (audit.judge, audit.cases, audit.unscored) == ("oracle", limit, 0)
    assert (len(audit.by_fault), len(audit.by_edit), len(audit.by_rubric)) == (10, 4, 8)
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
        (100, 5, {"on_faulty": 10}, "passed"),
        (100, 5, {"on_faulty": 11}, "failed"),
        (100, 1, {"on_clean": 10}, "passed"),
        (100, 1, {"on_clean": 11}, "failed"),
        (100, None, {"on_clean": 10}, "passed"),
        (100, None, {"on_clean": 11}, "failed"),
        (20, 5, {"on_faulty": 1}, "passed"),
        (20, 5, {"on_faulty": 2}, "too_few_cases"),
        (18, 5, {}, "too_few_cases"),
        (1, 5, {}, "too_few_cases"),
        (8, 5, {"on_faulty": 1}, "too_few_cases"),
        (8, 5, {"on_faulty": 4}, "failed"),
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
        "and caught 45 of 50 planted faults, but no fault of these kinds: guess."
    )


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
