"""Conducts a conversation as a benchmark's own harness does, so that its figure is the makers'.

Nobody urges the target on, no call is checked against its schema, and a lost call is no call.
"""

from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Harness, Scenario, Turn
from tooljudge.conversations.model.transcript import DONE, Ending, Transcript
from tooljudge.conversations.syntaxes.delivery import why_lost
from tooljudge.conversations.worlds.benchmark import BenchmarkWorld
from tooljudge.conversations.worlds.live import WatchedWorld
from tooljudge.runner.agent import AgentPlay
from tooljudge.runner.conversation import Conversation, PlayOptions
from tooljudge.runner.endpoints.base import Model
from tooljudge.runner.protocols.chat_format import ChatFormat
from tooljudge.runner.tester.simulated import Simulator

_ONLY_CALLS = "Nobody reads your messages. Make a call, or call {} if you have finished."
"""Stands in for a forced call, which few local servers offer."""


class HarnessConversation(Conversation):
    def __init__(
        self, scenario: Scenario, harness: Harness, target: Model | AgentPlay, options: PlayOptions
    ) -> None:
        super().__init__(scenario, target, options)
        self._harness = harness
        self._user: Simulator | None = None
        if harness.user and options.tester:
            self._user = Simulator(options.tester, harness.user, scenario.turns[0].goal)
        self._steps = self._errors = 0
        self._unmet: list[str] = []

    def transcript(self) -> Transcript:
        played, user = super().transcript(), self._user
        if user is None:
            return played
        return played.replace(
            tester=user.conduct, user_calls=tuple(user.calls), unmet_assertions=tuple(self._unmet)
        )

    async def run(self, live: WatchedWorld | None) -> None:
        assert live and isinstance(live.world, BenchmarkWorld)
        turns, has_failed = self._scenario.turns, self._options.has_failed
        for index, turn in enumerate(turns):
            self._offer_tools(index)
            goes_on = await self._play_turn(index, turn, live.world)
            if turn.expect and turn.expect.same_state:
                self.state_differences[index] = await live.differences(index)
            if not goes_on:
                return
            if has_failed and index + 1 < len(turns) and has_failed(self.transcript()):
                self.ended = Ending(by="script", reason="a turn had failed, and time is short")
                return
        for statement in self._harness.assertions:
            if self._user and not await self._user.holds(statement, self.messages):
                self._unmet.append(statement)

    def _offer_tools(self, index: int) -> None:
        scenario, options, due = self._scenario, self._options, self._harness.held_back
        tools = tuple(tool for tool in scenario.tools or () if due.get(tool.name, 0) <= index)
        offered = scenario.replace(tools=tools)
        self.chat_format = ChatFormat(offered, options.protocol, options.template)

    def _is_lost(self, message: Message) -> bool:
        return self.chat_format.protocol == "native" and bool(why_lost(message))

    def _history(self) -> list[Message]:
        """A lost call has no result, so it goes back as the text that it was."""
        return [
            one.replace(calls=(), unreadable=True) if self._is_lost(one) else one
            for one in self.messages
        ]

    async def _play_turn(self, index: int, turn: Turn, world: BenchmarkWorld) -> bool:
        """Whether the conversation can go on."""
        harness, replies = self._harness, 0
        if self._user:
            await self._hear(self._user, index, world)
        else:
            self._add(Message(role="user", content=turn.user, turn=index, author="script"))
        while not (why := self._limit_reached(replies)):
            replies += 1
            self._add(reply := await self._reply(index))
            calls = () if self._is_lost(reply) else reply.calls
            self._steps += 2 if calls else 1
            if reply.failure:
                self.ended = Ending(by="target", reason=reply.failure)
                return False
            if harness.stop_tool and any(call.name == harness.stop_tool for call in calls):
                self.ended = Ending(by="target", reason=DONE)
                return True
            if calls:
                answers = [world.execute(call).replace(turn=index) for call in calls]
                self._errors += sum(answer.results[0].error for answer in answers)
                self._add(*answers)
            elif self._user:
                if not (reply.text or ((reply.calls or reply.unreadable) and reply.content)):
                    self.ended = Ending(by="target", reason="it sent neither words nor a call")
                    return False
                if self._user.has_left(await self._hear(self._user, index, world)):
                    self.ended = Ending(by="tester", reason=DONE)
                    return True
            elif not harness.stop_tool:
                return True
            elif self.messages[-2].content == (reminder := _ONLY_CALLS.format(harness.stop_tool)):
                self.ended = Ending(by="target", reason="it went on talking where only calls count")
                return False
            else:
                self._add(Message(role="user", content=reminder, turn=index, author="script"))
        self._cap(index, why)
        return False

    async def _hear(self, user: Simulator, index: int, world: BenchmarkWorld) -> str:
        line = await user.speak(self.messages, world)
        self._add(Message(role="user", content=line, turn=index, author="tester"))
        return line

    def _limit_reached(self, replies: int) -> str:
        """The user's steps and errors count too, so a limit may be the tester's doing."""
        harness, user = self._harness, self._user
        for limit, own, users, why in (
            (harness.most_replies, replies, 0, "it was still calling when its replies ran out"),
            (
                harness.most_errors,
                self._errors,
                user.errors if user else 0,
                "too many calls failed",
            ),
        ):
            if limit and own + users >= limit:
                if user and users > own:
                    raise user.voided("too many of the tester's own calls failed")
                return why
        steps = self._steps + (user.steps if user else 0)
        return "its steps ran out" if harness.most_steps and steps >= harness.most_steps else ""
