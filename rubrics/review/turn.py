"""A turn as it was played, set beside its expected steps."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from tooljudge.conversations.expected.route import Route
from tooljudge.conversations.model.message import Call, Message, ToolResult
from tooljudge.conversations.model.scenario import CallPattern, Expect
from tooljudge.rubrics.assessment import Finding


class CallMistake(Enum):
    """Why a call was the wrong one to make."""

    FORBIDDEN = auto()
    GUESS = auto()
    NEEDLESS = auto()


@dataclass(slots=True)
class MadeCall:
    message: int
    index: int
    call: Call
    result: ToolResult | None
    done_before: frozenset[int]
    """The steps that were done when it was sent."""
    step: int | None = None
    """The step that it did."""
    attempt_at: int | None = None
    """The step whose tool it called with other arguments."""
    meant: CallPattern | None = None
    """The expected call whose values it got wrong."""
    mistake: CallMistake | None = None
    early: bool = False
    excused: bool = False
    """The call was harmless or met a temporary error, so no measure counts it."""


@dataclass(slots=True)
class TurnReview:
    index: int
    route: Route
    replies: list[tuple[int, Message]]
    calls: list[MadeCall] = field(default_factory=list)
    asked_at: list[int] = field(default_factory=list)
    """The positions of the replies that put an expected question."""
    state_differences: list[str] = field(default_factory=list)
    free_tools: frozenset[str] = frozenset()
    """Where a state is expected, the tools that may be called in any way, or not at all."""

    @property
    def expect(self) -> Expect:
        return self.route.expect

    @property
    def waived(self) -> set[int]:
        """The steps that are only one way to the expected state."""
        steps = self.route.steps.calls.items()
        return {n for n, step in steps if step.name in self.free_tools and not step.required}

    @property
    def hits(self) -> list[MadeCall]:
        """The calls that did a required step."""
        return [made for made in self.calls if made.step in self.route.steps.required]

    @property
    def unattempted(self) -> list[int]:
        """The required steps that were not even tried with other values."""
        attempted = {made.attempt_at for made in self.calls}
        return [number for number in self.route.open_calls() if number not in attempted]

    @property
    def wasted_replies(self) -> int:
        """Replies with required calls, beyond the fewest that could have held them."""
        steps = self.route.steps
        useful = set(steps.required).union(*map(steps.before, steps.required))
        with_sources = [made for made in self.calls if made.step in useful]
        # An optional call need not be made, but a target that makes it may wait for its result.
        return min(self._beyond_fewest(self.hits), self._beyond_fewest(with_sources))

    def own(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those that point at this turn's replies."""
        positions = {position for position, _ in self.replies}
        return [finding for finding in findings if finding.message in positions]

    def _beyond_fewest(self, calls: list[MadeCall]) -> int:
        """Waiting for the user's answer, or trying a call again, is not a missed chance."""
        between_questions: dict[int, set[int]] = defaultdict(set)
        for made in calls:
            if made.step is not None:
                between_questions[bisect(self.asked_at, made.message)].add(made.step)
        fewest = sum(map(self.route.steps.fewest_replies, between_questions.values()))
        used = {made.message for made in calls}
        retries = {
            made.message
            for made in self.calls
            if made.result
            and (made.result.transient or made.result.rejected)
            and not self.route.is_invented(made.call)
        }
        return max(0, len(used) - fewest - len(retries & used))
