"""The doctor's requests, and the model that they go to."""

from collections.abc import Collection, Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.scenario import Tool
from tooljudge.runner.endpoints.backends.identity import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import (
    EndpointError,
    Model,
    ModelInfo,
    NoNativeTools,
    Reply,
    Request,
    Sampling,
    Think,
)
from tooljudge.runner.protocols.instructions import specification

PADDING = (
    " red oak boat hill lamp rain fish door milk star road wind bell corn moon rope salt tree wolf"
    " snow cake ship gold rock"
)
"""Plain words, which cost the same tokens wherever a template puts them."""
PADDING_WORDS = len(PADDING.split())
SKY = "drizzle"


def weather_tool(description: str = "", **keywords: object) -> Tool:
    city = {"type": "string", **keywords}
    return Tool(
        name="get_weather",
        description=f"The weather in a city.{description}",
        parameters={"type": "object", "properties": {"city": city}, "required": ["city"]},
    )


def said(role: str, content: str) -> JsonObject:
    return {"role": role, "content": content}


def asking_for(*cities: str) -> JsonObject:
    """It does not name the tool, so a call by that name shows that the tool was seen."""
    return said("user", f"What is the weather in {' and in '.join(cities)}?")


def exchange(cities: Sequence[str], padded: Collection[str] = ()) -> list[JsonObject]:
    """A question, a call for each city, and their results."""
    in_call, in_result = (PADDING if part in padded else "" for part in ("calls", "results"))
    # Mistral's templates insist on nine letters and digits.
    ids = {city: f"call{city:0>5}" for city in cities}
    calls = [
        {
            "id": ids[city],
            "type": "function",
            "function": {
                "name": "get_weather",
                "arguments": jsontext.dumps({"city": city + in_call}),
            },
        }
        for city in cities
    ]
    result = said("tool", jsontext.dumps({"sky": SKY + in_result}))
    return [
        asking_for(*cities),
        said("assistant", "") | {"tool_calls": calls},
        *(result | {"tool_call_id": ids[city]} for city in cities),
    ]


def history(*padded: str) -> list[JsonObject]:
    """Two turns, since some templates keep the calls of the last one alone."""
    messages = [
        said("system", "Be brief." + (PADDING if "system" in padded else "")),
        *exchange(["Oslo"], padded),
        said("assistant", "Wet."),
        *exchange(["Lima"], padded),
    ]
    if "user" in padded:
        messages[1] = said("user", messages[1]["content"] + PADDING)
    return messages


class Prober:
    """Sends probes. A refusal counts as an answer, but an outage or lack of tools is raised."""

    def __init__(self, model: Model, info: ModelInfo) -> None:
        self.info = info
        self.requests = 0
        self._model = model
        # Hosted providers refuse a cap of one token.
        self._briefly = Sampling(max_tokens=1 if info.server in (OLLAMA, LLAMA_SERVER) else 16)

    async def greet(self) -> None:
        """Sends the simplest request. If even that fails, the error is raised."""
        self.requests += 1
        await self._model.complete(Request(messages=[said("user", "Hi.")], sampling=self._briefly))

    async def ask(
        self,
        messages: list[JsonObject],
        tool: Tool | None = None,
        *,
        max_tokens: int | None = None,
        think: Think | None = None,
    ) -> Reply | EndpointError:
        self.requests += 1
        sampling = Sampling(max_tokens=max_tokens or self._briefly.max_tokens, think=think)
        request = Request(
            messages=messages,
            tools=[{"type": "function", "function": specification(tool)}] if tool else None,
            sampling=sampling,
            # Otherwise a count that does not grow would be mistaken for a truncated conversation.
            affinity=f"doctor {self.requests}",
        )
        try:
            return await self._model.complete(request)
        except NoNativeTools:
            raise
        except EndpointError as error:
            if error.outage:
                # A template that raises an error looks like an outage.
                await self.greet()
            return error
