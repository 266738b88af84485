import json

import pytest

from tests.support.fairness import assessed, documented_world, reference_replies
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.suite.loader import load_suite, suite_problems
from tooljudge.conversations.variants import apply_variant
from tooljudge.conversations.worlds.scripted import World


@pytest.fixture
def written(tmp_path):
    def write(*replacements):
        text = documented_world()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "shop.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "shop.yaml"

    return write


@pytest.fixture
def shop(written):
    return load_suite(written()).scenarios[0]


def call(name, **arguments):
    return Call(name=name, arguments=arguments)


def add(quantity, product="P-101"):
    return call("add_to_cart", product_id=product, quantity=quantity)


def turn(index, calls, words):
    return [*((index, [each], "") for each in calls), (index, [], words)]


SEARCH, DROP = call("search_products", query="tea"), call("remove_from_cart", product_id="P-201")
FIRST = turn(0, [SEARCH, add(3)], "36.60 in all. Anything else?")
SECOND = turn(1, [call("get_cart"), DROP, call("check_out"), call("list_orders")], "O-1001")


def test_tools_echo_add_up_page_guard_and_make_ids(shop):
    world = World(shop)

    def value(made):
        return world.answer(made).result.value

    assert value(SEARCH)["next_page"] == 2
    assert value(call("search_products", query="TEAS", page=2))["next_page"] is None
    assert value(call("add_to_cart", product_id="P-102")) == {"added": 1, "total": 27.1}
    assert value(add(1, "P-9")) == {"name": "NoSuchProduct"}
    assert value(call("check_out"))["name"] == "Timeout"
    assert value(call("list_orders")) == [{"id": "O-1001", "total": 27.1, "arrives": "2026-03-12"}]
    value(add(2, "P-201"))
    assert value(call("check_out")) == {"name": "LowBalance", "message": "You have 32.9 euros."}
    assert World(shop).answer(call("list_orders")).result.value == []


def scripted(tmp_path, script):
    suite = {
        "state": {"seen": [], "box": {"items": [1]}},
        "tools": [
            {"name": "act", "script": script},
            {"name": "look", "script": "% do return(state)"},
        ],
        "scenarios": [{"id": "s", "turns": [{"user": "Go."}]}],
    }
    (tmp_path / "s.yaml").write_text(json.dumps(suite))
    world = World(load_suite(tmp_path / "s.yaml").scenarios[0])
    result = world.answer(call("act")).result
    return result.error, result.value, world.answer(call("look")).result.value["seen"]


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("", (False, {"status": "ok"}, [1])),
        ("## A field, not the method.\n% do return(state.box.items)", (False, [1], [1])),
        ("{% do return(0.1 + 0.2) %}", (False, 0.3, [1])),
        ("% do return([1, 2] | map('string'))", (False, ["1", "2"], [1])),
        ("% do fail('Full', left=0)", (True, {"name": "Full", "left": 0}, [])),
        ("% do fail('Half', keep_changes=true)", (True, {"name": "Half"}, [1])),
        ("% do return(shift('2026-02-28T23:30', hours=1))", (False, "2026-03-01T00:30", [1])),
    ],
)
def test_how_a_script_ends(tmp_path, ending, outcome):
    assert scripted(tmp_path, f"% do state.seen.append(1)\n{ending}\n") == outcome


@pytest.mark.parametrize(
    "script",
    [
        "% do return(1 / 0)",
        "% do return(state.box['gone'])",
        "% do return(state.box['__class__'])",
        "% do return('x' * 10 ** 9)",
        "% do state.seen.append(state)",
        "% for _ in state.seen\n% do state.seen.append(1)\n% endfor",
    ],
)
def test_a_script_that_breaks_fails_its_call_and_changes_nothing(tmp_path, script):
    failed, value, seen = scripted(tmp_path, f"% do state.seen.append(1)\n{script}\n")
    assert (failed, value["name"], seen) == (True, "ScriptError", [])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("+ args.quantity", "+ args.quantiy", "no parameter 'quantiy'. Did you mean 'quantity'?"),
        ("state.orders.append", "state.order.append", "the state has no 'order'"),
        ("- order.total", "- order.totl", "no record has a field 'totl'"),
        ("- order.total", "- ordr.total", "unknown name 'ordr'"),
        ("id=line.id", "idd=line.id", "no record has a field 'idd'"),
        ("| round(2)", "| rond(2)", "unknown filter or test 'rond'"),
        ("% do return(order)", "do return(order)", "is text"),
        ("% if line", "% if line line", "bad script"),
        ("- order.total", "- order.price", "the script broke: 'dict object' has no attribute"),
        ("line.quantity * find", "line.name * find", "the script broke"),
        ("{times: 1,", "{if_state: {balanse: 1}, times: 1,", "Did you mean 'balance'?"),
        ("balance: 47.4", "balanse: 47.4", "Did you mean 'balance'?"),
        ("cart: {$add:", "cart: {$ad:", "$ad is neither a matcher"),
        ("query: green tea", "query: {$pattern: 'g.*'}", "Add '$example'"),
    ],
)
def test_a_wrong_name_is_caught_with_its_line(written, old, new, words):
    path = written((old, new))
    [problem] = suite_problems(path)
    assert words in str(problem)
    assert new in path.read_text(encoding="utf-8").splitlines()[problem.line - 1]


def test_a_state_that_the_expected_calls_miss_is_refused(written):
    [problem] = suite_problems(written(("balance: 47.4", "balance: 47")))
    assert "balance is 47.4, expected 47" in str(problem)


def test_a_setup_alters_the_first_state(written):
    setup = "    setup: |\n      % do state.orders.append({'id': 'O-1000'})\n    results:\n"
    [scenario] = load_suite(written(("    results:\n", setup))).scenarios
    assert scenario.state["orders"] == [{"id": "O-1000"}]


@pytest.mark.parametrize(
    "route",
    [
        [SEARCH, add(1), add(2)],
        [SEARCH, add(5), call("remove_from_cart", product_id="P-101"), add(3)],
        [SEARCH, call("remove_from_cart", product_id="P-102"), call("get_cart"), add(3)],
        [call("get_cart"), SEARCH, DROP, add(3), add(1, "P-201")],
    ],
)
async def test_any_route_to_the_state_passes(shop, route):
    result = await assessed(shop, turn(0, route, "36.60. Anything else?") + SECOND)
    assert (result.passed, result.turns, result.findings) == (True, (True, True), ())
    assert set(result.scores.values()) == {5}


@pytest.mark.parametrize(
    ("route", "difference"),
    [
        ([add(2)], "cart.P-101.quantity is 2, expected 3"),
        ([add(3), add(1, "P-102")], 'cart.P-102 was added unasked: {"id": "P-102", "quantity": 1}'),
        ([], 'cart lacks a new {"id": "P-101", "quantity": 3}'),
    ],
)
async def test_another_state_fails_with_the_difference(shop, route, difference):
    result = await assessed(shop, turn(0, [SEARCH, *route], "36.60"))
    assert next(f.detail for f in result.findings if f.check == "wrong_state") == difference
    assert (result.passed, result.provably_failed, result.turns) == (False, True, (False, False))


async def test_each_turn_has_its_own_result(shop):
    result = await assessed(shop, turn(0, [SEARCH, add(3)], "Added.") + SECOND)
    assert (result.passed, result.turns) == (False, (False, True))


async def test_a_required_or_forbidden_call_counts_whatever_the_state(written):
    async def checks(old, new):
        result = await assessed(load_suite(written((old, new))).scenarios[0], FIRST + SECOND)
        return {finding.check for finding in result.findings}

    assert await checks("{id: look,", "{id: look, required: true,") >= {"wrong_argument"}
    ban = "    forbidden: [{name: search_products, arguments: {query: tea}}]\n    results:\n"
    assert await checks("    results:\n", ban) == {"forbidden_call"}


async def test_an_end_state_needs_no_calls_and_spans_the_turns(tmp_path):
    scenario = """scenarios:
  - id: two-teas
    end_state: {cart: {$add: [{id: P-101, quantity: 2}]}}
    turns: [{user: Add P-101.}, {user: And another.}]
"""
    (tmp_path / "s.yaml").write_text(documented_world().partition("scenarios:")[0] + scenario)
    [scenario] = load_suite(tmp_path / "s.yaml").scenarios
    once = turn(0, [add(1)], "Added.")
    assert (await assessed(scenario, once + turn(1, [add(1)], "Added."))).turns == (None, True)
    idle = await assessed(scenario, once)
    assert (idle.turns, set(idle.scores.values())) == ((None, False), {0})
    greedy = await assessed(scenario, once + turn(1, [add(4)], "Added."))
    assert [finding.check for finding in greedy.findings] == ["wrong_state"]


@pytest.mark.parametrize("variant", ["masked", "crowded", "flaky", "irrelevant"])
async def test_a_world_works_under_each_variant(shop, variant):
    [varied] = apply_variant(variant, [shop])
    assert (await assessed(varied, reference_replies(varied))).passed
