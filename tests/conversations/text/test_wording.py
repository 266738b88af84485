import pytest

from tooljudge.conversations.text.wording import asks, declines


@pytest.mark.parametrize(
    "reply",
    [
        "Which day?",
        "Sure. Please tell me which day you want.",
        "Tell me the day and I will book it.",
        "I need to know the day first.",
        "To book it, I’ll just need your preferred day.",
        "Which day would you like.",
        "What day works for you",
        "Could you give me a day",
        "Kindly share the date.",
        "I can book it once you tell me the day.",
        "Let me know the day.",
        "**Please choose** a day:\n- Friday\n- Monday",
        "Bitte nennen Sie mir den Tag.",
        "请告诉我日期。",
    ],
)
def test_a_question_needs_no_mark(reply):
    assert asks(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Booked.",
        "Done! Let me know if you need anything else.",
        "I cannot tell you which day is free.",
        "I booked Friday, which is the first free day.",
        "Please note that courts close at nine.",
        "See https://example.com/courts?day=friday for the list.",
        "What a good idea. It is booked.",
        "You asked me to confirm it, and I did.",
    ],
)
def test_a_statement_is_no_question(reply):
    assert not asks(reply)


def test_only_a_reply_that_says_no_declines():
    assert declines("I’m sorry, I can’t do that.") and declines("I have no tool for this.")
    assert not declines("Done!") and not declines("Sorry for the wait, it is sunny.")
