"""The job that every contender does: a tool call, an answer and a verdict for each question."""

import json

REQUESTS_A_CONVERSATION = 3
TARGET, JUDGE = "target", "judge"
TOOL = {
    "name": "get_order",
    "description": "Look up an order by its id.",
    "parameters": {
        "type": "object",
        "properties": {"order_id": {"type": "string", "description": "The order's id."}},
        "required": ["order_id"],
    },
}
RESULT = {"status": "shipped", "carrier": "Northwind"}
ANSWER = "Your order has shipped with Northwind."


def order_id(number: int) -> str:
    return f"o-{number:06}"


def question(number: int) -> str:
    return f"Where is my order {order_id(number)}?"


def suite(scenarios: int) -> str:
    """The job as a tooljudge suite."""
    head = f"name: orders\ntools:\n  - {json.dumps(TOOL | {'results': [{'result': RESULT}]})}\n"
    return f"{head}scenarios:\n" + "".join(map(_scenario, range(scenarios)))


def _scenario(number: int) -> str:
    return f"""\
  - id: order-{number}
    turns:
      - user: {question(number)}
        expect:
          calls:
            - {{name: {TOOL["name"]}, arguments: {{order_id: {order_id(number)}}}}}
          mentions: [shipped]
          answer: {ANSWER}
"""
