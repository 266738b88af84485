import json
from contextlib import suppress
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject, Record
from tooljudge.conversations.base.yamlfile import read_yaml
from tooljudge.conversations.base.yamltree import parse_tree

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)


class Settings(Record):
    name: str
    mode: Literal["auto", "native"] = "auto"
    base_url: str = ""
    trials: int = Field(default=1, ge=1)
    tags: tuple[str, ...] = ()
    data: JsonObject = Field(default={})


@pytest.fixture
def document(tmp_path):
    def write(text):
        path = tmp_path / "file.yaml"
        path.write_text(text, encoding="utf-8")
        return read_yaml(path)

    return write


@pytest.mark.parametrize("pure", [False, True])
def test_only_what_json_would_type_is_not_text(pure):
    texts = ["08540", "NO", "on", "1_000", "12:30", "2026-03-10", "+4412", "0x1F", ".inf", "1e999"]
    assert parse_tree(f"[{', '.join(texts)}]", pure=pure).value == texts
    typed = parse_tree("[5, -1.5, 1e3, TRUE, false, null, '5', !!str 5, {7: a}]", pure=pure).value
    assert json.dumps(typed) == '[5, -1.5, 1000.0, true, false, null, "5", "5", {"7": "a"}]'


def test_text_within_brackets_may_hold_a_colon_or_a_question_mark():
    assert parse_tree("{at: 2026-03-11T15:00}").value == {"at": "2026-03-11T15:00"}
    assert parse_tree("{user: Why not?}").value == {"user": "Why not?"}


@pytest.mark.parametrize("pure", [False, True])
def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(pure):
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\nd: *a"
    data = parse_tree(text, pure=pure).value
    assert (data["c"], data["d"]) == ({"x": 3, "y": 1, "z": 2}, {"x": 1, "y": 1})


MANY_ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
DEEP_ALIASES = "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99))


@pytest.mark.parametrize("pure", [False, True])
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: 2\na: 3", 3, "'a' is repeated from line 1"),
        ("a:\n\tb: 1", 2, "Indent with spaces"),
        ("a: 1\nuser: Note: call me", 2, "put it in quotes"),
        ("a: {city: Paris, France}", 1, "'France' has no value"),
        ("a: 1\nuser: Où est la commande #123?", 2, "would drop '#123'"),
        ("a:\xa0x\n\nb: 1", 3, "Line 1 has a no-break space"),
        ("```yaml\na: 1\n```", 1, "Markdown fence"),
        ("a: 1\n---\nb: 2", 2, "second YAML document"),
        ("a: !custom 1", 1, "tag '!custom' is not supported"),
        ("a: &a [*a]", 1, "no finished anchor"),
        ("a: {[name]: 1}", 1, "a key must be text"),
        ("a: 1\nb: \x1b[0m", 2, "U+001B"),
        ("a: {<<: 5}", 1, "merges only mappings"),
        ("[" * 200, 1, "limit of 64 levels"),
        (MANY_ALIASES, 7, "aliases expand past the limit"),
        (DEEP_ALIASES, 64, "limit of 64 levels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_yaml_gets_its_line_and_cause(text, line, cause, pure):
    with pytest.raises(InputError) as raised:
        parse_tree(text, pure=pure)
    assert raised.value.line == line
    assert cause in str(raised.value)


def test_keys_and_choices_ignore_case_but_data_keeps_it(document):
    text = "NAME: 1.10\nMode: NATIVE\nbase-url: x\ntags: one\ntrials:\ndata: {UserId: A}"
    assert document(text).validate(Settings) == Settings(
        name="1.10", mode="native", base_url="x", tags=("one",), data={"UserId": "A"}
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: a\ntrails: 2", ":2: unknown key 'trails'. Did you mean 'trials'?"),
        ("name: a\nmode: nativ", ":2: 'mode' cannot be \"nativ\". Did you mean 'native'?"),
        ("name: a\n\nTrials: 0", ":3: 'trials' is 0: input should be greater than or equal to 1"),
        ("name: a\ntrials: true", ":2: 'trials' must be a number"),
        ("name: a\nName: b", ":2: the key 'name' is repeated as 'Name'"),
        ("name: a\ntags:\n- b\n- c: d", ":4: item 2 of 'tags' must be text, but is a mapping"),
        ("mode: auto", ":1: the file has no 'name'"),
        ("# nothing\n", ":1: the file is empty"),
    ],
)
def test_a_wrong_value_gets_its_file_line_and_fix(document, text, message):
    with pytest.raises(InputError) as raised:
        document(text).validate(Settings)
    assert f"file.yaml{message}" in str(raised.value)


@SEEDED
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text("a #:é'\"\n"),
        lambda inner: st.lists(inner) | st.dictionaries(st.text("ab<1"), inner),
        max_leaves=8,
    )
)
def test_json_is_read_as_json_reads_it(value):
    assert parse_tree(json.dumps(value)).value == value


@SEEDED
@given(st.text("a1 \n\t:-[]{},&*!#?|>'\"<%\\\u2028\ufeff", max_size=30))
def test_any_text_gives_json_or_an_input_error(text):
    with suppress(InputError):
        value = parse_tree(text).value
        assert json.loads(json.dumps(value)) == value
