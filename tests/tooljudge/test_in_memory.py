import json
import re
from dataclasses import replace

import pytest
from pydantic import BaseModel

from tests.support.reference_pages import DOCS
from tests.support.weather_log import TOOLS, weather_messages
from tooljudge import Evaluator, InputError, score, score_async

OSLO = {"calls": [{"name": "get_weather", "arguments": {"city": "Oslo"}}], "mentions": "drizzle"}


def test_the_manuals_example_runs(capsys):
    page = (DOCS / "api.md").read_text("utf-8").partition("## Scoring in memory")[2]
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("False wrong_argument ")


@pytest.mark.parametrize("judge", [(), "harsh"])
@pytest.mark.parametrize("suite", [None, "weather.yaml"])
@pytest.mark.parametrize("city", ["Oslo", 7])
def test_it_gives_what_a_stored_run_gives_and_writes_nothing(cli, judge, suite, city):
    cli.serve()
    log = {"messages": weather_messages(city), "tools": TOOLS}
    path = cli.write("log.json", json.dumps(log))
    files = set(cli.folder.iterdir())
    scored = score(log["messages"], TOOLS, judge=judge, suite=suite)
    assert set(cli.folder.iterdir()) == files
    with Evaluator() as evaluator:
        evaluator.import_files(path, suite=suite)
        if judge:
            evaluator.judge(judges=judge)
        stored = evaluator.conversation(1)
    assert scored.conversation.result == replace(stored.result, id=0, run=0)
    assert scored.findings == stored.assessment.findings
    assert bool(scored.conversation.verdicts) == bool(judge)


async def test_both_forms_work_inside_an_event_loop():
    assert (await score_async(weather_messages(), TOOLS, expect=OSLO)).passed is True
    assert score(weather_messages("Lima"), TOOLS, expect=OSLO).passed is False


def test_one_expectation_is_the_last_turns_and_a_list_has_one_for_each():
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]
    messages += weather_messages()
    assert score(messages, TOOLS, expect=OSLO).passed is True
    assert score(messages, TOOLS, expect=[None, OSLO]).passed is True
    assert score(messages, TOOLS, expect=[OSLO, None]).passed is False


def test_the_answer_to_an_expected_question_opens_no_turn():
    messages = [
        {"role": "user", "content": "How is the weather?"},
        {"role": "assistant", "content": "In which city?"},
        *weather_messages(),
    ]
    expect = {
        "questions": [{"id": "ask", "example": "Where?", "reply": "Oslo"}],
        "calls": [OSLO["calls"][0] | {"after": ["ask"]}],
    }
    assert score(messages, TOOLS, expect=expect).passed is True


def test_an_sdks_objects_stand_for_dicts():
    class Said(BaseModel):
        role: str
        content: str

    messages = [*weather_messages()[:-1], Said(role="assistant", content="There is drizzle.")]
    assert score(messages, TOOLS, expect=OSLO).passed is True


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"expect": {"call": []}}, "expect: unknown key 'call'. Did you mean 'calls'"),
        ({"expect": {"calls": ["get_wether"]}}, "Did you mean 'get_weather'"),
        ({"expect": [OSLO, OSLO]}, "2 expectations for 1 user messages"),
        ({"expect": OSLO, "tools": None}, "need the tools"),
        ({"expect": OSLO, "suite": "smoke"}, "Keep one"),
        ({"messages": [object()]}, "not JSON"),
        ({"messages": "log.json"}, "are text"),
        ({"messages": []}, "no conversation"),
        ({"juge": "big"}, "no option 'juge'"),
    ],
)
def test_bad_input_names_its_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        score(**{"messages": weather_messages(), "tools": TOOLS} | given)


@pytest.mark.parametrize("name", ["#/$defs/{}", "#{}"])
def test_references_that_multiply_are_refused_and_a_recursive_schema_is_checked(name):
    def tools(definitions):
        named = {key: one | {"$anchor": key} for key, one in definitions.items()}
        schema = {"properties": {"city": {"$ref": name.format("d0")}}, "$defs": named}
        return [{"name": "get_weather", "parameters": schema}]

    doubling = {f"d{at}": {"anyOf": [{"$ref": name.format(f"d{at + 1}")}] * 2} for at in range(14)}
    for definitions in (doubling | {"d14": {}}, {"d0": {"allOf": [{"$ref": name.format("d0")}]}}):
        with pytest.raises(InputError, match="multiply or go in a circle"):
            score(weather_messages(), tools(definitions))
    tree = tools({"d0": {"type": "array", "items": {"$ref": name.format("d0")}}})
    assert score(weather_messages([[], [[]]]), tree).findings == ()
    assert score(weather_messages([[7]]), tree).findings[0].check == "invalid_arguments"


def test_by_questions_too_it_gives_what_a_stored_run_gives(cli):
    cli.serve(lambda body: "No")
    log = {"messages": weather_messages(), "tools": TOOLS}
    scored = score(log, judge="small:2b")
    cli.ok("import", cli.write("log.json", json.dumps(log)))
    cli("judge", "--judge", "small:2b")
    with Evaluator() as evaluator:
        stored = evaluator.conversation(1)
    assert (scored.scores, scored.conversation.verdicts) == (stored.result.scores, stored.verdicts)
    assert stored.verdicts["small:2b"]["output"].answers
