"""A small shop's tools, and an author that writes a sound draft for any brief about them."""

import json
import re


def definition(name, description, optional=(), **parameters):
    properties = {k: v if isinstance(v, dict) else {"type": v} for k, v in parameters.items()}
    required = [name for name in properties if name not in optional]
    schema = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": description, "parameters": schema}


def look_up(*described, **parameters):
    return definition(*described, **parameters) | {"read_only": True}


SHOP = [
    look_up("find_order", "Find a customer's latest order.", email="string"),
    look_up("get_order", "Read an order.", order_id="string"),
    definition("cancel_order", "Cancel an order.", order_id="string", note="string"),
]


def call(name, result="", error="", **arguments):
    return {"name": name, "arguments": arguments, "result": result, "error": error}


def turn(user, *calls, answer="Here you are.", mentions=()):
    return {"user": user, "calls": list(calls), "answer": answer, "mentions": list(mentions)}


def _use(tool, number):
    """What the user asks for, the value that they give, the call and a fact from its result."""
    order, email = f"o-{number}", f"ann{number}@example.org"
    if tool == "find_order":
        return "Find the order of", email, call(tool, {"order_id": order}, email=email), order
    fact = f"r-{number}"
    arguments = {"order_id": order} | ({"note": "Not wanted"} if tool == "cancel_order" else {})
    return f"Please {tool[:-6]}", order, call(tool, {"ref": fact}, **arguments), fact


def sound_draft(request):
    number = 100 + int(re.search(r"scenario (\d+)", request)[1])
    tool = next((one["name"] for one in SHOP if one["name"] in request), None)
    if tool is None:
        turns = [turn(f"Gift-wrap o-{number}.", answer="I can't do that.")]
        return {"turns": turns}
    wish, value, made, fact = _use(tool, number)
    ending = {"answer": f"It is {fact}.", "mentions": [fact]}
    if "chain" in request:
        _, email, find, _ = _use("find_order", number)
        *_, made, fact = _use("get_order" if tool == "find_order" else tool, number)
        turns = [turn(f"{wish} {email}'s.", find, made, answer=f"It is {fact}.", mentions=[fact])]
    elif "two separate" in request:
        _, other, second, also = _use(tool, number + 500)
        both = {"answer": f"They are {fact} and {also}.", "mentions": [fact, also]}
        turns = [turn(f"{wish} {value} and {other}.", made, second, **both)]
    elif "Two turns" in request:
        turns = [
            turn(f"{wish} one ({wish[0] * number}).", answer="Which?"),
            turn(value, made, **ending),
        ]
    elif '"error"' in request:
        turns = [turn(f"{wish} {value}.", made | {"error": "Locked"}, answer="That failed.")]
    else:
        turns = [turn(f"{wish} {value}.", made, **ending)]
    orders = [f"o-{number}", f"o-{number + 500}"] if tool == "cancel_order" else []
    others = [call("get_order", {"status": "open"}, order_id=order) for order in orders]
    return {"turns": turns, "other_lookups": others}


def request_in(body):
    return body["messages"][1]["content"]


def author(body):
    return json.dumps(sound_draft(request_in(body)))


def logged(request, *replies, tools=SHOP):
    """An OpenAI log of one turn. A reply is text, or a list of calls with their results."""
    messages = [{"role": "user", "content": request}]
    for number, reply in enumerate(replies):
        if isinstance(reply, str):
            messages.append({"role": "assistant", "content": reply})
            continue
        made = {f"c{number}-{at}": one for at, one in enumerate(reply)}
        calls = [
            {"id": id, "function": {"name": one["name"], "arguments": json.dumps(one["arguments"])}}
            for id, one in made.items()
        ]
        messages.append({"role": "assistant", "tool_calls": calls})
        messages += [
            {"role": "tool", "tool_call_id": id, "content": json.dumps(one["result"])}
            for id, one in made.items()
        ]
    return {"tools": tools, "messages": messages}
