"""A shop's logs, as a team would have them."""

import json

from tests.support.authors import SHOP, call, logged

ORDERS = {"orders": ["o-204", "o-731"]}
FIND = call("find_order", ORDERS, email="ann@example.org")
ASK = "Cancel the lamp, o-204, for ann@example.org."


def cancel(order):
    return call("cancel_order", {"ref": "r-9"}, order_id=order, note="Not wanted")


def log(id, order="o-204", said="It is cancelled.", **fields):
    """Its replies are messages 1, 3 and 5. An order that no result gave is a proven failure."""
    return logged(ASK, [FIND], [cancel(order)], said) | {"id": id, "tools": SHOP} | fields


def import_logs(cli, *logs):
    cli.write("logs.jsonl", "\n".join(map(json.dumps, logs)))
    return cli.ok("import", "logs.jsonl")


def outcomes(cli, *run):
    return [line["succeeded"] for line in cli.export(*run)]
