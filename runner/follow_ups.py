"""What the user says when the target stops in a turn. The target's wording plays no part in it."""

from collections import Counter
from collections.abc import Sequence

from tooljudge.conversations.expected.route import Route
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import ExpectedCall, Turn
from tooljudge.conversations.model.transcript import Ending
from tooljudge.runner.tester.situation import Situation
from tooljudge.runner.tester.user import User

MOST_FOLLOW_UPS = 4
GO_AHEAD = "Please go ahead, using what I have already told you."


class FollowUps:
    """Those of one turn, which is the last of `turns`."""

    def __init__(self, turns: Sequence[Turn], route: Route, user: User | None) -> None:
        self.ending: Ending | None = None
        """Set if the tester was the one to end the turn."""
        self._turns, self._turn, self._route = turns, turns[-1], route
        self._user = user if self._turn.goal or any(turn.facts for turn in turns) else None
        self._has_stayed = False
        self._left = MOST_FOLLOW_UPS
        self._answer = "" if self._user else self._turn.reply

    async def after(self, messages: Sequence[Message], *, has_work: bool) -> Message | None:
        """`messages` end with a reply without calls. None ends the turn."""
        route = self._route
        if not messages[-1].text.strip():
            return None
        if (question := route.ready_question()) is not None:
            route.done.add(question)
            return self._scripted(route.steps.questions[question].reply)
        # A write with wrong values cannot be taken back, and urging would only have it repeated.
        has_work = has_work and self._has_untried(messages, look_ups_count=False)
        if not (has_work or self._turn.expect is None) or route.expect.strict or not self._left:
            return None
        self._left -= 1
        if self._user and (line := await self._ask(self._user, messages, has_work)):
            return Message(role="user", content=line, turn=self._index, author="tester")
        if self._answer:
            answer, self._answer = self._answer, ""
            return self._scripted(answer)
        is_due = has_work and route.expect.kind != "question"
        if is_due and self._has_untried(messages, look_ups_count=True):
            was_urged = any(one.content == GO_AHEAD for one in self._since_last_call(messages))
            return None if was_urged else self._scripted(GO_AHEAD)
        return None

    def check(self, reply: Message, messages: Sequence[Message]) -> None:
        """Raises TesterFailed if the reply acts on a wrong value that the tester gave."""
        if self._user and reply.calls:
            situation = Situation(self._turns, messages, open_calls=self._open_calls())
            self._user.answer_for(reply.calls, situation)

    @property
    def _index(self) -> int:
        return len(self._turns) - 1

    def _scripted(self, line: str) -> Message:
        return Message(role="user", content=line, turn=self._index, author="script")

    def _open_calls(self) -> list[ExpectedCall]:
        return [self._route.steps.calls[number] for number in self._route.open_calls()]

    async def _ask(self, user: User, messages: Sequence[Message], has_work: bool) -> str:
        # It may leave a target that does not act, once it has answered without signing off.
        has_spoken = any(one.role == "user" for one in self._since_last_call(messages))
        situation = Situation(
            self._turns,
            messages,
            is_last=not self._left,
            open_calls=self._open_calls(),
            has_work=has_work,
            must_stay=has_work and not (has_spoken and self._has_stayed),
        )
        line, over = await user.follow_up(situation)
        self._has_stayed |= not over
        if over or situation.is_last:
            self.ending = Ending(
                by="tester", reason="it was done" if over else "it reached its cap"
            )
        return line

    def _since_last_call(self, messages: Sequence[Message]) -> list[Message]:
        """Or since the turn's opening, where it has had no call."""
        own = [one for one in messages if one.turn == self._index]
        last = max((at for at, one in enumerate(own) if one.results), default=0)
        return own[last + 1 :]

    def _has_untried(self, messages: Sequence[Message], *, look_ups_count: bool) -> bool:
        """False if the tool of each open step has worked for a call with other values."""
        route = self._route
        if route.expect.compares_state:
            return True
        results = (one for m in messages if m.turn == self._index for one in m.results)
        tries = Counter(
            one.name
            for one in results
            if not (one.error or one.pending) and (tool := route.scenario.tool(one.name))
            if look_ups_count or not tool.read_only
        )
        done = (route.done - route.credited).intersection(route.steps.calls)
        tries -= Counter(route.steps.calls[number].name for number in done)
        return bool(Counter(step.name for step in self._open_calls()) - tries)
