from collections import Counter
from dataclasses import astuple
from functools import cache
from random import Random

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Expect, Scenario, Turn
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.judge.audit.cases import audit_cases
from tooljudge.judge.audit.planting.faults import FAULTS
from tooljudge.judge.audit.planting.plays import EDITS, as_transcript, plays_of
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess

RUBRICS = load_rubrics()


@cache
def core():
    return load_suite("core").scenarios


@cache
def sample():
    return audit_cases(core(), RUBRICS, 300)


def planted_in_shop(kind):
    """Straight from the planter, without the sampler's own check against the rules."""
    plays = [play for scenario in load_suite("shop").scenarios for play in plays_of(scenario)]
    found = [(play, kind.plant(play, Random(0))) for play in plays]
    assert any(planted for _, planted in found)
    return [
        as_transcript(play, planted.messages, protocol)
        for play, planted in found
        for protocol in ("native", "prompted")
        if planted
    ]


@pytest.mark.parametrize("kind", [kind for kind in FAULTS if kind.ruled_by], ids=lambda k: k.name)
def test_the_rules_find_a_planted_fault(kind):
    for transcript in planted_in_shop(kind):
        found = {finding.check for finding in assess(transcript).findings}
        assert found & {check.name for check in kind.ruled_by}, transcript.scenario.id


@pytest.mark.parametrize("kind", EDITS, ids=lambda kind: kind.name)
def test_a_harmless_edit_keeps_full_marks(kind):
    for transcript in planted_in_shop(kind):
        assessment = assess(transcript)
        assert (assessment.passed, assessment.findings) == (True, ())
        assert set(assessment.scores.values()) == {5}


def test_every_case_could_have_happened():
    for case in sample():
        transcript, names = case.transcript, {}
        for message in transcript.messages:
            names.update((call.id, call.name) for call in message.calls)
            for result in message.results:
                assert names[result.call_id] == result.name
                if not result.pending:
                    del names[result.call_id]
        assert not names or transcript.scenario.turns[-1].single_reply
        assert transcript.messages[-1].role == "assistant"


def test_written_calls_read_back_as_they_are_recorded():
    for case in sample():
        transcript = case.transcript
        for _, reply in transcript.replies():
            if reply.calls and reply.content:
                tools = transcript.scenario.tools
                read = read_reply({"content": reply.content}, tools, transcript.protocol)
                meant = [call.replace(id="") for call in reply.calls]
                assert [call.replace(id="") for call in read.calls] == meant
                assert read.well_formed == reply.well_formed


def test_nothing_but_the_transcript_gives_the_label_away():
    assert all(case.rubrics == applicable_rubrics(case.transcript) for case in sample())
    assert len({(case.faulty, case.transcript.protocol) for case in sample()}) == 4
    assert len({case.faulty for case in sample()[::2]}) == 2


def test_every_rubric_is_put_to_the_test():
    falling = {rubric for case in sample() for rubric in case.should_fall}
    assert falling == {rubric.id for rubric in RUBRICS}


@pytest.mark.parametrize("limit", [1, 7, 20, 41, None])
def test_any_limit_is_balanced(limit):
    cases = audit_cases(core(), RUBRICS, limit)
    assert len(cases) == (limit or 100)
    assert sum(case.faulty for case in cases) == (len(cases) + 1) // 2
    counts = Counter(case.kind for case in cases)
    assert abs(sum(counts[kind] for kind in SUBTLE_FAULTS) - 0.22 * len(cases)) <= 1
    assert abs(sum(counts[kind] for kind in PARAPHRASES) - 0.4 * len(cases)) <= 1
    for kinds in (SUBTLE_FAULTS, PARAPHRASES, [kind.name for kind in EDITS]):
        sizes = [counts[kind] for kind in kinds]
        assert max(sizes) - min(sizes) <= 1


def test_the_seed_decides_the_sample():
    first, same, other = (audit_cases(core(), RUBRICS, 20, seed) for seed in (1, 1, 2))
    assert list(map(astuple, first)) == list(map(astuple, same)) != list(map(astuple, other))
    planted = [case for case in first if case.kind not in SUBTLE_FAULTS | PARAPHRASES]
    assert len({case.transcript.scenario.id for case in planted}) == len(planted) == 8


def test_a_small_suite_gives_fewer_cases_and_repeats_none():
    cases = audit_cases(load_suite("smoke").scenarios, RUBRICS, 300)
    assert 100 <= len(cases) < 300
    assert sum(case.faulty for case in cases) * 2 == len(cases)
    assert len({case.transcript.fingerprint() for case in cases}) == len(cases)


def test_scenarios_without_a_reference_answer_are_refused():
    scenario = Scenario(id="bare", turns=(Turn(user="Hi", expect=Expect()),))
    with pytest.raises(InputError, match="no fault can be planted"):
        audit_cases([scenario], RUBRICS)


def test_a_limit_of_zero_is_refused():
    with pytest.raises(InputError, match="cannot have 0 cases"):
        audit_cases([], RUBRICS, 0)
