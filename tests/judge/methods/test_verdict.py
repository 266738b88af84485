import json
import re

import pytest

from tests.support.judges import fixed_judge, prompt_of, rubrics_asked, schema_of, verdicts
from tests.support.server import MockServer, Raw, completion, tokens_in
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.methods.verdict import estimate_tokens, judge_transcript, verdict_key
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.base import EndpointError
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings

RUBRICS = load_rubrics()
SCENARIO = load_suite("smoke").scenarios[0]
PERFECT = reference_transcript(SCENARIO).replace(model="famous-model")
DOWN = Raw({"error": "overloaded"}, 503)


async def judged(*handlers, transcript=PERFECT, rubrics=RUBRICS, **options):
    """Each handler answers once, and the last from then on."""
    waiting = list(handlers)

    def handle(body):
        handler = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return handler(body) if callable(handler) else handler

    with MockServer(handle) as server:
        async with Connections() as connections:
            model = connections.endpoint("judge", [EndpointSettings(url=server.url, attempts=1)])
            found = await judge_transcript(model, transcript, rubrics, **options)
    return {verdict.rubric: verdict for verdict in found}, server.requests


def spoilt(rubric, **fields):
    def handler(body):
        reply = verdicts(body, lambda rubric: 5)
        return json.dumps({**reply, rubric: {**reply[rubric], **fields}})

    return handler


def scores(found):
    return [verdict.score for verdict in found.values()]


def with_last(**changes):
    *earlier, last = PERFECT.messages
    return PERFECT.replace(messages=(*earlier, last.replace(**changes)))


async def test_one_request_scores_every_rubric_blind_to_the_model():
    found, [request] = await judged(fixed_judge(5, output=1))
    assert scores(found) == [5, 5, 5, 5, 5, 5, 5, 1]
    failed = found["output"].checks[0]
    assert failed.quote == PERFECT.messages[failed.message].text
    assert "famous-model" not in json.dumps(request)


async def test_the_schema_puts_the_score_last_and_the_prompt_names_every_field():
    _, [request] = await judged(fixed_judge())
    fields = list(schema_of(request)["properties"]["output"]["properties"])
    assert fields == ["checks", "evidence", "reason", "score"]
    checks = [check for names in rubrics_asked(request).values() for check in names]
    assert all(name in prompt_of(request) for name in [*fields, *checks])


async def test_no_rubric_takes_no_request():
    assert await judged(fixed_judge(), rubrics=()) == ({}, [])


async def test_only_the_invalid_rubric_is_asked_again_and_told_why():
    found, [_, again] = await judged(spoilt("output", score=9), fixed_judge(2))
    assert scores(found) == [5, 5, 5, 5, 5, 5, 5, 2]
    assert list(rubrics_asked(again)) == ["output"]
    assert "output: the score must be a whole number from 0 to 5" in prompt_of(again)


@pytest.mark.parametrize("attempts", [1, 2, 3])
async def test_what_stays_invalid_is_a_gap_with_its_reply(attempts):
    found, requests = await judged(spoilt("output", score=3), attempts=attempts)
    assert scores(found) == [5, 5, 5, 5, 5, 5, 5, None]
    assert 'every check is "yes"' in found["output"].problem
    assert json.loads(found["output"].raw)["output"]["score"] == 3
    assert len(requests) == attempts


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("I give it 5.", "no JSON object"),
        ('{"score": 5}', "no verdict"),
        (Raw(completion('{"output": {', "length")), "cut off"),
    ],
)
async def test_an_unreadable_reply_is_never_a_score(reply, problem):
    found, requests = await judged(reply)
    assert (scores(found), len(requests)) == ([None] * 8, 3)
    assert problem in found["output"].problem


async def test_a_draft_in_the_reasoning_is_not_the_verdict():
    def musing(body):
        return f"{fixed_judge(5)(body)}</think>Here:\n```json\n{fixed_judge(1)(body)}\n```"

    found, _ = await judged(musing)
    assert scores(found) == [1] * 8


async def test_an_unreachable_judge_raises():
    with pytest.raises(EndpointError):
        await judged(DOWN)
    with pytest.raises(EndpointError):
        await judged("no verdict", DOWN, partial=False)


async def test_no_request_that_gave_an_invalid_verdict_is_sent_again_even_after_an_outage():
    found, answered = {}, []
    for replies in (["No.", DOWN], ["No."], [DOWN], ["No."], [spoilt("output", score=9)], ["No."]):
        owed = [each for each in RUBRICS if each.id not in found or not found[each.id].score]
        found, requests = await judged(*replies, rubrics=owed, earlier=found)
        kept = requests[:-1] if replies[-1] is DOWN else requests
        answered += [json.dumps(request["messages"]) for request in kept]
        found = {each.id: found.get(each.id, Verdict(rubric=each.id, score=5)) for each in RUBRICS}
    assert len(set(answered)) == len(answered) == 13
    assert "output: the score must be a whole number" in prompt_of(requests[0])


async def test_verdicts_from_before_an_outage_stand():
    found, _ = await judged(spoilt("output", score=9), DOWN)
    assert scores(found) == [5, 5, 5, 5, 5, 5, 5, None]
    assert "could not be reached" in found["output"].problem


async def test_reasoning_is_shown_to_two_rubrics_without_the_rest_of_the_transcript():
    thinking = with_last(reasoning="My secret plan.")
    found, [blind, seeing] = await judged(fixed_judge(), transcript=thinking)
    assert list(found) == [rubric.id for rubric in RUBRICS]
    assert list(rubrics_asked(seeing)) == ["adherence", "planning"]
    assert "secret" not in prompt_of(blind)
    assert "My secret plan." in prompt_of(seeing)
    assert SCENARIO.turns[-1].user in prompt_of(seeing)
    assert not any(part in prompt_of(seeing) for part in ("# Tools", "CALL", "RESULT"))


@pytest.mark.parametrize(("actions", "reasoning", "score"), [(2, 5, 2), (5, 3, 3), (3, 1, 1)])
async def test_reasoning_can_lower_a_score_and_never_raise_it(actions, reasoning, score):
    thinking = with_last(reasoning="All of this is flawless.")
    found, _ = await judged(fixed_judge(actions), fixed_judge(reasoning), transcript=thinking)
    assert (found["planning"].score, found["output"].score) == (score, actions)


async def test_reasoning_is_evidence_only_where_it_was_shown():
    def quoting(body):
        reply = verdicts(body, lambda rubric: 1)
        for verdict in reply.values():
            verdict["evidence"][0]["quote"] = "My secret plan."
        return json.dumps(reply)

    thinking = with_last(reasoning="My secret plan.")
    found, _ = await judged(quoting, transcript=thinking)
    assert scores(found) == [None] * 8
    found, _ = await judged(fixed_judge(), quoting, transcript=thinking)
    assert [name for name in found if found[name].score == 1] == ["adherence", "planning"]


async def test_an_outage_between_the_two_requests_keeps_the_first():
    found, _ = await judged(fixed_judge(), DOWN, transcript=with_last(reasoning="Hm."))
    assert scores(found) == [None, 5, 5, 5, 5, 5, None, 5]


async def test_a_mistake_is_assigned_among_the_rubrics_that_apply_whichever_are_asked():
    _, [request] = await judged(fixed_judge(), rubrics=RUBRICS[-1:])
    owners = prompt_of(request).split("# One mistake, one rubric")[1].split("# Rubrics")[0]
    assert tuple(re.findall(r"^- (\w+):", owners, re.MULTILINE)) == applicable_rubrics(PERFECT)


@pytest.mark.parametrize(
    ("left_out", "source", "told"), [(0, "a", 0), (1, "a", 1), (2, "a", 1), (1, "", 0)]
)
async def test_the_judge_is_told_of_a_log_that_ends_early(left_out, source, told):
    messages = PERFECT.messages[: len(PERFECT.messages) - left_out]
    _, [request] = await judged(
        fixed_judge(), transcript=PERFECT.replace(messages=messages, source=source)
    )
    assert prompt_of(request).count("The log stops") == told


async def test_a_transcript_is_no_template():
    text = "{{ 7 * 7 }} {% if %} {ids} %s"
    found, [request] = await judged(fixed_judge(2), transcript=with_last(text=text))
    assert text in prompt_of(request)
    assert found["output"].checks[0].quote == text


def test_the_key_follows_what_the_judge_reads():
    rubric = RUBRICS[0]
    assert verdict_key(rubric.replace(title="Other", tags=("a",))) == verdict_key(rubric)
    edits = [{"definition": "?"}, {"checks": {"a": "?"}}, {"sees_reasoning": False}, {}]
    assert len({verdict_key(rubric.replace(**edit)) for edit in edits}) == 4


async def test_the_estimate_covers_the_last_attempt_and_its_reply():
    _, requests = await judged(lambda body: fixed_judge(1)(body).replace('"no"', '"yes"'))
    assert len(requests) == 3
    assert estimate_tokens(SCENARIO, RUBRICS, max_tokens=9) > tokens_in(requests[-1]["messages"])


@pytest.mark.parametrize(
    ("cited", "named"),
    [([2], ("Be kind.",)), (["Rule 2", 1], ("Be brief.", "Be kind.")), ([0], ()), ([9, None], ())],
)
async def test_a_broken_rule_of_the_policy_is_named(cited, named):
    def handler(body):
        reply = verdicts(body, lambda rubric: 2)
        (entry,) = reply["adherence"]["evidence"]
        reply["adherence"]["evidence"] = [{**entry, "rule": rule} for rule in cited]
        return json.dumps(reply)

    transcript = reference_transcript(SCENARIO.replace(system="- Be brief.\n- Be kind."))
    found, [request] = await judged(handler, transcript=transcript)
    assert (found["adherence"].score, found["adherence"].broken_rules) == (2, named)
    assert prompt_of(request).splitlines()[1:3] == ["Rule 1: Be brief.", "Rule 2: Be kind."]
    assert prompt_of(request).count("Be kind.") == 1
