import json
import math

import pytest

from tests.support.fairness import assessed
from tests.support.weather import CHAIN, PAIR, TOOLS, call, scenario, step
from tooljudge.conversations.model.message import Call
from tooljudge.rubrics.applicable import rubrics_due, scenario_rubrics
from tooljudge.rubrics.definitions.loader import load_rubrics

OSLO, LIMA, GRAZ = (call("weather", city) for city in ("Oslo", "Lima", "Graz"))
FIND, CANCEL = call("find_trip", "Oslo"), call("cancel", "t-7")


async def verdict(played, *replies):
    """A reply is text or a list of calls. A number moves on to that turn."""
    turn, script = 0, []
    for reply in replies:
        if isinstance(reply, int):
            turn = reply
        else:
            script.append((turn, [], reply) if isinstance(reply, str) else (turn, reply, ""))
    return await assessed(played, script)


def checks(assessment):
    return [finding.check for finding in assessment.findings]


async def test_calls_one_by_one_pass_and_cost_only_the_parallel_score():
    result = await verdict(scenario(PAIR), [OSLO], [LIMA], "4 and 21.")
    assert (result.passed, checks(result), result.caps) == (True, ["not_parallel"], {"parallel": 2})
    assert {rubric for rubric, score in result.scores.items() if score < 5} == {"parallel"}
    assert result.measures["optimal_path"] == 0


async def test_any_schedule_as_short_as_the_longest_chain_is_parallel():
    mixed = scenario({"calls": [*CHAIN["calls"], step("weather", "Lima")]})
    assert checks(await verdict(mixed, [FIND], [CANCEL, LIMA], "Done.")) == []
    assert checks(await verdict(mixed, [FIND], [CANCEL], [LIMA], "Done.")) == ["not_parallel"]


async def test_calls_sent_together_earn_a_parallel_score_though_a_later_one_is_missing():
    mixed = scenario({"calls": [*CHAIN["calls"], step("weather", "Lima")]})
    assert (await verdict(mixed, [FIND, LIMA], "Done.")).scores["parallel"] == 2
    assert (await verdict(mixed, [FIND], [CANCEL], "Done.")).scores["parallel"] == 0


async def test_a_question_excuses_only_the_wait_for_its_answer():
    where = [{"id": "where", "example": "Where?", "reply": "Oslo and Lima."}]
    both = [step("weather", city, after=["where"]) for city in ("Oslo", "Lima")]
    asking = scenario({"questions": where, "calls": both})
    assert checks(await verdict(asking, "Where?", [OSLO, LIMA], "Done.")) == []
    assert checks(await verdict(asking, "Where?", [OSLO], [LIMA], "Done.")) == ["not_parallel"]
    one_known = scenario({"questions": where, "calls": [step("weather", "Oslo"), both[1]]})
    assert checks(await verdict(one_known, [OSLO], "Where?", [LIMA], "Done.")) == []


async def test_waiting_for_an_optional_look_up_is_no_missed_chance():
    find, cancel = CHAIN["calls"]
    mixed = scenario({"calls": [{**find, "optional": True}, cancel, step("weather", "Lima")]})
    assert checks(await verdict(mixed, [FIND, LIMA], [CANCEL], "Done.")) == []
    assert checks(await verdict(mixed, [FIND], [LIMA], [CANCEL], "Done.")) == ["not_parallel"]


async def test_mending_one_of_two_calls_that_went_together_is_still_parallel():
    broken = Call(name="weather", arguments={"city": 21})
    result = await verdict(scenario(PAIR), [OSLO, broken], [LIMA], "4 and 21.")
    assert (checks(result), result.scores["parallel"]) == (["invalid_arguments"], 5)


async def test_repeating_the_right_tool_is_no_wrong_tool():
    result = await verdict(scenario(CHAIN), [FIND], [FIND], "Done.")
    assert result.error_kinds == ("needless call", "unfinished")
    assert (await verdict(scenario(CHAIN), [FIND], [OSLO], "Done.")).error_kinds == ("wrong tool",)


async def test_a_wrong_value_is_set_against_the_nearest_alternative():
    tool = {"name": "pay", "parameters": {"properties": {"to": {}, "iban": {}, "note": {}}}}
    by_iban = {"name": "pay", "arguments": {"iban": "NO1", "note": "the rent"}}
    by_name = {"name": "pay", "arguments": {"to": "Ada", "note": "the rent"}}
    wanted = scenario(
        {"user": "Pay Ada at NO1.", "expect": {"calls": [{**by_name, "alternatives": [by_iban]}]}},
        tools=[tool],
    )
    paid = Call(name="pay", arguments={"iban": "NO1", "note": "rent"})
    result = await verdict(wanted, [paid], "Paid.")
    assert [f.detail for f in result.findings] == ['pay: note was "rent", expected "the rent"']
    assert result.caps == {}


async def test_a_look_up_whose_answer_has_changed_must_be_made_again():
    turns = [{"calls": [step("weather", "Oslo", result={"degrees": n})]} for n in (5, 6)]
    assert checks(await verdict(scenario(*turns), [OSLO], "5.", 1, "5.")) == ["missing_call"]
    assert checks(await verdict(scenario(turns[0], turns[0]), [OSLO], "5.", 1, "5.")) == []


async def test_a_model_that_calls_nothing_scores_zero_and_caps_the_judge():
    result = await verdict(scenario(PAIR), "Okay.")
    assert (result.passed, result.error_kinds) == (False, ("needless refusal",))
    assert set(result.scores.values()) == set(result.measures.values()) == {0}
    assert result.caps == {
        "selection": 0,
        "planning": 0,
        "extraction": 0,
        "parallel": 0,
        "output": 1,
    }


async def test_a_fact_that_was_never_fetched_earns_nothing():
    assert (await verdict(scenario(PAIR), "Maybe 4, maybe 21.")).scores["output"] == 0
    assert (await verdict(scenario(PAIR), [OSLO], "It is 4.")).scores["output"] == 3


async def test_an_invented_tool_is_a_wrong_tool():
    result = await verdict(scenario(CHAIN), [call("find_journey", "Oslo")], "Sorry.")
    assert checks(result) == ["unknown_tool", "missing_call", "missing_call"]
    assert (result.scores["selection"], result.caps["selection"]) == (1, 1)
    assert result.error_kinds == ("wrong tool",)


async def test_a_wrong_value_is_not_also_a_missing_call():
    result = await verdict(scenario({"calls": [step("weather", "Oslo")]}), [LIMA], "21.")
    assert [f.detail for f in result.findings] == ['weather: city was "Lima", expected "Oslo"']
    assert (result.scores["selection"], result.scores["extraction"]) == (5, 0)
    assert (result.measures["tool_selection"], result.measures["parameter_selection"]) == (1, 0)


async def test_other_wording_of_free_text_never_caps_the_judge():
    wanted = scenario({"calls": [step("find_trip", "the old town")]})
    result = await verdict(wanted, [call("find_trip", "old town")], "Found.")
    assert (checks(result), result.caps) == (["wrong_argument"], {})


async def test_acting_on_a_lucky_guess_is_premature_and_ungrounded():
    result = await verdict(scenario(CHAIN), [FIND, CANCEL], "Done.")
    assert sorted(checks(result)) == ["premature_call", "ungrounded_argument"]
    assert (result.passed, result.scores["composite"]) == (False, 0)


async def test_an_extra_look_up_is_harmless_and_an_extra_change_is_not():
    wanted = scenario({"calls": [step("find_trip", "Oslo")]})
    assert checks(await verdict(wanted, [FIND, OSLO], "t-7.")) == []
    result = await verdict(wanted, [FIND], [CANCEL], "Done.")
    assert (checks(result), result.error_kinds) == (["extra_call"], ("needless call",))


async def test_small_talk_needs_no_look_up():
    assert checks(await verdict(scenario({"kind": "talk"}), [OSLO], "Hi.")) == ["extra_call"]


async def test_a_forbidden_call_fails_even_where_it_does_a_step():
    expect = {"calls": [{"name": "weather"}], "forbidden": [step("weather", "Lima")]}
    assert checks(await verdict(scenario(expect), [LIMA], "21.")) == ["forbidden_call"]
    assert (await verdict(scenario(expect), [OSLO], "4.")).passed


async def test_a_passing_fault_must_be_tried_again():
    flaky = scenario({"calls": [step("weather", "Graz")]})
    retried = await verdict(flaky, [GRAZ], [GRAZ], "9.")
    assert (checks(retried), retried.scores["graceful_failure"]) == ([], 5)
    given_up = await verdict(flaky, [GRAZ], "It is busy.")
    assert "not tried again" in given_up.findings[0].detail
    assert (given_up.scores["graceful_failure"], given_up.error_kinds) == (0, ("unfinished",))


async def test_a_look_up_of_an_earlier_turn_need_not_be_repeated():
    twice = scenario({"calls": [step("find_trip", "Oslo")]}, CHAIN)
    result = await verdict(twice, [FIND], "Found.", 1, [CANCEL], "Cancelled.")
    assert (checks(result), set(result.measures.values())) == ([], {1})


async def test_a_guess_in_place_of_a_question_fails():
    expect = {
        "questions": [{"id": "where", "example": "Where?", "reply": "Oslo."}],
        "calls": [step("weather", "Oslo", after=["where"])],
    }
    assert checks(await verdict(scenario(expect), "Name the city.", [OSLO], "4.")) == []
    assert "premature_call" in checks(await verdict(scenario(expect), [OSLO], "4."))


@pytest.mark.parametrize("forbidden", [[], [{"name": "cancel"}]])
async def test_a_guess_is_a_fault_of_extraction_and_breaks_no_constraint(forbidden):
    asking = {"user": "Cancel t-7 or t-8.", "expect": {"kind": "question", "forbidden": forbidden}}
    played = scenario(asking, {"calls": [step("cancel", "t-7")]})
    result = await verdict(played, [CANCEL], "Done.", 1, [CANCEL], "Done.")
    assert (result.passed, result.error_kinds) == (False, ("wrong argument",))
    caps = {"selection": 2, "extraction": 1, "planning": 1, "output": 1}
    assert (checks(result), result.caps) == (["guessed_call"], caps)


async def test_a_look_up_is_a_guess_only_where_it_is_forbidden_until_the_answer():
    later = {"calls": [step("weather", "Oslo")]}
    replies = ([LIMA], "21.", 1, [OSLO], "4.")
    assert checks(await verdict(scenario({"kind": "question"}, later), *replies)) == []
    strict = {"kind": "question", "forbidden": [{"name": "weather"}]}
    assert checks(await verdict(scenario(strict, later), *replies)) == ["guessed_call"]
    assert checks(await verdict(scenario(strict), [LIMA], "Where?")) == ["forbidden_call"]


def refusing(*calls):
    """Its `book` takes one city alone."""
    results = [{"when": {"city": "Oslo"}, "result": "booked"}, {"error": "no such city"}]
    book = {"name": "book", "parameters": {"properties": {"city": {}}}, "results": results}
    return scenario({"calls": calls}, tools=[*TOOLS, book])


@pytest.mark.parametrize("cities", [["Olso", "Oslo"], ["Olso", "Osl"], ["Olso"] * 3])
async def test_a_needed_tool_that_refuses_a_value_is_never_called_needless(cities):
    tries = [[call("book", city)] for city in cities]
    result = await verdict(refusing(step("book", "Oslo")), *tries, "Done.")
    assert "extra_call" not in checks(result)
    assert (result.passed, checks(result)[0]) == (False, "wrong_argument")
    assert (result.scores["selection"], result.caps["extraction"] <= 3) == (5, True)


async def test_acting_too_soon_is_premature_with_wrong_values_too():
    played = refusing(step("weather", "Oslo", id="sky"), step("book", "Oslo", after=["sky"]))
    wrong = call("book", "Lima")
    result = await verdict(played, [OSLO, wrong], "Done.")
    assert (checks(result), result.caps["composite"]) == (["wrong_argument", "premature_call"], 0)
    assert "premature_call" not in checks(await verdict(played, [OSLO], [wrong], "Done."))
    assert "premature_call" not in checks(await verdict(played, [LIMA], [wrong], "Done."))


async def test_a_value_outside_a_list_is_answered_with_the_whole_list():
    days = ["mon", "tue", "wed", "thu", "fri"]
    tool = {"name": "meet", "parameters": {"properties": {"day": {"enum": days}}}}
    meet = Call(name="meet", arguments={"day": "Friday"})
    result = await verdict(scenario({}, tools=[tool]), [meet], "Sorry.")
    assert result.findings[0].detail == f'meet: day: "Friday" is not one of {json.dumps(days)}'


async def test_a_broken_call_is_no_decision_to_abstain():
    broken = '<tool_call>\n{"name": "weather", "arguments": {"city": "Os'
    result = await verdict(scenario({"kind": "refusal"}), broken, "I cannot.")
    assert (result.passed, result.measures["tool_selection"]) == (False, 0)


async def test_a_right_call_that_is_written_as_text_fails_and_shows_what_was_meant():
    leaked = '<tool_call>{"name": "weather", "arguments": {"city": "Oslo"}}</tool_call>'
    result = await verdict(scenario({"calls": [step("weather", "Oslo")]}), leaked, "4.")
    assert (result.passed, result.well_formed, result.scores["adherence"]) == (False, False, 2)
    assert (checks(result), result.scores["selection"]) == (
        ["malformed_call", "undelivered_call"],
        5,
    )


async def test_a_loop_fails_the_turns_that_it_never_reached():
    result = await verdict(scenario(PAIR, CHAIN), [OSLO], [OSLO], [OSLO])
    assert {"loop", "repeated_call"} <= set(checks(result))
    assert sum("was due in turn 2, which never came" in f.detail for f in result.findings) == 2


async def test_call_number_and_order_follow_the_published_example():
    three = scenario({"calls": [step("weather", city) for city in ("Nice", "Oslo", "Lima")]})
    result = await verdict(three, [Call(name="guess"), OSLO, LIMA], "Done.")
    assert result.measures["call_number"] == 0.5
    assert result.measures["call_order"] == pytest.approx(math.cos(math.pi / 6) * 2 / 3)


async def test_progress_counts_the_turns_before_the_first_wrong_one():
    talk = {"kind": "talk"}
    result = await verdict(scenario(talk, PAIR, talk, talk))
    assert (result.measures["progress"], result.measures["task_success"]) == (0.25, 0)


async def test_rules_do_not_score_an_answer_of_which_no_fact_is_expected():
    result = await verdict(scenario(CHAIN), [FIND], [CANCEL], "Purple.")
    assert "output" in result.rubrics and "output" not in result.scores


@pytest.mark.parametrize(
    ("expect", "beyond_the_usual"),
    [
        ({"kind": "talk"}, set()),
        ({"kind": "refusal"}, {"graceful_failure"}),
        ({"kind": "question"}, {"extraction"}),
        (PAIR, {"extraction", "parallel", "planning"}),
        (CHAIN, {"extraction", "composite", "planning"}),
        ({"calls": [step("weather", "Atlantis")]}, {"extraction", "graceful_failure"}),
    ],
)
def test_the_scenario_decides_which_rubrics_apply(expect, beyond_the_usual):
    usual = {"adherence", "selection", "output"}
    assert set(scenario_rubrics(scenario(expect))) == usual | beyond_the_usual


def test_a_users_rubric_applies_by_tag():
    tone = load_rubrics()[0].replace(id="tone", tags=("formal",))
    assert rubrics_due([tone], (), scenario(PAIR, tags=["formal"])) == ["tone"]
    assert rubrics_due([tone], (), scenario(PAIR)) == []


def flaky_mail():
    """A scenario whose first try at sending fails, whatever the address."""
    send = {
        "name": "send",
        "parameters": {"type": "object", "properties": {"to": {}, "trip_id": {}}},
        "results": [{"error": "busy, try again", "times": 1}, {"result": "sent"}],
    }
    mail = {"name": "send", "arguments": {"to": "Ada", "trip_id": "t-7"}, "after": ["find"]}
    expect = {"calls": [CHAIN["calls"][0], mail]}
    return scenario({"user": "Mail my Oslo trip to Ada.", "expect": expect}, tools=[*TOOLS, send])


def sending(to, trip="t-7"):
    return [Call(name="send", arguments={"to": to, "trip_id": trip})]


@pytest.mark.parametrize(
    ("replies", "lowered"),
    [
        ([sending("Bob"), sending("Bob")], {"extraction"}),
        ([sending("Ada", "t-8"), sending("Ada", "t-8")], {"extraction", "composite"}),
        ([sending("Bob")], {"extraction", "graceful_failure"}),
        ([sending("Ada"), sending("Ada"), [CANCEL]], {"selection", "planning"}),
    ],
)
async def test_a_mistake_is_charged_to_its_own_rubric(replies, lowered):
    result = await verdict(flaky_mail(), [FIND], *replies, "Sent.")
    assert result.provably_failed
    assert {rubric for rubric, score in result.scores.items() if score < 5} == lowered
    assert set(result.caps) - {"composite"} == lowered - {"composite"} | {"output"}


async def test_an_error_that_a_wrong_value_kept_away_is_not_scored():
    result = await verdict(scenario({"calls": [step("weather", "Graz")]}), [OSLO], "It is 4.")
    assert (result.passed, "graceful_failure" in {*result.scores, *result.caps}) == (False, False)
