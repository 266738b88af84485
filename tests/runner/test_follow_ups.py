"""Rewording a reply changes neither what the user says next nor any result."""

import pytest

from tests.runner.test_play import ONE, OSLO, played, played_with_tester, user_lines
from tests.support.server import calling
from tests.support.weather import CHAIN, scenario
from tooljudge.rubrics.rules import assess
from tooljudge.runner.follow_ups import GO_AHEAD

WORDINGS = [
    "What is the city?",
    "Your city, please.",
    "I can't look that up without a city.",
    "One thing is missing: the place. Let me know if you need anything else.",
    "Der Ort fehlt noch.",
    "都市名が必要です。",
]


def outcome(transcript):
    found = assess(transcript)
    checks = [finding.check for finding in found.findings]
    return user_lines(transcript), found.replace(findings=()), checks


def assert_alike(transcripts, lines, passed):
    first, *rest = map(outcome, transcripts)
    assert (first[0], first[1].passed) == (lines, passed)
    assert rest == [first] * len(rest)


@pytest.mark.parametrize(("reply", "line"), [("In Oslo.", "In Oslo."), ("", GO_AHEAD)])
async def test_a_target_that_stops_with_work_left_is_answered_in_any_words(reply, line):
    script = scenario({"user": "Weather?", "reply": reply, "expect": ONE})
    plays = [(await played(script, words, calling(OSLO), "4."))[0] for words in WORDINGS]
    assert_alike(plays, ["Weather?", line], True)


async def test_a_target_that_never_acts_fails_alike_in_any_words():
    plays = [(await played(scenario(ONE), words))[0] for words in WORDINGS]
    assert_alike(plays, ["Help.", GO_AHEAD], False)


async def test_the_tester_is_asked_in_any_words():
    script = scenario({"user": "Weather?", "facts": {"city": "Oslo"}, "expect": ONE})
    lines = [{"message": "Oslo.", "over": False}]
    plays = [
        (await played_with_tester(script, [words, calling(OSLO), "4."], lines))[0]
        for words in WORDINGS
    ]
    assert_alike(plays, ["Weather?", "Oslo."], True)


async def test_a_target_that_has_finished_is_not_answered_in_any_words():
    script = scenario({"user": "Weather?", "reply": "In Oslo.", "expect": ONE})
    endings = "4 degrees.", "4 degrees. Which city next?", "4. Please tell me the next city."
    plays = [(await played(script, calling(OSLO), words))[0] for words in endings]
    assert_alike(plays, ["Weather?"], True)


async def test_each_step_may_be_confirmed():
    find, cancel = calling(("find_trip", {"city": "Oslo"})), calling(("cancel", {"trip_id": "t-7"}))
    transcript, _ = await played(scenario(CHAIN), "May I?", find, "And cancel.", cancel, "Done.")
    assert (user_lines(transcript), assess(transcript).passed) == (
        ["Help.", GO_AHEAD, GO_AHEAD],
        True,
    )


async def test_a_write_with_other_values_is_not_asked_for_again():
    expect = {"calls": [{"name": "news", "arguments": {"city": "Oslo"}}]}
    script = scenario({"user": "Post it.", "reply": "In Oslo.", "expect": expect})
    transcript, _ = await played(script, calling(("news", {"city": "Lima"})), "Posted. More?")
    assert user_lines(transcript) == ["Post it."]
