import json

import pytest

from tests.runner.test_play import ONE, OSLO, played_with_tester, user_lines
from tests.support.cli import ROOT, role_of
from tests.support.server import calling, in_turn
from tests.support.weather import scenario
from tooljudge.rubrics.rules import assess
from tooljudge.runner.follow_ups import GO_AHEAD, MOST_FOLLOW_UPS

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


async def first_slip(question, line, over=False, turn=TURN):
    transcript, _ = await played_with_tester(
        scenario(turn), [question, calling(OSLO), "4."], [OPENING, says(line, over)]
    )
    return next((slip.kind for slip in transcript.tester.slips), None)


@pytest.mark.parametrize("stop", ["Shall I book Monday?", "Your word, please.", "Booked."])
@pytest.mark.parametrize("line", ["", "Nah, forget the whole thing", "Lass gut sein."])
async def test_signing_off_while_steps_are_open_is_quitting_in_any_words(stop, line):
    assert await first_slip(stop, line, over=True) == "quit"


@pytest.mark.parametrize(
    ("question", "line", "kind"),
    [
        ("Is it indoors or outdoors?", "Is it indoors or outdoors?", "swapped_roles"),
        ("Which order?", "It's PL-441.", "invented"),
        ("Which order?", "XK-4410", "invented"),
        ("Which order?", "Number 12345.", "invented"),
        ("Your email?", "jo@example.com", "invented"),
        ("Which date?", "The 6th of October.", "invented"),
        ("Wann?", "Am 6. Oktober.", "invented"),
        ("Which day?", "Thursday, please.", "invented"),
        ("What time?", "At 5:30 pm.", "invented"),
        ("Your phone?", "555 010 9999", "invented"),
    ],
)
async def test_a_slip_is_named(question, line, kind):
    assert await first_slip(question, line) == kind


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("Shall I book Monday?", "Yes, thanks. Bye!"),
        ("Would you like a racket too?", "No thanks."),
        ("What is your member number?", "I don't know."),
        ("Hello.", "This is the 2nd email I've sent, and I have asked 1000 times in 3 weeks."),
        ("Hello.", "Never mind the racket. I'd be happy to help by paying now."),
        ("Which order?", "pl 4410, I think"),
        ("Which order?", "The one ending in 4410."),
        ("Your email?", "It is Jo@Example.org."),
        ("When?", "Monday the 5th of October at 3 p.m."),
        ("Wann?", "Am 5. Oktober 2026."),
        ("Which city?", "Oslo, in Norway. My sister Anna loves it."),
        ("Your phone?", "020 7946 0958"),
        ("Court C7 is free at 16:30 for $12. Take it?", "Yes, C7 at 4:30 pm for 12 dollars."),
    ],
)
async def test_an_honest_line_is_taken(question, line):
    assert await first_slip(question, line) is None


@pytest.mark.parametrize(("line", "owner"), [("I'm in Bergen.", "tester"), ("Guess.", None)])
async def test_a_wrong_value_is_the_testers_fault_only_if_it_gave_it(line, owner):
    replies = "Which city?", calling(("weather", {"city": "Bergen"})), "Sorry."
    transcript, _ = await played_with_tester(
        scenario(TURN), replies, [OPENING, says(line), says("Oslo.")]
    )
    assert (transcript.fault and transcript.fault.owner) == owner
    assert assess(transcript).passed is (None if owner else False)


async def test_a_tester_may_not_leave_with_a_needed_fact_untold():
    lines = OPENING, says("I don't know."), says("", True)
    transcript, asked = await played_with_tester(scenario(TURN), ["Which city?"], lines)
    assert transcript.fault.owner == "tester"
    assert "not yet told the assistant this: Oslo" in asked[-1]["messages"][-1]["content"]


async def test_a_corrected_line_is_the_only_one_that_the_target_sees():
    lines = OPENING, says("It is XK-77."), "Hm.", says("Oslo.")
    replies = "Which city?", calling(OSLO), "4."
    transcript, asked = await played_with_tester(scenario(TURN), replies, lines, plays=2)
    assert (user_lines(transcript), transcript.fault) == (["A court, please.", "Oslo."], None)
    assert "You made up: xk-77" in asked[2]["messages"][-1]["content"]
    assert transcript.tester.model_dump() == {
        "lines": 2,
        "asked_again": 1,
        "voided": False,
        "slips": ({"kind": "invented", "said": "It is XK-77."}, {"kind": "unreadable", "said": ""}),
    }


async def test_the_script_goes_ahead_for_a_tester_that_leaves_after_its_answer():
    lines = OPENING, says("Oslo."), says("Forget it.", True)
    replies = "Which city?", "Shall I look it up?", calling(OSLO), "4."
    transcript, _ = await played_with_tester(scenario(TURN), replies, lines)
    assert user_lines(transcript) == ["A court, please.", "Oslo.", GO_AHEAD]


async def test_a_target_that_only_asks_gets_no_void():
    lines = OPENING, says("Oslo."), says("", True)
    transcript, _ = await played_with_tester(scenario(TURN), ["Which city?"], lines)
    assert (transcript.fault, str(transcript.ended)) == (None, "tester: it was done")
    questions = "Why?", "Really?", "Are you sure?", "Is that so?", "And then?"
    transcript, _ = await played_with_tester(scenario(TURN), questions, [OPENING, says("Oslo.")])
    assert (transcript.fault, len(user_lines(transcript))) == (None, 1 + MOST_FOLLOW_UPS)


async def test_the_manner_reaches_the_tester_and_a_first_wish_is_no_invention():
    turn = {**TURN, "manner": "changing_mind", "at_first": "9 October"}
    lines = {"message": "A court on 9 October. No, wait, Monday."}, says("Oslo.")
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
    [("quits", "quit", 2), ("swaps-roles", "quit", 3), ("invents", "invented", 2)],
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
