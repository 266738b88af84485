"""What every play has: its options, its messages so far, and the asking of the target."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tooljudge.conversations.expected.route import CallMatcher
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Ending, Protocol, Transcript
from tooljudge.conversations.worlds.live import LiveWorlds, WatchedWorld
from tooljudge.conversations.worlds.reference import opening_messages
from tooljudge.runner.agent import AgentPlay
from tooljudge.runner.endpoints.base import Journal, Model, Sampling
from tooljudge.runner.protocols.chat_format import ChatFormat
from tooljudge.runner.tester import Tester


@dataclass(frozen=True)
class PlayOptions:
    """Everything about a play but the scenario and the target."""

    protocol: Protocol = "native"
    sampling: Sampling = field(default_factory=Sampling)
    template: str | None = None
    tester: Tester | None = None
    worlds: LiveWorlds | None = None
    """Without them, no tool is executed."""
    journal: Journal | None = None
    """For the results of real tools."""
    call_matcher: CallMatcher | None = None
    affinity: str = ""
    on_message: Callable[[Sequence[Message]], None] | None = None
    has_failed: Callable[[Transcript], bool] | None = None
    """Given where time is short, so that a benchmark's case ends at its first failed turn."""


class Conversation(ABC):
    def __init__(self, scenario: Scenario, target: Model | AgentPlay, options: PlayOptions) -> None:
        self.chat_format = ChatFormat(scenario, options.protocol, options.template)
        self.messages = opening_messages(scenario)
        self.capped: tuple[int, ...] = ()
        self.ended = Ending(by="script", reason="its last turn was over")
        self.state_differences: dict[int, tuple[str, ...]] = {}
        self._scenario = scenario
        self._target = target
        self._options = options

    @abstractmethod
    async def run(self, live: WatchedWorld | None) -> None: ...

    def transcript(self) -> Transcript:
        """Of the conversation so far."""
        return Transcript(
            scenario=self._scenario,
            protocol=self.chat_format.protocol,
            messages=tuple(self.messages),
            capped_turns=self.capped,
            ended=self.ended,
            state_differences=self.state_differences,
        )

    def _cap(self, turn: int, why: str) -> None:
        self.capped, self.ended = (turn,), Ending(by="target", reason=why)

    def _add(self, *messages: Message) -> None:
        self.messages += messages
        if self._options.on_message:
            self._options.on_message(self.messages)

    def _history(self) -> list[Message]:
        """The messages as they are sent back to the target."""
        return self.messages

    async def _reply(self, index: int) -> Message:
        if isinstance(self._target, AgentPlay):
            return await self._target.reply(self.chat_format, self.messages, index)
        request = self.chat_format.request(
            self._history(), self._options.sampling, self._options.affinity
        )
        return self.chat_format.read(await self._target.complete(request), index, self.messages)
