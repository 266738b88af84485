import pytest

from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.syntaxes import read_reply

CALL = '{"name": "log_weight", "arguments": {"kg": 83.4}}'


def read(content, truncated=False):
    return read_reply(
        {"content": content}, [Tool(name="log_weight")], "native", truncated=truncated
    )


@pytest.mark.parametrize("call", [CALL, f"```json\n{CALL}\n```", f"tool_call\n{CALL}"])
def test_an_opening_tag_after_the_last_call_is_a_flaw_and_no_lost_call(call):
    reply = read(f"{call}\n<tool_call>\n")
    assert [one.arguments for one in reply.calls] == [{"kg": 83.4}]
    assert not reply.well_formed and not reply.unreadable


@pytest.mark.parametrize(
    ("content", "truncated"),
    [(f"{CALL}\n<tool_call>", True), (f'{CALL}\n<tool_call>{{"na', False), ("<tool_call>", False)],
)
def test_a_call_that_was_begun_is_still_lost(content, truncated):
    assert read(content, truncated).unreadable
