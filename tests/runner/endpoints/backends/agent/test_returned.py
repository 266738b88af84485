from types import SimpleNamespace

import pytest

from tooljudge.runner.endpoints.backends.agent.returned import NoReply, reply_text

USER = {"role": "user", "content": "Hello"}


@pytest.mark.parametrize(
    "value",
    [
        iter(["H", "i"]),
        [USER, {"role": "assistant", "content": [{"type": "text", "text": "Hi"}]}],
        {"choices": [{"message": {"role": "assistant", "content": "Hi", "tool_calls": None}}]},
        {"messages": [USER, SimpleNamespace(content="Hi", tool_calls=[])]},
        SimpleNamespace(final_output="Hi"),
    ],
)
def test_the_reply_is_found(value):
    assert reply_text(value) == "Hi"


def test_a_structured_answer_is_its_json():
    assert reply_text(SimpleNamespace(output={"role": "admin"})) == '{"role":"admin"}'


@pytest.mark.parametrize("value", [[USER], {"content": None, "tool_calls": [{}]}, object()])
def test_anything_else_says_what_to_return(value):
    with pytest.raises(NoReply, match="Return the reply as text"):
        reply_text(value)
