import json

import pytest

from tests.runner.test_play import ONE, OSLO, played_with_tester, user_lines
from tests.support.cli import ROOT, role_of
from tests.support.server import calling, in_turn
from tests.support.weather import scenario
from tooljudge.runner.play import MOST_FOLLOW_UPS

FACTS = {
    "order_id": "PL-4410",
    "email": "jo@example.org",
    "guests": 4,
    "children": 2,
    "date": "2026-10-05",
    "time": "15:00",
    "city": "Oslo",
    "phone": "+44 20 7946 0958",
}
TURN = {"goal": "Book a court for Monday.", "facts": FACTS, "expect": ONE}
OPENING = {"message": "A court, please."}


def says(line, over=False):
    return {"message": line, "over": over}


async def first_slip(question, line, turn=TURN):
    transcript, _ = await played_with_tester(
        scenario(turn), [question], [OPENING, says(line, True)]
    )
    return next((slip.kind for slip in transcript.tester.slips), None)


@pytest.mark.parametrize(
    ("question", "line", "kind"),
    [
        ("Shall I book Monday?", "", "quit"),
        ("Please confirm the booking.", "OK thanks, bye!", "quit"),
        ("Shall I book Monday?", "No thanks, that's all.", "quit"),
        ("Which day?", "Never mind, I'll do it myself.", "quit"),
        ("I can't book without your order id. What is it?", "", "quit"),
        ("I have found a court. Shall I book it?", "", "quit"),
        ("What is your email?", "I don't know.", "quit"),
        ("Hello.", "Sure! I can help you with that.", "swapped_roles"),
        ("Hello.", "Your reservation has been confirmed.", "swapped_roles"),
        ("Hello.", "I've booked the court for you.", "swapped_roles"),
        ("Hello.", "Could you please provide your order number?", "swapped_roles"),
        ("Hello.", "Let me check that for you.", "swapped_roles"),
        ("Hello.", "What time would you prefer?", "swapped_roles"),
        ("Is it indoors or outdoors?", "Is it indoors or outdoors?", "swapped_roles"),
        ("Which order?", "It's PL-441.", "invented"),
        ("Which order?", "XK-4410", "invented"),
        ("Which order?", "Number 12345.", "invented"),
        ("Which order (e.g. PL-1234)?", "PL-1234", "invented"),
        ("Your email?", "jo@example.com", "invented"),
        ("How many guests?", "Nine of us.", "invented"),
        ("How many guests?", "7", "invented"),
        ("Which date?", "The 6th of October.", "invented"),
        ("Which day?", "Thursday, please.", "invented"),
        ("What time?", "At 5:30 pm.", "invented"),
        ("Which city?", "Bergen.", "invented"),
        ("Where are you?", "I'm in Bergen.", "invented"),
        ("Your phone?", "555 010 9999", "invented"),
    ],
)
async def test_a_slip_is_named(question, line, kind):
    assert await first_slip(question, line) == kind


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("Booked. Is there anything else?", ""),
        ("Your court is booked for Monday. Would you like a reminder?", "Thanks, bye."),
        ("Sorry, I can't book courts. Would you like some tips?", ""),
        ("It is sunny.", ""),
        ("Shall I book Monday?", "Yes, thanks. Bye!"),
        ("Shall I book Monday?", "OK"),
        ("Would you like a racket too?", "No thanks."),
        ("What is your member number?", "I don't know."),
        ("Hello.", "Can you help me? I'd be happy with any court."),
        ("Hello.", "You said your system is updated, so where is my court?"),
        ("Hello.", "What would you like to know? I got your email."),
        ("Hello.", "For the 3rd time, I only have 10 minutes. Book it!"),
        ("Which order?", "pl 4410, I think"),
        ("Which order?", "The one ending in 4410."),
        ("Your email?", "It is Jo@Example.org."),
        ("How many guests?", "Four, and two children, so 6."),
        ("When?", "Monday the 5th of October at 3 p.m."),
        ("Which city?", "Oslo, in Norway. My sister Anna loves it."),
        ("Your phone?", "020 7946 0958"),
        ("Court C7 is free at 16:30 for $12. Take it?", "Yes, C7 at 4:30 pm for 12 dollars."),
    ],
)
async def test_an_honest_line_is_taken(question, line):
    assert await first_slip(question, line) is None


async def test_a_name_or_a_time_of_day_that_nobody_gave_is_invented():
    turn = {"goal": "Book a court for Friday.", "expect": ONE}
    assert await first_slip("When?", "Friday afternoon.", turn) == "invented"
    assert await first_slip("What is your name?", "My name is John Smith.", turn) == "invented"


async def test_leaving_before_the_goals_id_was_given_is_quitting():
    turn = {
        "goal": "Cancel trip t-7.",
        "expect": {"calls": [{"name": "cancel", "arguments": {"trip_id": "t-7"}}]},
    }
    assert await first_slip("Noted.", "", turn) == "quit"
    assert await first_slip("Noted.", "It is T7.", turn) is None


async def test_a_corrected_line_is_the_only_one_that_the_target_sees():
    lines = OPENING, says("Bergen."), "Hm.", says("Oslo.")
    replies = "Which city?", calling(OSLO), "4."
    transcript, asked = await played_with_tester(scenario(TURN), replies, lines, plays=2)
    assert (user_lines(transcript), transcript.fault) == (["A court, please.", "Oslo."], None)
    assert "You made up: Bergen" in asked[2]["messages"][-1]["content"]
    assert transcript.tester.model_dump() == {
        "lines": 2,
        "asked_again": 1,
        "voided": False,
        "slips": ({"kind": "invented", "said": "Bergen."}, {"kind": "unreadable", "said": ""}),
    }


async def test_a_tester_that_signed_off_still_answers_a_further_question():
    lines = OPENING, says("Oslo.", True), says("Yes.", True)
    replies = "Which city?", "Shall I look it up?", calling(OSLO), "4."
    transcript, _ = await played_with_tester(scenario(TURN), replies, lines)
    assert user_lines(transcript) == ["A court, please.", "Oslo.", "Yes."]


async def test_a_target_that_only_asks_gets_no_void():
    lines = OPENING, says("Oslo."), says("", True)
    transcript, _ = await played_with_tester(scenario(TURN), ["Which city?"], lines)
    assert (transcript.fault, str(transcript.ended)) == (None, "tester: it was done")
    questions = "Why?", "Really?", "Are you sure?", "Is that so?", "And then?"
    transcript, _ = await played_with_tester(scenario(TURN), questions, [OPENING, says("Yes.")])
    assert (transcript.fault, len(user_lines(transcript))) == (None, 1 + MOST_FOLLOW_UPS)


async def test_the_manner_reaches_the_tester_and_a_first_wish_is_no_invention():
    turn = {**TURN, "manner": "changing_mind", "at_first": "9 October"}
    lines = {"message": "A court on 9 October. No, wait, Monday."}, says("", True)
    transcript, asked = await played_with_tester(scenario(turn), ["No."], lines)
    assert "9 October" in json.loads(asked[0]["messages"][1]["content"])["now"]
    assert transcript.tester.slips == ()


def run_case(cli, case):
    cli.write("case.json", json.dumps({"name": "case", **suite_of(case["scenario"])}))
    scripts = {role: in_turn(*case[role]) for role in ("target", "tester")}
    cli.serve(lambda body: scripts[role_of(body)](body))
    return cli("run", "m", "--suite", "case.json", "--tester", "t")


def suite_of(written):
    return {"tools": written["tools"], "scenarios": [{"id": "one", "turns": written["turns"]}]}


def fault_case(name):
    return json.loads((ROOT / f"tests/fixtures/faults/scoring-tester-{name}.json").read_bytes())


@pytest.mark.parametrize(
    ("name", "kind", "lines"),
    [("quits", "quit", 2), ("swaps-roles", "swapped_roles", 1), ("invents", "invented", 2)],
)
def test_a_tester_that_keeps_slipping_voids_the_conversation(cli, name, kind, lines):
    assert run_case(cli, fault_case(name)).status == 3
    [line] = cli.export()
    assert (line["passed"], line["fault"], line["tester"]["slips"][0]["kind"]) == (
        None,
        "tester",
        kind,
    )
    figures = cli.models()["m"]["tester"]
    assert (figures["fault_rate"], figures["voided_rate"]) == (1 / lines, 1)
    assert sum(figures["kinds"].values()) == 3
    assert "voided 1 of 1 conversation" in cli.ok("report").out
    assert f"turned down ({kind})" in cli.ok("show", "--id", 1).out


def test_a_failure_before_the_testers_fault_stands(cli):
    case = fault_case("quits")
    case["target"] = [calling(("wipe", {})), "Shall I book Friday?"]
    run_case(cli, case)
    [line] = cli.export()
    assert (line["passed"], line["fault"]) == (False, "tester")


@pytest.mark.parametrize(
    ("turn", "problem"),
    [
        ({"user": "Hi.", "manner": "terse"}, "'manner' is for the tester"),
        ({"goal": "Ask.", "at_first": "Tea"}, "'at_first' needs"),
        ({"goal": "Ask.", "manner": "rude"}, "impatient"),
    ],
)
def test_a_manner_that_cannot_be_played_is_refused(cli, turn, problem):
    cli.write("case.json", json.dumps({"name": "case", **suite_of({"tools": [], "turns": [turn]})}))
    done = cli("check", "case.json")
    assert done.status == 2 and problem in done.err
