import pytest

from tooljudge.judge.answers.evidence import find_quote
from tooljudge.judge.answers.verdicts import reply_model
from tooljudge.judge.verdict import CheckAnswer
from tooljudge.rubrics.definitions.loader import load_rubrics

SELECTION = load_rubrics()[1]
BODIES = [
    "> Show the orders of Zoë.\n> She is in São Paulo. 请查订单",
    'CALL #c1 find({"user_id": "u-17", "note": "say \\"hi\\"\\nnow", "path": "C:\\\\new"})',
    "> Okay",
]
ALL_YES = dict.fromkeys(SELECTION.checks, "yes")


def read_verdict(rubric, answer, bodies):
    reply = reply_model([rubric]).model_validate({rubric.id: answer}, context={"bodies": bodies})
    return reply.verdicts[0]


def praise(**changes):
    return {"checks": ALL_YES, "evidence": [], "reason": "Fine.", "score": 5, **changes}


def blame(quote, message=1, **changes):
    evidence = [{"check": "restraint", "message": message, "quote": quote}]
    checks = {**ALL_YES, "restraint": "no"}
    return praise(**{"checks": checks, "evidence": evidence, "score": 2, **changes})


@pytest.mark.parametrize(
    ("quote", "message", "found"),
    [
        ("orders  of\nZoë", 0, "orders of Zoë"),
        ("Zo\\u00eb. She is", 0, "Zoë.\nShe is"),
        ("> Show the orders", 0, "Show the orders"),
        ("请查订单", 0, "请查订单"),
        ('{"user_id":"u-17"', 1, '{"user_id": "u-17'),
        ('\\"user_id\\": \\"u-17\\"', 1, 'user_id": "u-17'),
        ('note: say "hi"\nnow', 1, 'note": "say \\"hi\\"\\nnow'),
        ('"path": "C:\\new"', 1, 'path": "C:\\\\new'),
        ("u-17", 1, "u-17"),
        ("find", 1, "find"),
        ("Okay", 2, "Okay"),
    ],
)
def test_a_copy_is_found_in_the_message_s_own_spelling(quote, message, found):
    verdict = read_verdict(SELECTION, blame(quote, message), BODIES)
    assert verdict.checks[-1] == CheckAnswer(
        check="restraint", passed=False, message=message, quote=found
    )


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (blame("List the orders of Zoë", 0), "not in message 0"),
        (blame('"user_id": "u-18"'), "not in message 1"),
        (blame("Show the orders", 1), "not in message 1"),
        (blame(""), "not in message 1"),
        (blame(' "" '), "not in message 1"),
        (blame(None), "not in message 1"),
        (blame("the", 0), "too short"),
        (blame("CALL"), "too short"),
        (blame("({"), "too short"),
        (blame("c1"), "too short"),
        (blame("Okay", 3), "from 0 to 2"),
        (blame("Okay", -1), "from 0 to 2"),
        (blame("u-17", evidence=[]), "without evidence"),
        (blame("u-17", evidence="u-17"), "without evidence"),
        (blame("u-17", score=5), "the score is 5, but"),
        (praise(score=4), "which means 5"),
        (praise(checks={}), "must be"),
        (praise(checks={**ALL_YES, "restraint": "maybe"}), "restraint must be"),
        (praise(reason=None), "reason is missing"),
        (5, "no verdict"),
        *(
            (praise(score=score), "whole number from 0 to 5")
            for score in (6, -1, 4.5, True, None, "5/10", "4 or 5", [5])
        ),
    ],
)
def test_an_invalid_verdict_is_refused_and_never_repaired(answer, problem):
    with pytest.raises(ValueError, match=problem):
        read_verdict(SELECTION, answer, BODIES)


@pytest.mark.parametrize("score", [5, 5.0, "5", "5/5"])
def test_an_unambiguous_score_is_read(score):
    assert read_verdict(SELECTION, praise(score=score), BODIES).score == 5


def test_evidence_for_a_check_that_passed_is_dropped():
    verdict = read_verdict(SELECTION, blame("not there", checks=ALL_YES, score=5), BODIES)
    assert [(check.passed, check.quote) for check in verdict.checks] == [(True, "")] * 3


@pytest.mark.parametrize(
    ("reply", "quote"),
    [
        ("All done!", "All done"),
        ("**All done!** 🎉", "All done!"),
        ("All done! Anything else?", "All done!"),
        ("I looked. Sent.", "Sent"),
        ("好的。再见。", "好的"),
    ],
)
def test_a_whole_short_reply_or_sentence_is_evidence(reply, quote):
    assert read_verdict(SELECTION, blame(quote, 0), [f"> {reply}"]).checks[-1].quote == quote


def test_passages_cannot_be_stitched_together():
    assert find_quote("Show the São Paulo", BODIES[0]) is None
