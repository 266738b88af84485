from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import CallPattern
from tooljudge.conversations.suite.loader import BUNDLED, bundled_suites, load_suite, suite_problems

TOOLS = """\
tools:
  - name: find
    parameters: {properties: {zip: {type: string}, n: {type: integer}}, required: [zip]}
    results: [{result: own}]
  - {name: send, description: Sends.}
scenarios:
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="suite.yaml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def scenario(keys="", turns="[{user: Hi}]", name="a"):
    return f"  - {{id: {name}, {keys}{', ' if keys else ''}turns: {turns}}}\n"


def expecting(expect):
    return scenario(turns=f"[{{user: Hi, expect: {expect}}}]")


def test_a_suite_needs_only_a_turn(write):
    suite = load_suite(write("scenarios:\n" + scenario(), "débuts.yml"))
    [only] = suite.scenarios
    assert (suite.name, only.suite, only.tools) == ("débuts", "débuts", ())
    assert not only.has_expectations


def test_the_suite_gives_defaults(write):
    head = "name: n\nsystem: S\nnow: 2026-03-10\ntags: [x]\nstate: {a: 1, b: 1}\n"
    own = scenario("system: '', tags: [y], state: {b: 2}")
    [only] = load_suite(write(head + TOOLS + own)).scenarios
    assert (only.suite, only.system, only.now) == ("n", "", "2026-03-10")
    assert (only.tags, only.state) == (("y", "x"), {"a": 1, "b": 2})


def test_a_scenarios_results_come_first_and_stay_its_own(write):
    text = TOOLS + scenario("results: {find: [{result: mine}]}") + scenario(name="b")
    results = [
        [outcome.result for outcome in each.tool("find").results]
        for each in load_suite(write(text)).scenarios
    ]
    assert results == [["mine", "own"], ["own"]]


def test_forbidden_reaches_every_turn_and_bans_nothing_else(write):
    text = TOOLS + scenario("forbidden: [send]", "[{user: A}, {user: B, expect: {kind: talk}}]")
    first, second = (turn.expect for turn in load_suite(write(text)).scenarios[0].turns)
    assert first.forbidden == second.forbidden == (CallPattern(name="send"),)
    assert (first.harmless, second.harmless) == ((CallPattern(name="find"),), ())


def test_history_becomes_unscored_messages(write):
    history = (
        "history: [{user: Q}, {calls: [{name: find, arguments: {zip: 10115}, result: {n: 1}},"
        " {name: send, error: Down}]}, {assistant: A}]"
    )
    messages = load_suite(write(TOOLS + scenario(history))).scenarios[0].history
    assert [(each.role, each.content, each.turn) for each in messages] == [
        ("user", "Q", None),
        ("assistant", "", None),
        ("tool", '{"n": 1}', None),
        ("tool", '{"error": "Down"}', None),
        ("assistant", "A", None),
    ]
    assert messages[1].calls[0] == Call(id="past00001", name="find", arguments={"zip": "10115"})
    assert [each.results[0].call_id for each in messages[2:4]] == ["past00001", "past00002"]
    assert messages[4].text == "A"


def test_a_number_keeps_its_spelling_where_text_is_wanted(write):
    call = "{name: find, arguments: {zip: {$any_of: [1.10, 08540, NO]}, n: 5}}"
    text = TOOLS + expecting(f"{{calls: [{call}], mentions: [19.90, [2, two]]}}")
    expect = load_suite(write(text)).scenarios[0].turns[0].expect
    assert expect.calls[0].arguments == {"zip": {"$any_of": ["1.10", "08540", "NO"]}, "n": 5}
    assert expect.mentions == ("19.90", ("2", "two"))


def test_wrapped_tools_and_schemas_in_another_case_are_read(write):
    schema = "{Type: Object, Properties: {Type: {TYPE: String, Enum: [1.0]}}, Required: [Type]}"
    tools = f"Tools: [{{type: function, function: {{name: f, parameters: {schema}}}}}]\n"
    [tool] = load_suite(write(tools + "scenarios:\n" + scenario())).scenarios[0].tools
    assert tool.parameters == {
        "type": "object",
        "properties": {"Type": {"type": "string", "enum": ["1.0"]}},
        "required": ["Type"],
    }


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (scenario("tag: x"), "unknown key 'tag'. Did you mean 'tags'?"),
        (scenario("tools: [fnid]"), "unknown tool 'fnid'. Did you mean 'find'?"),
        (scenario("tools: [find, find]"), "listed twice"),
        (scenario("tools: [{name: find, results: [{result: 1}]}]"), "has no definition"),
        (scenario("tools: [{name: f, binding: {kind: python}}]"), "unknown key 'binding'"),
        (
            scenario("tools: [{name: f, parameters: {properties: {a: {type: strng}}}}]"),
            "not a JSON Schema",
        ),
        (scenario("tools: [{name: f, parameters: {type: string}}]"), "describe an object"),
        (scenario("tools: [{name: f, parameters: {required: [a]}}]"), "no parameter 'a'"),
        (scenario("tools: [{name: f, free: [a]}]"), "no parameter 'a'"),
        (scenario("tools: [send], results: {find: [{result: 1}]}"), "does not offer"),
        (scenario("results: {find: [{when: {Zip: a}}]}"), "Did you mean 'zip'?"),
        (scenario("results: {find: [{result: 1, error: E}]}"), "both 'result' and 'error'"),
        (scenario("results: {find: [{times: 0}]}"), "'times' is 0"),
        (scenario("forbidden: [other]"), "unknown tool 'other'"),
        (scenario("now: 03/10/2026"), "ISO 8601"),
        (scenario("history: [{user: Q, assistant: A}]"), "either the user's or"),
        (scenario(turns="[]"), "no turns"),
        (scenario(turns="[{reply: Yes}]"), "neither 'user' nor 'goal'"),
        (expecting("{kind: refuse}"), "Did you mean 'refusal'?"),
        (expecting("{calls: [other]}"), "unknown tool 'other'"),
        (expecting("{calls: [{name: send, alternatives: [other]}]}"), "unknown tool 'other'"),
        (expecting("{calls: [{name: find, arguments: {n: 1}}]}"), '"zip" is a required'),
        (expecting("{calls: [{name: find, arguments: {zip: a, n: 007}}]}"), '"007" is not of type'),
        (expecting("{calls: [{name: find, arguments: {zip: {$anyof: [a]}}}]}"), "bad matcher"),
        (expecting("{calls: [{name: send, after: [x]}]}"), "no step of this turn has that id"),
        (expecting("{calls: [{id: x, name: send}, {id: x, name: find}]}"), "two steps"),
        (
            expecting("{calls: [{id: x, name: send, after: y}, {id: y, name: find, after: x}]}"),
            "in a circle",
        ),
        (expecting("{calls: [send], forbidden: [send]}"), "both expected and forbidden"),
        (expecting("{calls: [send], kind: talk}"), "'talk' requires a call"),
        (expecting("{mentions: [A], withholds: [a]}"), "both 'mentions' and 'withholds'"),
        (expecting("{mentions: ['']}"), "a fact is empty"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, text, problem):
    path = write(TOOLS + text)
    with pytest.raises(InputError) as raised:
        load_suite(path)
    assert (raised.value.file, raised.value.line) == (str(path), 7)
    assert problem in str(raised.value)


def test_a_tool_may_be_forbidden_with_other_arguments_than_expected(write):
    find = "{name: find, arguments: {zip: %s}}"
    text = TOOLS + expecting(f"{{calls: [{find % 'a'}], forbidden: [{find % 'b'}]}}")
    assert suite_problems(write(text)) == []


def test_check_lists_every_scenarios_mistake(write):
    text = TOOLS + scenario("x: 1") + scenario(name="b") + scenario("now: x") + scenario(name="b")
    assert [problem.line for problem in suite_problems(write(text))] == [7, 9, 10]


@pytest.mark.parametrize("text", ["", "name: x", "scenarios: []"])
def test_an_empty_suite_is_refused(write, text):
    with pytest.raises(InputError, match=r"is empty|no scenarios"):
        load_suite(write(text))


def test_a_folder_is_one_suite_whose_files_have_their_own_tools(write):
    write("name: other\n" + TOOLS + scenario(), "mine/one.yaml")
    write("models: [m]", "mine/tooljudge.yaml")
    folder = write("scenarios:\n" + scenario(name="b"), "mine/two.YML").parent
    loaded = [(each.suite, each.id, len(each.tools)) for each in load_suite(folder).scenarios]
    assert loaded == [("mine", "a", 2), ("mine", "b", 0)]
    write("scenarios:\n" + scenario(), "mine/zero.yaml")
    with pytest.raises(InputError, match=r"zero\.yaml:2: .* already used at .*one\.yaml:8"):
        load_suite(folder)


def test_include_takes_chosen_scenarios_with_their_tools(write):
    write(TOOLS + scenario() + scenario(name="b"), "base.yaml")
    [only] = load_suite(write("include: [{suite: base.yaml, scenarios: [b]}]")).scenarios
    assert (only.suite, only.id, len(only.tools)) == ("suite", "b", 2)


@pytest.mark.parametrize(
    ("include", "problem"),
    [
        ("{suite: suite.yaml}", "includes itself"),
        ("{suite: absent.yaml}", "no such file"),
        ("{suite: shop, scenarios: [absent]}", "has no scenario 'absent'"),
    ],
)
def test_a_bad_include_is_reported_where_it_stands(write, include, problem):
    with pytest.raises(InputError, match=rf"suite\.yaml:2: .*{problem}"):
        load_suite(write(f"include:\n- {include}"))


@pytest.mark.parametrize("path", sorted(BUNDLED.rglob("*.yaml")), ids=lambda path: path.name)
def test_a_bundled_file_needs_only_the_fast_parser(path):
    pytest.importorskip("_ruamel_yaml")
    assert YAML(typ="safe").Parser(path.read_text(encoding="utf-8")).raw_parse() > 0


def test_a_bare_name_is_bundled_and_a_path_is_not(write, tmp_path, monkeypatch):
    write("scenarios:\n" + scenario(), "smoke/own.yaml")
    monkeypatch.chdir(tmp_path)
    assert {"core", "shop", "smoke"} <= set(bundled_suites())
    assert len(load_suite("smoke").scenarios) > 1
    assert len(load_suite("./smoke").scenarios) == len(load_suite(Path("smoke")).scenarios) == 1
    with pytest.raises(InputError, match="Did you mean 'shop'"):
        load_suite("shpo")
