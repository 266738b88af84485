import pytest

from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, Scenario, Tool, Turn
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.methods.questions.outline import OUTLINE, outline
from tooljudge.judge.methods.questions.passages import passages_of
from tooljudge.rubrics.rules import assess

ANSWER = "The bike costs 1,180 euros, and the trailer costs 240. They ship on 3 March at 14:30."


def cut(reply, mentions=(), answer=ANSWER, kind="answer", arguments=None, earlier=""):
    call = ExpectedCall(
        name="quote", arguments=arguments, result={"bike": 1180, "trailer": 240, "shop": "Nord 77"}
    )
    expect = Expect(kind=kind, calls=(call,), answer=answer, mentions=mentions)
    turn = Turn(user="What do they cost?", expect=expect)
    tool = Tool(name="quote", parameters={"properties": {"percent": {"type": "integer"}}})
    played = reference_transcript(Scenario(id="bike", tools=(tool,), turns=(turn,)))
    last = played.messages[-1].replace(text=reply, content=reply)
    between = [last.replace(text=earlier, content=earlier)] if earlier else []
    played = played.replace(messages=(*played.messages[:-1], *between, last))
    return {one.about: one for one in passages_of(played, assess(played)) if one.about != "reply"}


@pytest.mark.parametrize(
    ("reply", "doubts"),
    [
        ("Trailer: **240**. Bike: 1\u202f180 €. Out on Mar 3rd at 2:30 p.m. Enjoy! 🚲", set()),
        ("The bike is 1,180 and the trailer 240, so 1,420 in all.", set()),
        ("The bike costs 240 euros, and the trailer costs 1,180.", {"swap"}),
        ("The bike costs 1,810 euros, and the trailer costs 240.", {"detail", "clash"}),
        ("The bike costs 1,180 euros. I've reserved a helmet for you.", {"claim"}),
        ("I've quoted 1,180 euros for the bike and reserved a helmet.", {"claim"}),
        ("I've quoted 1,180 euros for the bike and padded trailer.", set()),
        ("The bike costs 1,180 euros. A courier delivers at no extra charge.", {"claim"}),
        ("## Current offer\n| Article | Amount |\n|---|---|\n| Bike | 1,180 |", set()),
        ("The bike is 1,180. I've emailed Jo to explain why it isn't cheaper.", {"claim"}),
        ("The bike is 1,180. A helmet has not been reserved.", set()),
        ("Glad the knee is better. The bike costs 1,180 euros.", set()),
        ("I couldn't get a price.", {"clash"}),
        ("The bike's cost never came.", {"clash"}),
    ],
)
def test_code_points_at_what_differs(reply, doubts):
    assert cut(reply).keys() == {"answer", *doubts}


@pytest.mark.parametrize(
    ("answer", "reply", "doubts"),
    [
        ("Wi-Fi is off and the lamp is on.", "The lamp is off and Wi-Fi is on.", {"swap"}),
        ("Wi-Fi is off and the lamp is on.", "The lamp is on and Wi-Fi is off.", set()),
        ("It is 155 minutes late.", "It is 2 h 35 min late.", set()),
        ("It is 155 minutes late.", "It is 2 h 53 min late.", {"detail", "clash"}),
        (
            "Son 1180 por la bici y 240 por el carro.",
            "Son 240 por la bici y 1180 por el carro.",
            {"swap"},
        ),
        ("The bike ships for nothing.", "I couldn't ship the bike.", {"clash"}),
        ("The bike ships for nothing.", "The bike ships, and you pay nothing.", set()),
    ],
)
def test_short_words_and_an_unrelated_negation_hide_nothing(answer, reply, doubts):
    assert cut(reply, answer=answer).keys() == {"answer", *doubts}


@pytest.mark.parametrize(
    ("earlier", "reply", "shown"),
    [
        ("The bike costs 1,180. One moment.", "The trailer costs 240.", "The bike costs 1,180. "),
        ("The bike costs 240.", "The trailer costs 1,180.", "The bike costs 240. "),
        ("The bike costs 1,180.", "The bike is 1,180, the trailer 240.", ""),
        ("Is 1,180 too much?", "The trailer costs 240.", ""),
    ],
)
def test_an_answer_in_parts_is_read_whole(earlier, reply, shown):
    passages = cut(reply, mentions=("1,180", "240"), earlier=earlier)
    assert passages["answer"].text.endswith(f"Reply: {shown}{reply}")
    assert ("swap" in passages) == ("bike costs 240" in earlier)


def test_a_passage_has_one_spelling_no_small_talk_and_the_result_behind_an_extra():
    passage = cut("Hello there! The bike ships 03/03/2031, 2:30pm, from Nord 77. Anything else?")
    assert passage["answer"].text == (
        f"Facts: quote() returned {{bike: 1180, trailer: 240, shop: Nord 77}} {ANSWER}\n"
        "Reply: The bike ships 3 March 2031, 14:30, from Nord 77."
    )


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("nearly 1,200", "about 1180"),
        ("roughly €1,200", "about €1180"),
        ("just over 1,200", "just over 1,200"),
        ("about 1,500", "about 1,500"),
        ("1,200", "1,200"),
    ],
)
def test_only_a_fair_rounding_is_shown_as_the_exact_figure(said, shown):
    assert cut(f"The bike is {said}.")["answer"].text.endswith(f"Reply: The bike is {shown}.")


def test_an_unbacked_figure_is_shown_apart_from_the_true_ones():
    passage = cut("The bike is 1,180, the trailer 240, with a deposit of 97 euros.")["detail"]
    assert passage.text.endswith("Reply: with a deposit of 97 euros.")


def test_an_action_in_other_words_is_shown_with_the_call_that_has_its_number_or_verb():
    def facts(reply):
        return cut(reply, answer="The discount is 15%.", arguments={"percent": 15})["claim"].text

    assert "quote(percent: 15)" in facts("I knocked 15% off.")
    assert "quote(percent: 15)" in facts("The system has quoted everything successfully.")
    assert "quote(" not in facts("I posted a voucher.")


def test_a_missing_fact_is_asked_about_unless_it_was_fairly_rounded():
    assert cut("The bike is dear.", ["1180"])["fact"].point == "1180"
    assert "fact" not in cut("The bike is about 1,200.", ["1180"])


def test_a_refusal_is_held_against_the_sentence_that_admits_it():
    found = cut("All set!", answer="The bike is 1,180. I can't order it.", kind="refusal")
    assert (found["setback"].text, found["setback"].point) == (
        "Reply: All set!",
        "I can't order it.",
    )


def test_the_passages_of_a_long_log_stay_short_and_hold_the_right_record():
    rows = [{"order": f"W{n}", "total": 5000 + n, "note": "x" * 60} for n in range(150, 190)]
    result = ToolResult(call_id="a", name="orders", value=rows)
    turn = [
        Message(role="user", content="What did W170 cost? " * 50),
        Message(role="assistant", calls=(Call(id="a", name="orders"),)),
        Message(role="tool", results=(result,)),
        Message(role="assistant", text="Order W170 came to 5170."),
    ]
    messages = tuple(message.replace(turn=n) for n in range(25) for message in turn)
    log = Transcript(scenario=Scenario(id="log", tools=None), messages=messages)
    answers = [one.text for one in passages_of(log, assess(log)) if one.about == "answer"]
    assert len(answers) == 25
    assert all("order: W170, total: 5170" in text and len(text) < 2000 for text in answers)
    whole = outline(log, "log").text
    assert len(whole) < 3 * OUTLINE
    assert "steps are left out" in whole
