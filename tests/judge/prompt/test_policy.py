import pytest

from tooljudge.judge.prompt.policy import pieces_of, rules_of

POLICY = """\
# Refunds

You work for a shop. Never refund more
than 50 euros.

- Ask first. Then act.
  * Only once.
2. Be brief,
   and Kind.
Speak English
```
{"name": "refund"}
```
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rule_is_a_list_item_or_a_sentence(newline):
    assert rules_of(POLICY.replace("\n", newline)) == [
        "You work for a shop.",
        "Never refund more than 50 euros.",
        "Ask first. Then act.",
        "Only once.",
        "2. Be brief, and Kind.",
        "Speak English",
    ]


def test_what_is_no_rule_is_still_shown():
    others = [piece.text for piece in pieces_of(POLICY) if not piece.is_rule]
    assert others == ["# Refunds", "```", '{"name": "refund"}', "```"]
