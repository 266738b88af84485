"""A target that says what it is given, so that only the tester or the judge is measured."""

from dataclasses import dataclass

from conversations.base.record import JsonObject
from runner.endpoints.base import Reply, Request


@dataclass
class Script:
    messages: list[JsonObject]

    async def complete(self, request: Request) -> Reply:
        return Reply(message=self.messages.pop(0))
