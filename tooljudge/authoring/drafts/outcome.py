"""The result of drafting a suite."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DropReason
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import UNCHECKED, Scenario


class Dropped(NamedTuple):
    id: str
    reason: DropReason
    detail: str


@dataclass
class Drafted:
    path: Path
    tools: list[str] = field(default_factory=list)
    # asyncio takes the repr of a task's result, which would spell out every scenario's history.
    scenarios: list[Scenario] = field(default_factory=list, repr=False)
    """Those that were written. Without any, there is no file."""
    planned: Counter[str] = field(default_factory=Counter)
    """How many drafts of each behaviour the author was to write, if any."""
    is_played: bool = False
    """Whether its scenarios need the real tools."""
    dropped: list[Dropped] = field(default_factory=list)
    to_review: dict[str, str] = field(default_factory=dict)
    """By id, why a log was not made the right answer."""
    unplaced: list[str] = field(default_factory=list)
    """The failed conversations that could not be cut, as nothing says where they went wrong."""
    merged: int = 0
    unreadable: list[InputError] = field(default_factory=list)
    """The files and records of the logs that were left out."""

    def keep(self, scenario: Scenario, text: str, suite: DraftedSuite, place: int) -> bool:
        if not suite.add(place, text):
            self.dropped.append(
                Dropped(scenario.id, DropReason.ROOM, "Draft the rest into another.")
            )
            return False
        self.scenarios.append(scenario)
        return True

    @property
    def is_incomplete(self) -> bool:
        """Something other than the author's mistakes kept work from being done."""
        lost = any(one.reason in (DropReason.SERVER, DropReason.ROOM) for one in self.dropped)
        return lost or bool(self.unreadable) or not self.scenarios

    @property
    def unchecked(self) -> list[Scenario]:
        """Those that expect a write which no reward, judge or person has approved."""
        return [one for one in self.scenarios if UNCHECKED in one.tags]

    @property
    def by_tool(self) -> dict[str, int]:
        """How many scenarios require a call to each tool."""
        counts = Counter[str]()
        for scenario in self.scenarios:
            expected = (turn.expect for turn in scenario.turns if turn.expect)
            counts.update({call.name for one in expected for call in one.required_calls})
        return {name: counts[name] for name in self.tools}

    @property
    def by_behaviour(self) -> dict[str, int]:
        return {tag: sum(tag in one.tags for one in self.scenarios) for tag in self.planned}
