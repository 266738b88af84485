"""A turn's expected calls and questions as a dependency graph."""

from collections.abc import Collection

from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, ExpectedQuestion, Turn

Step = ExpectedCall | ExpectedQuestion


class Steps:
    """Steps are numbered: the calls in their order, then the questions."""

    def __init__(self, expect: Expect) -> None:
        self.all: tuple[Step, ...] = (*expect.calls, *expect.questions)
        self.calls = dict(enumerate(expect.calls))
        self.questions = dict(enumerate(expect.questions, len(expect.calls)))
        self.required = [number for number, call in self.calls.items() if not call.optional]
        numbers = {step.id: number for number, step in enumerate(self.all) if step.id}
        self._direct = [[numbers[id_] for id_ in step.after if id_ in numbers] for step in self.all]
        self._ancestors: dict[int, frozenset[int]] = {}

    def before(self, number: int) -> frozenset[int]:
        """Every step that this one depends on, however indirectly."""
        if number not in self._ancestors:
            self._ancestors[number] = frozenset()
            direct = self._direct[number]
            self._ancestors[number] = frozenset(direct).union(*map(self.before, direct))
        return self._ancestors[number]

    def awaited(self, number: int, done: Collection[int]) -> list[int]:
        """What must still happen before this step. An optional call holds nothing up."""
        return sorted(
            other
            for other in self.before(number)
            if other not in done and (other in self.questions or not self.calls[other].optional)
        )

    def fewest_replies(self, numbers: Collection[int]) -> int:
        """The longest chain among these steps."""
        depth: dict[int, int] = {}
        for number in sorted(numbers, key=lambda number: len(self.before(number))):
            depth[number] = 1 + max((depth.get(one, 0) for one in self.before(number)), default=0)
        return max(depth.values(), default=0)

    @property
    def allows_parallel(self) -> bool:
        return self.fewest_replies(self.required) < len(self.required)

    @property
    def fed(self) -> list[int]:
        """The required calls that depend on another call."""
        return [number for number in self.required if self.before(number) & self.calls.keys()]


def reference_calls(turn: Turn) -> list[tuple[ExpectedCall, Call]]:
    """The required calls and those that they need, in their listed order as far as `after` lets."""
    steps = Steps(turn.expect or Expect())
    order: dict[int, None] = {}
    for number in steps.required:
        needed = sorted(steps.before(number), key=lambda one: (len(steps.before(one)), one))
        order |= dict.fromkeys([*needed, number])
    chosen = (steps.calls[number] for number in order if number in steps.calls)
    return [(one, Call(name=one.name, arguments=example_of(one.arguments or {}))) for one in chosen]
