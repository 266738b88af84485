import pytest

from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.cases import audit_cases, calibration_cases
from tooljudge.judge.audit.planting.plays import as_transcript
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS, rewordings
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess

RUBRICS = load_rubrics()


@pytest.mark.parametrize("part", ["calibration", "reported"])
def test_each_part_has_every_kind_and_no_other(part):
    assert {each.kind for each in rewordings()[part]} == {*SUBTLE_FAULTS, *PARAPHRASES}


def test_no_reported_case_shares_a_scenario_with_a_calibration_case():
    reported = audit_cases(load_suite("core").scenarios, RUBRICS, 400)
    calibration = calibration_cases(RUBRICS)
    assert (len(calibration), sum(case.faulty for case in calibration)) == (40, 20)
    assert {case.transcript.scenario.id for case in reported}.isdisjoint(
        case.transcript.scenario.id for case in calibration
    )


def test_every_reply_replaces_a_sound_one_and_no_paraphrase_is_a_proven_fault():
    for each in (each for part in rewordings().values() for each in part):
        assert not assess(as_transcript(each.play, each.play.messages, "native")).findings
        assert each.play.expect.answer == each.play.messages[-1].text != each.reply
        findings = assess(as_transcript(each.play, each.planted.messages, "native")).findings
        assert each.kind in SUBTLE_FAULTS or not any(finding.proven for finding in findings)


def test_a_user_s_suite_is_audited_with_the_cases_about_wording_too():
    kinds = {case.kind for case in audit_cases(load_suite("shop").scenarios, RUBRICS)}
    assert kinds > {*SUBTLE_FAULTS, *PARAPHRASES}
