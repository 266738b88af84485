"""Short ways to reach a mock server through the real endpoints."""

import socket
from contextlib import asynccontextmanager

from tooljudge.runner.endpoints.base import Request
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings

WEATHER = {
    "type": "function",
    "function": {
        "name": "get_weather",
        "description": "The weather in a city.",
        "parameters": {"type": "object", "properties": {"city": {"type": "string"}}},
    },
}


def saying(text="hello", **fields):
    return Request(messages=[{"role": "user", "content": text}], **fields)


def quick(url, **settings):
    return EndpointSettings(url=url, **{"backoff": 0, **settings})


def dead_url():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}/v1"


@asynccontextmanager
async def reaching(*urls, name="m", **settings):
    async with Connections() as connections:
        yield connections.endpoint(name, [quick(url, **settings) for url in urls])


async def asked(url, request=None, **settings):
    async with reaching(url, **settings) as endpoint:
        return await endpoint.complete(request or saying())


async def described(url, **settings):
    async with reaching(url, **settings) as endpoint:
        return await endpoint.describe()
