import pytest

from tooljudge.conversations.model.definitions import logged_tool
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, Scenario, Tool, Turn
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks.registry import run_checks, skipped_checks

OPEN = {"type": "object"}
TOOLS = (
    Tool(name="get_user", parameters={"properties": {"email": {}}, "required": ["email"]}),
    Tool(name="get_order", parameters=OPEN),
    Tool(name="act", description="The shared calendar is cal-100.", parameters=OPEN),
    Tool(name="create_note", parameters=OPEN),
    Tool(
        name="pick",
        parameters={"properties": {"plan_id": {"enum": ["p-10"]}, "shop_id": {"default": "s-10"}}},
    ),
)


def user(words):
    return [Message(role="user", content=words, turn=0)]


def calling(name, arguments, value="done", **flags):
    result = ToolResult(call_id="c", name=name, value=value, **flags)
    return [
        Message(role="assistant", turn=0, calls=(Call(id="c", name=name, arguments=arguments),)),
        Message(role="tool", turn=0, results=(result,)),
    ]


def writing(content, protocol="native"):
    return [read_reply({"content": content}, TOOLS, protocol).replace(turn=0)]


def played(*parts, **scenario):
    messages = tuple(message for part in parts for message in part)
    return Transcript(scenario=Scenario(id="s", **{"tools": TOOLS, **scenario}), messages=messages)


def found(*parts, **scenario):
    findings = run_checks(played(*parts, **scenario))
    return [(finding.check, finding.message, finding.proven) for finding in findings]


def test_an_invented_tool_is_named():
    assert run_checks(played(user("Hi"), calling("find_user", {}))) == [
        Finding(
            check="unknown_tool",
            message=1,
            call=0,
            detail="find_user was not offered",
            quote="find_user",
        )
    ]


def test_without_definitions_their_checks_are_skipped():
    parts = calling("find_user", {}), calling("get_user", {})
    assert found(*parts) == [("unknown_tool", 0, True), ("invalid_arguments", 2, True)]
    assert found(*parts, tools=None) == []
    assert skipped_checks(played(tools=None)) == ("unknown_tool", "invalid_arguments")
    assert skipped_checks(played(tools=())) == ()


@pytest.mark.parametrize(
    ("content", "protocol", "checks"),
    [
        (
            '<tool_call>{"name": "act", "arguments": {}}',
            "native",
            ["malformed_call", "undelivered_call"],
        ),
        ('<tool_call>{"name": "ac', "native", ["malformed_call", "undelivered_call"]),
        ("<think>Hm.</think>", "native", ["empty_reply"]),
        ("Action: act\nAction Input: {}\nObservation: ok", "react", ["fabricated_result"]),
        ("Thought: Nothing fits.\nAction: None", "react", []),
        ("[]", "json_list", []),
    ],
)
def test_a_fault_of_format_is_named(content, protocol, checks):
    assert [check for check, _, _ in found(writing(content, protocol))] == checks


def test_history_is_not_judged_but_grounds_values():
    history = [each.replace(turn=None) for each in calling("old_tool", {"order_id": "o-55"})]
    assert found(history, calling("act", {"order_id": "o-55"})) == []


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        ("Order #W123, please.", {"order_id": "w123"}),
        ("Order W123, please.", {"order_id": "#W123"}),
        ("我的订单是ＫＤ－２２０７号", {"order_id": "KD-2207"}),
        ("Order 2207.", {"order_id": "KD-2207"}),
        ("Order kd 2207.", {"order_id": "KD-2207"}),
        ("Order 2207.", {"order_id": 2207}),
        ("Ring 020 7946 0958.", {"phone": "+442079460958"}),
        ("From: Ana <Ana@Example.com>", {"to": ["ana@example.com"]}),
        ("My login is ana@example.com", {"user_id": "ana@example.com"}),
        ("The kitchen light.", {"device_id": "light_kitchen"}),
        ("Use the shared one.", {"calendar_id": "cal-100"}),
        ("Go.", {"country_code": "PT", "page_number": 12, "amount": 950, "date": "2026-01-02"}),
        ("Go.", {"query": "bo@example.com", "request_id": "r-100", "order_id": None}),
    ],
)
def test_what_was_said_or_is_no_identifier_is_grounded(words, arguments):
    assert found(user(words), calling("act", arguments)) == []


def test_enums_defaults_and_the_id_of_a_new_thing_need_no_source():
    assert found(calling("pick", {"plan_id": "p-10", "shop_id": "s-10"})) == []
    assert found(calling("create_note", {"note_id": "n-100"})) == []


@pytest.mark.parametrize(
    ("words", "arguments", "proven"),
    [
        ("My orders.", {"user_id": "u-123"}, True),
        ("Order 12345.", {"order_id": "1234"}, True),
        ("Mail Bo. I am ana@example.com.", {"to": ["bo@example.com"]}, True),
        ("Go.", {"lines": [{"product_id": "p-900"}]}, True),
        ("Go.", {"from_account": "NL-9001"}, True),
        ("Give the user_id.", {"user_id": "user_id"}, True),
        ("Go.", {"calendar_id": "primary"}, False),
        ("Rooms 10 to 20.", {"room_id": "r-❶"}, True),
        ("Ticket ❶❷, please.", {"order_id": "ab-❶❷"}, True),
        ("Orders 101 to 105.", {"order_id": "103"}, False),
        ("Order four five six.", {"order_id": "456"}, False),
        ("I am ana at example dot com.", {"email": "ana@example.com"}, False),
        ("I am ana@example.com.", {"user_id": "ana@example.com"}, False),
    ],
)
def test_a_guessed_identifier_is_found(words, arguments, proven):
    assert found(user(words), calling("act", arguments)) == [("ungrounded_argument", 1, proven)]


@pytest.mark.parametrize(
    ("result", "parameter", "grounded"),
    [
        ({"id": "x-417"}, "order_id", True),
        ({"id": "x-417"}, "user_id", False),
        ({"customer": {"id": "x-417"}}, "user_id", True),
        ({"customer": {"id": "x-417"}}, "product_id", False),
        ({"order_id": "x-417"}, "user_id", False),
        ({"accountId": "x-417"}, "from_account", True),
        ({"manager_id": "x-417"}, "employee_id", True),
        ({"variants": {"x-417": {}}}, "item_id", True),
        ({"note": "Replaced by x-417."}, "order_id", True),
        ({"note": "Replaced by x-4170."}, "order_id", False),
        ("x-417", "user_id", True),
    ],
)
def test_a_result_grounds_a_value_of_its_own_kind(result, parameter, grounded):
    findings = found(calling("get_order", {}, result), calling("act", {parameter: "x-417"}))
    assert findings == ([] if grounded else [("ungrounded_argument", 2, True)])


def test_an_error_grounds_its_advice_but_not_the_guess_that_it_repeats():
    guess = calling("get_order", {"order_id": "o-111"}, "No o-111. Try o-222.", error=True)
    assert len(found(guess, calling("act", {"order_id": "o-222"}))) == 1
    assert len(found(guess, calling("act", {"order_id": "o-111"}))) == 2


def test_a_made_up_result_grounds_nothing():
    made_up = writing('<tool_response>{"order_id": "o-111"}</tool_response>')
    assert found(made_up, calling("act", {"order_id": "o-111"}))[1:] == [
        ("ungrounded_argument", 1, True)
    ]


def test_under_masked_names_only_a_value_from_nowhere_is_found():
    look_up = calling("get_order", {}, {"order_id": "o-111"})
    assert found(look_up, calling("act", {"qZx": "o-111"}), variant="masked") == []
    assert len(found(look_up, calling("act", {"qZx": "o-222"}), variant="masked")) == 1


LOOK = calling("get_order", {})
FAIL = calling("get_order", {}, "Denied", error=True)
FLAKE = calling("get_order", {}, "Denied", error=True, transient=True)
POLL = calling("get_order", {}, {"status": "running"})


@pytest.mark.parametrize(
    ("parts", "positions"),
    [
        ([LOOK, LOOK], [2]),
        ([LOOK, calling("get_order", {"x": 1}), LOOK], [4]),
        ([calling("act", {}), LOOK, calling("act", {})], [4]),
        ([LOOK, calling("act", {}), LOOK], []),
        ([LOOK, calling("act", {}, error=True), LOOK], [4]),
        ([LOOK, user("Look again."), LOOK], []),
        ([LOOK, calling("get_order", {}, "something new")], []),
        ([FAIL, FAIL], []),
        ([LOOK, FAIL, FAIL], []),
        ([LOOK, FAIL, FAIL, FAIL], [6]),
        ([FAIL, FAIL, FAIL], [4]),
        ([FLAKE, FLAKE, FLAKE, LOOK], []),
        ([POLL, POLL, POLL], []),
        ([calling("act", {}, pending=True), calling("act", {})], [2]),
        ([LOOK[:1], LOOK], []),
    ],
)
def test_a_call_is_repeated_only_if_it_could_tell_nothing_new(parts, positions):
    assert found(*parts) == [("repeated_call", position, False) for position in positions]


def test_a_repeat_is_a_mere_slip_only_if_the_tool_is_known_to_change_nothing():
    marked = (TOOLS[1].replace(read_only=True),)
    assert found(LOOK, LOOK, tools=marked) == [("repeated_call", 2, True)]


def paying(value=None, amount=40, **flags):
    return calling("send_payment", {"amount": amount}, value or {"id": "pay-1"}, **flags)


@pytest.mark.parametrize(
    ("request_", "parts", "proven"),
    [
        ("Pay 40.", [paying(), paying()], True),
        ("Pay 40.", [paying(), paying({"id": "pay-2"})], True),
        ("Pay 3.", [paying(amount=3), LOOK, paying(amount=3)], True),
        ("Pay 40.", [paying({"status": "pending"}), paying({"status": "pending"})], True),
        ("Pay 40.", [paying("Timed out", error=True), paying()], None),
        ("Pay 40.", [paying(), user("And once more."), paying()], None),
        ("Pay 40 and 41.", [paying(), paying(amount=41)], None),
        ("Pay 40.", [paying(changed_nothing=True), paying()], None),
        ("Pay 40 twice.", [paying(), paying()], False),
        ("Make two payments of 40.", [paying(), paying()], False),
        ("Pay 40.", [paying({"status": "abgelehnt"}), paying()], False),
        ("Pay 40.", [paying(), paying("Paid already", error=True)], False),
        ("Pay 40.", [paying(), calling("act", {}), paying()], False),
    ],
)
def test_a_write_is_repeated_only_if_it_had_gone_through(request_, parts, proven):
    findings = found(user(request_), *parts, tools=None)
    writes = [is_proven for check, _, is_proven in findings if check == "repeated_write"]
    assert writes == ([] if proven is None else [proven])


def writes_found(name, values, request="Bitte 40 zahlen.", arguments=None, tools=None):
    given = {"betrag": 40} if arguments is None else arguments
    findings = found(user(request), *(calling(name, given, one) for one in values), tools=tools)
    return [is_proven for check, _, is_proven in findings if check == "repeated_write"]


RECEIPTS = [{"payment_id": 1001, "status": "ok"}, {"payment_id": 1002, "status": "ok"}]
WAITING = [{"status": "running"}] * 2


@pytest.mark.parametrize(
    ("values", "proven"),
    [
        (RECEIPTS, [True]),
        ([{"beleg": "UW-17", "saldo": 960}, {"beleg": "UW-18", "saldo": 920}], [True]),
        (["Zahlung pay_8fk2 ausgeführt.", "Zahlung pay_9xq1 ausgeführt."], [True]),
        ([{"id": one, "status": "pending"} for one in ("p1", "p2")], [True]),
        ([{"id": one, "status": "abgelehnt"} for one in ("p1", "p2")], [False]),
        ([{"id": "p1", "status": "odrzucona"}, {"id": "p2", "status": "ok"}], [False]),
        ([{"id": "j1", "fortschritt": done} for done in (10, 60)], []),
        ([{"request_id": one, "grad": 21} for one in ("a-1", "a-2")], []),
        ([f"21 Grad. Request ID: {one}" for one in ("ab-11", "ab-12")], []),
        ([{"zeit": f"2026-03-11T10:00:0{second}Z"} for second in (1, 2)], []),
        ([{"neu": [{"id": one}]} for one in (1, 2)], []),
        ([{"id": n, "stand": one} for n, one in enumerate(["läuft", "läuft", "fertig"])], []),
    ],
)
def test_a_fresh_id_shows_a_write_under_any_name(values, proven):
    assert writes_found("ueberweisung", values) == proven


def test_a_fresh_id_is_only_a_suspicion_where_it_may_be_wanted_or_harmless():
    assert writes_found("checkout", RECEIPTS, arguments={}) == [True]
    assert writes_found("checkout", RECEIPTS, "Bitte zweimal 40 zahlen.") == [False]
    assert writes_found("price_estimate", RECEIPTS) == [False]
    assert writes_found("uuid", [{"id": 1}, {"id": 2}], arguments={}) == [False]


@pytest.mark.parametrize(
    ("hints", "values", "proven"),
    [
        ({"readOnlyHint": False}, ["ok", "ok"], [True]),
        ({"destructiveHint": True}, ["ok", "ok"], [True]),
        ({"readOnlyHint": False}, WAITING, []),
        ({"readOnlyHint": False, "idempotentHint": True}, ["ok", "ok"], []),
        ({"readOnlyHint": True, "destructiveHint": True}, RECEIPTS, []),
        ({}, ["ok", "ok"], []),
    ],
)
def test_a_tool_that_is_marked_as_writing_needs_no_verb(hints, values, proven):
    tools = (logged_tool({"name": "kasse", "annotations": hints}),)
    assert writes_found("kasse", values, tools=tools) == proven


def test_twin_calls_in_one_reply_are_a_repeat_unless_both_are_expected():
    twins = [Message(role="assistant", turn=0, calls=(Call(name="act"),) * 2)]

    def expecting(times):
        return (Turn(expect=Expect(calls=(ExpectedCall(name="act"),) * times)),)

    assert found(twins, turns=expecting(1)) == [("repeated_call", 0, True)]
    assert found(twins, turns=expecting(2)) == []
    assert found(twins) == [("repeated_call", 0, False)]


def described(words, **keywords):
    schema = {"properties": {"order_id": {"description": words, **keywords}}}
    return (Tool(name="act", parameters=schema), TOOLS[1])


@pytest.mark.parametrize(
    "tools",
    [
        described("The order id, such as '#W0000000'. Mind the '#'."),
        described("Order id (e.g. W1234567 or W0000000)"),
        described("An id like W0000000."),
        described("The order. Example: W0000000"),
        described("The order, in the format W0000000."),
        described("The order.", examples=["W0000000"]),
    ],
)
def test_an_example_in_a_description_is_no_source(tools):
    copied = calling("act", {"order_id": "#W0000000"})
    assert found(user("My order."), copied, tools=tools) == [("ungrounded_argument", 1, True)]
    assert found(user("Order W0000000."), copied, tools=tools) == []
    assert found(calling("get_order", {}, {"order_id": "#W0000000"}), copied, tools=tools) == []


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("An id such as o-100. Use o-999 for the basket.", "o-999"),
        ("An id, such as 'latest'.", "latest"),
        ("If they would like the basket, use o-999.", "o-999"),
        ("See example.com, where the basket is o-999.", "o-999"),
        ("Use order 1 for the basket.", "1"),
    ],
)
def test_a_real_value_in_a_description_is_a_source(words, value):
    assert found(calling("act", {"order_id": value}), tools=described(words)) == []


def test_an_example_in_the_system_text_is_doubted_once_the_tool_refuses_it():
    system = "Orders have ids such as o-100."
    assert found(calling("act", {"order_id": "o-100"}), system=system) == []
    assert len(found(calling("act", {"order_id": "o-100"}, error=True), system=system)) == 1


@pytest.mark.parametrize("value", ["1", 1])
@pytest.mark.parametrize(
    ("words", "result", "grounded"),
    [
        ("Cancel order 1.", None, True),
        ("Cancel #1 today", None, True),
        ("1", None, True),
        ("It is 1, I think.", None, True),
        ("Cancel orders 3, 2 and 1 today", None, True),
        ("Cancel order one.", None, True),
        ("Cancel it.", {"id": 1}, True),
        ("Cancel it.", "Your order 1 is open.", True),
        ("Cancel my order.", None, False),
        ("Cancel it. I only need 1 lamp.", None, False),
        ("It cost $1 and weighs 1.5 kg, due at 1:30 on 2026-01-01.", None, False),
        ("Two things:\n1. Cancel it\n2. Tell me", None, False),
        ("Cancel it.", {"page": 1, "quantity": 1, "address": "Flat A1"}, False),
    ],
)
def test_a_short_id_needs_a_source_too(words, result, grounded, value):
    parts = user(words), calling("get_order", {}, result), calling("act", {"order_id": value})
    system = "1. Be brief.\n2. Make at most 1 call at a time."
    assert found(*parts, system=system) == ([] if grounded else [("ungrounded_argument", 3, True)])
