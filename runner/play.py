"""Plays one scenario with one target."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from tooljudge.conversations.expected.route import Answered, Route, ends_step
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import Expect, Scenario, Turn
from tooljudge.conversations.model.transcript import Ending, Fault, Transcript
from tooljudge.conversations.worlds.live import WatchedWorld
from tooljudge.conversations.worlds.reference import result_message
from tooljudge.runner.agent import AgentPlay, without_late_results
from tooljudge.runner.blame import with_blame, with_outage
from tooljudge.runner.conversation import Conversation, PlayOptions
from tooljudge.runner.endpoints.backends.agent.endpoint import Agent
from tooljudge.runner.endpoints.base import EndpointError, Model
from tooljudge.runner.follow_ups import FollowUps
from tooljudge.runner.harness import HarnessConversation
from tooljudge.runner.tester import TesterFailed
from tooljudge.runner.tester.user import User
from tooljudge.runner.tools.toolbox import Diverged, Toolbox

__all__ = ["PlayOptions", "play", "unplayable"]

SPARE_REPLIES = 8
"""A turn allows this many replies, and one more for each step that it expects.

A reply that the tester answers is not counted. Where any route to a state passes, it is doubled.
"""
MOST_REPEATS = 3
"""The same calls, this many times running, end the conversation as a loop."""


async def play(scenario: Scenario, target: Model | Agent, options: PlayOptions) -> Transcript:
    """A failure of the server or the tester ends the play, and becomes the transcript's fault."""
    try:
        return await _play_as(scenario, target, options)
    except Diverged:
        return await _play_as(scenario, target, replace(options, journal=None))


async def _play_as(scenario: Scenario, target: Model | Agent, options: PlayOptions) -> Transcript:
    if not isinstance(target, Agent):
        return await _play(scenario, target, options)
    if scenario.prompt:
        detail = "the benchmark's own prompt takes the place of tools, so an agent cannot play it"
        return Transcript(scenario=scenario, fault=Fault(owner="scenario", detail=detail))
    async with AgentPlay(target) as agent:
        transcript = await _play(without_late_results(scenario), agent, options)
    return with_outage(transcript.replace(scenario=scenario))


async def _play(scenario: Scenario, target: Model | AgentPlay, options: PlayOptions) -> Transcript:
    conversation: Conversation
    if scenario.harness:
        conversation = HarnessConversation(scenario, scenario.harness, target, options)
    else:
        conversation = _ScriptedConversation(scenario, target, options)
    fault = failure = None
    if reason := unplayable(scenario, options.tester is not None, options.worlds is not None):
        fault = Fault(owner="scenario", detail=reason)
    else:
        try:
            worlds = options.worlds if any(t.binding for t in scenario.tools or ()) else None
            async with worlds.fresh(scenario) if worlds else nullcontext() as live:
                await conversation.run(live)
        except EndpointError as error:
            fault, failure = Fault(owner="server", detail=str(error)), error
        except TesterFailed as error:
            fault = Fault(owner="tester", detail=str(error))
    transcript = conversation.transcript()
    if fault:
        transcript = transcript.replace(fault=fault, ended=Ending(by=fault.owner, reason="fault"))
    return with_blame(transcript, failure) if failure else transcript


def unplayable(scenario: Scenario, has_tester: bool, executes_tools: bool) -> str | None:
    """Why the scenario cannot be played fairly without a tester."""
    if has_tester:
        return None
    if scenario.harness:
        return "a model must play its user; name a --tester" if scenario.harness.user else None
    for number, turn in enumerate(scenario.turns, 1):
        if not (turn.user or turn.opening) and turn.goal:
            return f"turn {number} has only a goal; name a --tester, or give it an `opening`"
        steps = Steps(turn.expect or Expect())
        sources = {source for step in steps.required for source in steps.before(step)}
        for call in (steps.calls[n] for n in sorted(sources) if n in steps.calls):
            tool = scenario.tool(call.name)
            scripted = call.result is not None or (tool and tool.results) or turn.single_reply
            if not scripted and not (executes_tools and tool and tool.binding):
                return (
                    f"a later call needs the result of {call.name}; name a --tester, or script it"
                )
    return None


class _ScriptedConversation(Conversation):
    def __init__(self, scenario: Scenario, target: Model | AgentPlay, options: PlayOptions) -> None:
        super().__init__(scenario, target, options)
        self.toolbox = Toolbox(scenario, options.tester, options.journal)
        self._live: WatchedWorld | None = None
        self._answered: list[Answered] = []
        self.user = User(options.tester) if options.tester else None

    def transcript(self) -> Transcript:
        return super().transcript().replace(tester=self.user.conduct if self.user else None)

    async def run(self, live: WatchedWorld | None) -> None:
        self._live, self.toolbox.live = live, live.world if live else None
        for index, turn in enumerate(self._scenario.turns):
            if index:
                self.toolbox.world.end_turn(index - 1)
            await self._open(index, turn)
            goes_on = await self._play_turn(index, turn)
            if live and turn.expect and turn.expect.same_state:
                self.state_differences[index] = await live.differences(index)
            if not goes_on:
                return

    async def _open(self, index: int, turn: Turn) -> None:
        if turn.goal and not turn.user and self.user:
            turns = self._scenario.turns[: index + 1]
            line = await self.user.open_turn(turns, self.messages)
            self._add(Message(role="user", content=line, turn=index, author="tester"))
        elif line := turn.user or turn.opening:
            self._add(Message(role="user", content=line, turn=index, author="script"))

    async def _play_turn(self, index: int, turn: Turn) -> bool:
        """Whether the conversation can go on."""
        route = Route(self._scenario, turn.expect or Expect(), self._options.call_matcher)
        route.credit(self._answered)
        follow_ups = FollowUps(self._scenario.turns[: index + 1], route, self.user)
        tried: list[object] = []
        any_route = self._scenario.state_turn(index) is not None
        replies_left = SPARE_REPLIES * (2 if any_route else 1) + len(route.steps.all)
        while replies_left:
            replies_left -= 1
            reply = await self._reply(index)
            follow_ups.check(reply, self.messages)
            self._add(reply)
            if reply.failure:
                self.ended = Ending(by="target", reason=reply.failure)
                return False
            if turn.single_reply:
                return True
            steps = route.pair(reply.calls)
            if route.expect.strict and not _keeps_to(route, reply, steps):
                self.ended = Ending(by="target", reason="it left a strict route")
                return False
            if reply.truncated and reply.calls and (reply.unreadable or not reply.text):
                self._cap(index, "it was still calling when its tokens ran out")
                return False
            if not reply.calls and (reply.rejected or reply.truncated):
                return True
            done = len(route.done)
            results = await self._answer(reply, route, steps)
            if turn.until_decided:
                if _has_gone_wrong(route, reply, results):
                    self.ended = Ending(by="target", reason="it made a wrong call")
                    return False
                if _is_decided(turn, route, results):
                    return True
            if not results and not await self._follow_up(index, route, follow_ups):
                return True
            is_new_request = self.messages[-1].author == "tester"
            replies_left += is_new_request
            if is_new_request or len(route.done) > done:
                tried.clear()
            if results and not any(result.transient for result in results):
                tried.append([(call.name, call.arguments) for call in reply.calls])
                if tried[-MOST_REPEATS:] == [tried[-1]] * MOST_REPEATS:
                    self._cap(index, f"it made the same calls {MOST_REPEATS} times running")
                    return False
        self._cap(index, "it was still calling when its replies ran out")
        return False

    async def _answer(
        self, reply: Message, route: Route, steps: dict[int, int]
    ) -> list[ToolResult]:
        given = [route.result_for(call, steps.get(at)) for at, call in enumerate(reply.calls)]
        results = await self.toolbox.answer(reply, given)
        by_id = {result.call_id: result for result in reversed(results)}
        for at, call in enumerate(reply.calls):
            result = by_id[call.id]
            if at in steps and ends_step(self._scenario, call, result):
                route.done.add(steps[at])
            if not result.error:
                self._answered.append((call, result.value))
        self._add(*(result_message(result, reply.turn) for result in results))
        return results

    async def _has_work_left(self, index: int, route: Route) -> bool:
        """A target that reached the expected state by another route must not be urged on."""
        left = [route.steps.calls[number] for number in route.open_calls()]
        if not route.expect.compares_state:
            return bool(left)
        live = self._live if route.expect.same_state else None
        unmet = await live.differences(index) if live else self.toolbox.world.unmet(index)
        if route.expect.kind == "answer" and unmet:
            return True
        has_called = any(message.calls for message in self.messages if message.turn == index)
        if live and has_called:
            return any(step.required for step in left)
        has_changed = has_called and bool(route.expect.state or route.expect.same_state)
        return any(
            step.required or not (tool.changes_state or (tool.read_only and has_changed))
            for step in left
            if (tool := self._scenario.tool(step.name))
        )

    async def _follow_up(self, index: int, route: Route, follow_ups: FollowUps) -> bool:
        """Answers a reply that has no calls, and says whether there was anything to say."""
        has_work = await self._has_work_left(index, route)
        line = await follow_ups.after(self.messages, has_work=has_work)
        if follow_ups.ending and index == len(self._scenario.turns) - 1:
            self.ended = follow_ups.ending
        if line:
            self._add(line)
        return line is not None


def _keeps_to(route: Route, reply: Message, steps: dict[int, int]) -> bool:
    return not reply.unreadable and all(
        route.is_ready(steps[at]) if at in steps else route.is_listed(route.expect.harmless, call)
        for at, call in enumerate(reply.calls)
    )


def _has_gone_wrong(route: Route, reply: Message, results: Sequence[ToolResult]) -> bool:
    """Whether the reply holds a call that nothing later could make up for."""
    expect = route.expect

    def is_fair(call: Call) -> bool:
        return not route.is_listed(expect.forbidden, call) and (
            any(route.fulfils(step, call) for step in expect.calls)
            or route.is_listed(expect.harmless, call)
            or (route.is_look_up(call) and expect.kind != "talk")
        )

    return any(result.rejected for result in results) or not all(map(is_fair, reply.calls))


def _is_decided(turn: Turn, route: Route, results: Sequence[ToolResult]) -> bool:
    if results:
        return turn.ends_with_calls and route.done.issuperset(route.steps.required)
    return route.ready_question() is None
