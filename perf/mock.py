"""A perfect target and an approving judge, on loopback. Prints its port, then serves until killed.

GET /tally gives what was asked since the last GET /tally.
"""

import asyncio
import json
import re
import socket
import sys
import time
from collections import Counter
from typing import Any

import job
from aiohttp import web

Json = dict[str, Any]


class Mock:
    def __init__(self, latency: float) -> None:
        self._latency = latency
        self._in_flight = 0
        self._reset()

    def _reset(self) -> None:
        self._kinds: Counter[str] = Counter()
        self._first: float | None = None
        self._last: float | None = None
        self._most_in_flight = 0

    async def complete(self, request: web.Request) -> web.Response:
        self._first = self._first or time.time()
        self._in_flight += 1
        self._most_in_flight = max(self._most_in_flight, self._in_flight)
        try:
            body = await request.json()
            kind, message = _reply(body)
            await asyncio.sleep(self._latency)
        finally:
            self._in_flight -= 1
        self._kinds[kind] += 1
        self._last = time.time()
        choice = {
            "index": 0,
            "message": {"role": "assistant", **message},
            "finish_reason": "tool_calls" if kind == "call" else "stop",
        }
        prompt = (request.content_length or 0) // 4
        usage = {"prompt_tokens": prompt, "completion_tokens": 20, "total_tokens": prompt + 20}
        head = {"id": "mock", "object": "chat.completion", "created": 0, "model": body["model"]}
        return web.json_response(head | {"choices": [choice], "usage": usage})

    async def models(self, request: web.Request) -> web.Response:
        return web.json_response({"data": [{"id": job.TARGET}, {"id": job.JUDGE}]})

    async def tally(self, request: web.Request) -> web.Response:
        tally = {
            "kinds": self._kinds,
            "first": self._first,
            "last": self._last,
            "most_in_flight": self._most_in_flight,
        }
        self._reset()
        return web.json_response(tally)


def _reply(body: Json) -> tuple[str, Json]:
    if body["model"] == job.JUDGE:
        return "verdict", {"content": _verdict(body.get("response_format"))}
    last = body["messages"][-1]
    order = re.search(r"o-\d{6}", json.dumps(last["content"]))
    if last["role"] == "tool" or not order:
        return "answer", {"content": job.ANSWER}
    function = {"name": job.TOOL["name"], "arguments": json.dumps({"order_id": order[0]})}
    call = {"id": "call00001", "type": "function", "function": function}
    return "call", {"content": None, "tool_calls": [call]}


def _verdict(response_format: Json | None) -> str:
    """Full marks, in the form that the request asks for."""
    reason = "The right tool was called, and the answer follows from its result."
    if response_format is None:
        return f"{reason}\n\nGRADE: C"
    return json.dumps(
        {
            rubric: {
                "checks": dict.fromkeys(form["properties"]["checks"]["properties"], "yes"),
                "evidence": [],
                "reason": reason,
                "score": 5,
            }
            for rubric, form in response_format["json_schema"]["schema"]["properties"].items()
        }
    )


def main() -> None:
    mock, app = Mock(latency=float(sys.argv[1])), web.Application()
    app.router.add_post("/v1/chat/completions", mock.complete)
    app.router.add_get("/v1/models", mock.models)
    app.router.add_get("/tally", mock.tally)
    listening = socket.create_server(("127.0.0.1", 0), backlog=256)
    print(listening.getsockname()[1], flush=True)
    web.run_app(app, sock=listening, access_log=None, print=None)


if __name__ == "__main__":
    main()
