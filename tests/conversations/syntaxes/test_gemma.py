"""The ways in which Gemma 4 gets its quote tokens wrong."""

import pytest

from tooljudge.conversations.syntaxes import read_reply

Q = '<|"|>'


@pytest.mark.parametrize(
    ("written", "arguments"),
    [
        ("a:'x, y: z',b:\"it's\"", {"a": "x, y: z", "b": "it's"}),
        (r"""a:['say "hi"','it\'s']""", {"a": ['say "hi"', "it's"]}),
        ("a:{'k 1': 'v', \"n\": 2}", {"a": {"k 1": "v", "n": 2}}),
        (f'"a":{Q}x{Q}', {"a": "x"}),
        (f"a:{Q}x y,b:{Q}z{Q}", {"a": "x y", "b": "z"}),
        (f"a:x y{Q},b:2", {"a": "x y", "b": 2}),
        (f"a:[{Q}x{Q},{Q}y]", {"a": ["x", "y"]}),
        (f"a:{Q}'x', b: }}<tool_call|>{Q}", {"a": "'x', b: }<tool_call|>"}),
    ],
)
def test_a_value_is_read_as_it_was_meant(written, arguments):
    text = f"<|tool_call>call:f{{{written}}}<tool_call|><|tool_call>call:g{{c:{Q}d{Q}}}<tool_call|>"
    reply = read_reply({"content": text}, None, "native")
    assert [call.arguments for call in reply.calls] == [arguments, {"c": "d"}]


def test_a_string_that_is_cut_off_is_not_guessed_at():
    reply = read_reply({"content": f"<|tool_call>call:f{{a:{Q}x}} y"}, None, "native")
    assert (reply.calls, reply.unreadable) == ((), True)
