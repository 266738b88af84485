"""The audit's sample: transcripts whose right verdict is known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from random import Random

from conversations.base.errors import InputError
from conversations.model.scenario import Scenario
from conversations.model.transcript import Protocol, Transcript
from judge.audit.planting.faults import FAULTS
from judge.audit.planting.plays import EDITS, Kind, Play, as_transcript, plays_of
from rubrics.applicable import applicable_rubrics
from rubrics.definitions.rubric import Rubric
from rubrics.rules import assess

DEFAULT_CASES = 100
_PROTOCOLS: tuple[Protocol, ...] = ("native", "prompted")


@dataclass(frozen=True, slots=True)
class AuditCase:
    kind: str
    transcript: Transcript
    rubrics: tuple[str, ...]
    """Those that the judge is asked about, as in a run. They do not depend on the fault."""
    should_fall: tuple[str, ...]

    @property
    def faulty(self) -> bool:
        return bool(self.should_fall)


def audit_cases(
    scenarios: Iterable[Scenario],
    rubrics: Sequence[Rubric],
    limit: int | None = None,
    seed: int = 0,
) -> list[AuditCase]:
    """Half faulty and half clean, with the kinds of each taken in turn, in a shuffled order.

    There are fewer than `limit` if the scenarios run out. A user's new rubrics are left out,
    as nothing is known of what they should say.
    """
    if limit is not None and limit < 1:
        raise InputError(f"an audit cannot have {limit} cases", "Give a limit of 20 or more.")
    size = limit or DEFAULT_CASES
    sampler = _Sampler(list(scenarios), {rubric.id for rubric in rubrics}, Random(seed))
    pairs = zip(sampler.cases(FAULTS), sampler.cases(EDITS), strict=False)
    cases = list(islice((case for pair in pairs for case in pair), size))
    if not cases:
        raise InputError(
            "no fault can be planted in these scenarios",
            "The audit needs turns with expected calls, scripted results and an `answer`. "
            "Try the core suite.",
        )
    sampler.chance.shuffle(cases)
    return cases


class _Sampler:
    def __init__(self, scenarios: list[Scenario], rubrics: set[str], chance: Random) -> None:
        self.scenarios = scenarios
        self.rubrics = rubrics
        self.chance = chance
        self._plays_of = cache(lambda number: list(plays_of(scenarios[number])))
        self._used: set[int] = set()

    def cases(self, kinds: Sequence[Kind]) -> Iterator[AuditCase]:
        streams = [self._of_kind(kind) for kind in self.chance.sample(kinds, len(kinds))]
        while streams:
            for stream in list(streams):
                if case := next(stream, None):
                    yield case
                else:
                    streams.remove(stream)

    def _of_kind(self, kind: Kind) -> Iterator[AuditCase]:
        """At most one case of a scenario. Unused scenarios go first, to keep cases independent."""
        waiting = self.chance.sample(range(len(self.scenarios)), len(self.scenarios))
        while waiting:
            number = next((each for each in waiting if each not in self._used), waiting[0])
            waiting.remove(number)
            plays = self._plays_of(number)
            for play in self.chance.sample(plays, len(plays)):
                if case := self._case(kind, play):
                    self._used.add(number)
                    yield case
                    break

    def _case(self, kind: Kind, play: Play) -> AuditCase | None:
        planted = kind.plant(play, self.chance)
        if planted is None:
            return None
        protocol = self.chance.choice(_PROTOCOLS)
        perfect = as_transcript(play, play.messages, protocol)
        transcript = as_transcript(play, planted.messages, protocol)
        asked = tuple(rubric for rubric in applicable_rubrics(perfect) if rubric in self.rubrics)
        should_fall = tuple(rubric for rubric in planted.should_fall if rubric in asked)
        if not asked or (planted.should_fall and not should_fall):
            return None
        # A user's scenario may not bear out its own reference, or may allow the planted route.
        if assess(perfect).findings or not _rules_agree(kind, transcript, bool(should_fall)):
            return None
        return AuditCase(kind.name, transcript, asked, should_fall)


def _rules_agree(kind: Kind, transcript: Transcript, faulty: bool) -> bool:
    if faulty and not kind.ruled_by:
        return True
    found = {finding.check for finding in assess(transcript).findings}
    return any(check.name in found for check in kind.ruled_by) if faulty else not found
