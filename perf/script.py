"""A target that says what it is given, so that only the tester or the judge is measured."""

from dataclasses import dataclass

from tooljudge.conversations.base.record import JsonObject
from tooljudge.runner.endpoints.base import EndpointError, Reply, Request


@dataclass
class Script:
    messages: list[JsonObject]

    async def complete(self, request: Request) -> Reply:
        if not self.messages:
            raise EndpointError("the scenario asks for more replies than the case has")
        return Reply(message=self.messages.pop(0))
