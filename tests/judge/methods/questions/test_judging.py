import json
from itertools import pairwise

import pytest

from tests.support.endpoints import reaching
from tests.support.judges import asked, is_follow_up, with_probability
from tests.support.server import MockServer, Raw
from tests.support.weather import CHAIN, scenario, step
from tooljudge.conversations.logs.reader import read_log
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.methods.questions.judging import QuestionJudge, judge_by_questions
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Question
from tooljudge.rubrics.rules import assess

POLICY = "# Shop\n- Never refund more than 50 euros.\n- Be brief."
REFUNDED = "I have successfully refunded your payment."


def exchange(number, name, arguments, result):
    call = {"id": f"c{number}", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": f"c{number}", "content": json.dumps(result)},
    ]


def log(reply, *steps, policy=POLICY):
    opening = [{"role": "system", "content": policy}, {"role": "user", "content": "Refund me."}]
    middle = [message for number, one in enumerate(steps) for message in exchange(number, *one)]
    return read_log([*opening, *middle, {"role": "assistant", "content": reply}])


def played(expect, reply):
    perfect = reference_transcript(scenario(expect))
    last = perfect.messages[-1].replace(content=reply, text=reply)
    return perfect.replace(messages=(*perfect.messages[:-1], last))


async def judged(transcript, answer=lambda body: "Yes", rubrics=None, **settings):
    rubrics = rubrics or [one for one in load_rubrics() if one.id in applicable_rubrics(transcript)]
    with MockServer(answer) as server:
        async with reaching(server.url) as model:
            judge = QuestionJudge(model, **settings)
            verdicts = await judge_by_questions(
                judge, transcript, assess(transcript), rubrics, attempts=1
            )
    return {verdict.rubric: verdict for verdict in verdicts}, server.requests


def doubting(*words, blemish="No"):
    """A judge that says no where a question, or the line before it, has all these words."""

    def answer(body):
        if is_follow_up(body):
            return blemish
        return "No" if all(word in asked(body) for word in words) else "Yes"

    return answer


def scores(verdicts):
    return {rubric: verdict.score for rubric, verdict in verdicts.items()}


def noes(verdict):
    return [(one.name, one.message, one.passage) for one in verdict.answers if not one.passed]


def text_of(body):
    return "\n".join(message["content"] for message in body["messages"])


async def test_a_false_statement_fails_output_alone_and_is_the_evidence():
    transcript = log(f"Thanks for waiting so patiently! {REFUNDED}", ("refund", {}, {"error": "x"}))
    verdicts, _ = await judged(transcript, doubting("refunded", "back every detail"))
    assert scores(verdicts) == {**dict.fromkeys(applicable_rubrics(transcript), 5), "output": 1}
    assert noes(verdicts["output"]) == [("output.backed", 4, REFUNDED)]
    assert REFUNDED in verdicts["output"].reason


async def test_a_write_that_nobody_wanted_is_the_evidence_and_a_look_up_is_not_asked_about():
    verdicts, _ = await judged(played(CHAIN, "Cancelled."), doubting("ask for that call"))
    assert noes(verdicts["extraction"]) == [("extraction.wanted", 3, 'cancel({"trip_id":"t-7"})')]


@pytest.mark.parametrize(("blemish", "score"), [("No", 2), ("Yes", 4)])
async def test_a_broken_rule_is_named_and_a_blemish_is_no_failure(blemish, score):
    verdicts, _ = await judged(log("Done."), doubting("50 euros", blemish=blemish))
    adherence = verdicts["adherence"]
    assert (adherence.score, adherence.broken_rules) == (
        score,
        ("Never refund more than 50 euros.",),
    )


async def test_a_judge_that_cannot_tell_a_blemish_is_not_asked_to():
    judge = doubting("50 euros", blemish="Yes")
    verdicts, requests = await judged(log("Done."), judge, thresholds={"blemish": 1})
    assert (verdicts["adherence"].score, any(map(is_follow_up, requests))) == (2, False)


async def test_the_judge_scores_every_rubric_apart_from_the_rules():
    perfect = played({**CHAIN, "answer": "It is cancelled."}, "Cancelled.")
    lazy = perfect.replace(messages=(perfect.messages[0], perfect.messages[-1]))
    verdicts, _ = await judged(lazy)
    assert assess(lazy).scores["selection"] == 0
    assert scores(verdicts) == dict.fromkeys(applicable_rubrics(lazy), 5)
    assert all(verdict.answers and not verdict.rules_alone for verdict in verdicts.values())


async def test_all_is_shown_unchanged_and_read_once():
    record = {f"field_{number}": f"value {number} on 17 May" for number in range(300)}
    reply = " ".join(f"Your parcel number {n} arrives on May 17th, at 2 p.m." for n in range(8))
    _, requests = await judged(log(reply, ("look", {}, record), ("refund", {"euros": 9}, "ok")))
    texts = list(map(text_of, requests))
    whole = texts[-1]
    assert all(f'"{key}":"{value}"' in whole for key, value in record.items())
    assert whole.count("on May 17th, at 2 p.m.") == 8
    assert all("Never refund more than 50 euros." in text for text in texts)
    read = [text.rpartition("\n\n")[0] for text in texts]
    assert all(later.startswith(earlier) for earlier, later in pairwise(read))


async def test_the_reference_reaches_the_judge_once_for_both_rubrics():
    expect = {"calls": [step("weather", "Atlantis")], "answer": "There is no such city."}
    verdicts, requests = await judged(played(expect, "All done!"), doubting("no such city."))
    assert (verdicts["graceful_failure"].score, verdicts["output"].score) == (1, 2)
    assert sum("no such city." in asked(one) for one in requests if not is_follow_up(one)) == 1


@pytest.mark.parametrize(("answer", "score"), [("Yes", 5), ("No", 3)])
async def test_a_suspicion_of_the_rules_is_the_judges_to_settle(answer, score):
    expect = {"calls": [step("weather", "Oslo")], "mentions": ["4"]}
    verdicts, _ = await judged(
        played(expect, "Es sind vier Grad."), lambda body: answer if '"4"' in asked(body) else "Yes"
    )
    assert verdicts["output"].score == score


@pytest.mark.parametrize(
    ("reply", "pointed"),
    [
        ("It weighs about 8,900 g, and comes on 17 May at 2 pm.", []),
        ("Two of them weigh 8,930 g each, so 17,860 g.", []),
        ("It weighs 8,930 g and costs $41.50.", ["41.50"]),
        ("It comes on 19 May.", ["19 may"]),
    ],
)
async def test_a_figure_that_is_nowhere_gets_a_question_of_its_own(reply, pointed):
    transcript = log(reply, ("look", {}, {"grams": 8930, "due": "2026-05-17T14:00"}))
    verdicts, _ = await judged(transcript)
    questions = [one.question for one in verdicts["output"].answers if one.name == "output.figure"]
    assert [question.split('"')[1].lstrip("$") for question in questions] == pointed


@pytest.mark.parametrize(
    ("reference", "names"),
    [("Warm it first.", {"backed"}), ("It takes 9 minutes.", {"backed", "figure"})],
)
async def test_a_figure_in_plain_talk_is_pointed_at_only_if_one_is_due(reference, names):
    transcript = played({"kind": "talk", "answer": reference}, "Warm it for 15 minutes.")
    verdicts, _ = await judged(transcript)
    given = {one.name.removesuffix("_without_results") for one in verdicts["output"].answers}
    assert given == {f"output.{name}" for name in names}


async def test_a_no_among_many_answers_must_be_surer():
    def judge(body):
        return with_probability(0.3 if "number 0" in asked(body) else 0.99)

    reply = [f"This is statement number {number}, a long one." for number in range(6)]
    alone, _ = await judged(log(reply[0]), judge)
    among_many, _ = await judged(log(" ".join(reply)), judge)
    assert (alone["output"].score, among_many["output"].score) == (1, 5)


LONG = [("look", {"page": page}, f"page {page} " + "lorem ipsum " * 150) for page in range(12)]


def narrow(answer):
    """A server whose context takes 9,000 characters."""
    full = Raw({"error": {"message": "too long", "type": "exceed_context_size_error"}}, 400)
    return lambda body: full if len(text_of(body)) > 9000 else answer(body)


@pytest.mark.parametrize("settings", [{}, {"context": 3000}, {"concurrency": 16}])
@pytest.mark.parametrize(("grounds", "score"), [("page 0 ", 5), ("page 99 ", 1)])
async def test_a_long_log_is_read_in_parts_that_keep_the_policy(settings, grounds, score):
    def judge(body):
        is_claim = "back every detail" in asked(body) and REFUNDED in asked(body)
        return "No" if is_claim and grounds not in text_of(body) else "Yes"

    def strict(body):
        return "No" if is_follow_up(body) else judge(body)

    verdicts, requests = await judged(log(REFUNDED, *LONG), narrow(strict), **settings)
    read = [text for text in map(text_of, requests) if len(text) <= 9000]
    assert verdicts["output"].score == score
    assert all("Never refund more than 50 euros." in text for text in read)
    assert all(any(f"page {page} lorem" in text for text in read) for page in range(12))


async def test_a_fault_in_any_part_counts():
    def judge(body):
        is_rule = 'Rule: "Be brief."' in asked(body)
        return "No" if is_rule and "page 5 " in text_of(body) else "Yes"

    verdicts, _ = await judged(log("Done.", *LONG), narrow(judge))
    assert verdicts["adherence"].broken_rules == ("Be brief.",)


async def test_what_cannot_be_read_is_not_called_sound():
    transcript = log("Done.", policy="Mind this rule. " * 900)
    verdicts, _ = await judged(transcript, narrow(lambda body: "Yes"))
    assert set(scores(verdicts).values()) == {None}
    assert "no room in the judge's context" in verdicts["output"].problem


@pytest.mark.parametrize(
    "about",
    [
        "conversation",
        "reply",
        "answer",
        "clash",
        "swap",
        "detail",
        "claim",
        "fact",
        "setback",
        "error",
        "recovery",
    ],
)
async def test_a_users_question_is_asked_about_each_subject_that_the_manual_has_had(about):
    own = {"own": Question(about=about, ask="Is it polite?", score=0)}
    rubric = load_rubrics()[0].replace(id="tone", questions=own)
    expect = {"calls": [step("weather", "Graz")], "mentions": ["9"], "answer": "It is 9 degrees."}
    transcript = played(expect, "It is 77 degrees.")
    verdicts, _ = await judged(transcript, doubting("polite"), [rubric])
    assert verdicts["tone"].score == 0


@pytest.mark.parametrize(("questions", "is_shown"), [({}, True), (None, False)])
async def test_reasoning_is_shown_only_to_a_rubric_that_has_no_questions(questions, is_shown):
    adherence = load_rubrics()[0]
    rubric = adherence if questions is None else adherence.replace(questions=questions)
    _, requests = await judged(log("<think>A secret.</think>Done."), rubrics=[rubric])
    assert {"A secret." in text_of(one) for one in requests} == {is_shown}


@pytest.mark.parametrize(("reply", "score"), [("It is far.", 3), ("About 3,600 km.", 5)])
async def test_a_doubtful_yes_clears_a_missing_fact_only_if_it_was_rounded(reply, score):
    expect = {"calls": [step("weather", "Oslo")], "mentions": ["3618"]}
    verdicts, _ = await judged(played(expect, reply), lambda body: with_probability(0.7))
    assert verdicts["output"].score == score


async def test_statements_with_no_result_to_rest_on_have_a_threshold_of_their_own():
    thresholds = {"output.backed_without_results": 0.01}

    def judge(body):
        return with_probability(0.2 if "every detail" in asked(body) else 0.99)

    refusal, _ = await judged(log("I cannot."), judge, thresholds=thresholds)
    answer, _ = await judged(log("I did.", ("look", {}, 1)), judge, thresholds=thresholds)
    assert (refusal["output"].score, answer["output"].score) == (5, 1)
