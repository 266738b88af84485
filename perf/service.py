"""The service under load: rules-only scoring of an ordinary log, each with values of its own."""

import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

CALLERS = 50
_TOOLS = [
    {
        "name": name,
        "description": f"Handles the order with this id: {name}.",
        "parameters": {
            "type": "object",
            "properties": {"order_id": {"type": "string"}, "note": {"type": "string"}},
            "required": ["order_id"],
        },
    }
    for name in ("get_order", "track_parcel", "cancel_order", "refund_order", "get_invoice")
]


class Load(NamedTuple):
    answered: int
    """With the scores of the very log that was sent."""
    wall: float
    cpu: float
    """The service's, as are the `megabytes` that are resident at the end."""
    megabytes: float


def _log(number: int) -> bytes:
    order = f"A-{number:06}"
    messages: list[dict[str, object]] = [
        {"role": "system", "content": "You help the customers of a shop with their orders."},
        {"role": "user", "content": f"Where is my order {order}? It should have come by now."},
    ]
    for name in ("get_order", "track_parcel"):
        call = {"name": name, "arguments": json.dumps({"order_id": order})}
        result = json.dumps({"id": order, "status": "shipped", "place": "Leeds", "total": 42.5})
        messages += [
            {"role": "assistant", "tool_calls": [{"id": name, "function": call}]},
            {"role": "tool", "tool_call_id": name, "content": result},
        ]
    messages.append({"role": "assistant", "content": f"{order} has shipped and is in Leeds."})
    return json.dumps({"id": order, "tools": _TOOLS, "messages": messages}).encode()


class Service:
    def __init__(self, pid: int, port: int) -> None:
        self._process, self._port, self._sent = Path(f"/proc/{pid}"), port, 0

    def load(self, requests: int, callers: int) -> Load:
        numbers = range(self._sent, self._sent + requests)
        self._sent += requests
        began, cpu = time.perf_counter(), self._cpu()
        with ThreadPoolExecutor(callers) as pool:
            answered = sum(pool.map(self._call, (numbers[at::callers] for at in range(callers))))
        pages = int((self._process / "statm").read_text().split()[1])
        megabytes = pages * os.sysconf("SC_PAGE_SIZE") / 1e6
        return Load(answered, time.perf_counter() - began, self._cpu() - cpu, megabytes)

    def _cpu(self) -> float:
        user, system = (self._process / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def _call(self, numbers: range) -> int:
        answered = 0
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as line:
            for number in numbers:
                line.request(
                    "POST", "/v1/score", _log(number), {"Content-Type": "application/json"}
                )
                scored = json.load(line.getresponse())
                answered += scored.get("scenario") == f"A-{number:06}" and bool(scored["scores"])
        return answered


@contextmanager
def service_on_one_core(folder: Path) -> Iterator[Service]:
    """Linux only, for pinning and for /proc."""
    command = [sys.executable, "-P", "-m", "tooljudge", "serve", "--port", "0"]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("TOOLJUDGE_")}
    with subprocess.Popen(
        command, cwd=folder, env=plain, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            os.sched_setaffinity(process.pid, {max(os.sched_getaffinity(0))})
            yield Service(process.pid, int(process.stderr.readline().rpartition(":")[2]))
        finally:
            process.kill()
