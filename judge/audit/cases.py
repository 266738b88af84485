"""The audit's sample: transcripts whose right verdict is known."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from heapq import merge
from itertools import count, islice
from operator import itemgetter
from random import Random

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.judge.audit.planting.faults import FAULTS
from tooljudge.judge.audit.planting.plays import EDITS, Kind, Planted, Play, as_transcript, plays_of
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS, Split, rewordings
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.rubrics.rules import assess

PLANTED, SUBTLE, EDITED, PARAPHRASED = 28, 22, 10, 40
"""How many cases of each sort a default audit has. Any other keeps these shares while it can."""
DEFAULT_CASES = PLANTED + SUBTLE + EDITED + PARAPHRASED
CALIBRATION_CASES = 40
_PROTOCOLS: tuple[Protocol, ...] = ("native", "prompted")


@dataclass(frozen=True, eq=False)
class AuditCase:
    kind: str
    transcript: Transcript
    rubrics: tuple[str, ...]
    """Those that the judge is asked about, as in a run. They do not depend on the fault."""
    should_fall: tuple[str, ...]

    @property
    def faulty(self) -> bool:
        return bool(self.should_fall)

    @cached_property
    def rule_scores(self) -> Mapping[str, int]:
        return assess(self.transcript).scores


def audit_cases(
    scenarios: Iterable[Scenario],
    rubrics: Sequence[Rubric],
    limit: int | None = None,
    seed: int = 0,
) -> list[AuditCase]:
    """The cases that an audit reports: half faulty and half clean, in a shuffled order.

    Faults are planted in `scenarios`. The cases about wording are always the bundled ones, as
    code cannot write them. There are fewer than `limit` if the cases run out. A user's new
    rubrics are left out, as nothing is known of what they should say.
    """
    if limit is not None and limit < 1:
        raise InputError(f"an audit cannot have {limit} cases", "Give a limit of 20 or more.")
    held_out = {each.play.scenario.id for each in rewordings()["calibration"]}
    usable = [scenario for scenario in scenarios if scenario.id not in held_out]
    if next(Sampler(usable, rubrics, Random(seed)).planted(FAULTS), None) is None:
        raise InputError(
            "no fault can be planted in these scenarios",
            "The audit needs turns with expected calls, scripted results and an `answer`. "
            "Try the core suite.",
        )
    sampler = Sampler(usable, rubrics, Random(seed))
    faulty = _blend(
        (sampler.planted(FAULTS), PLANTED), (sampler.worded("reported", SUBTLE_FAULTS), SUBTLE)
    )
    clean = _blend(
        (sampler.planted(EDITS), EDITED), (sampler.worded("reported", PARAPHRASES), PARAPHRASED)
    )
    pairs = zip(faulty, clean, strict=False)
    cases = list(islice((case for pair in pairs for case in pair), limit or DEFAULT_CASES))
    sampler.chance.shuffle(cases)
    return cases


def calibration_cases(rubrics: Sequence[Rubric]) -> list[AuditCase]:
    """Cases about wording on which to choose thresholds, on scenarios that no audit reports."""
    sampler = Sampler([], rubrics, Random(0))
    sorts = [(sampler.worded("calibration", kinds), 1) for kinds in (SUBTLE_FAULTS, PARAPHRASES)]
    return list(islice(_blend(*sorts), CALIBRATION_CASES))


def _blend(*weighted: tuple[Iterator[AuditCase], int]) -> Iterator[AuditCase]:
    """Takes from each stream in proportion to its weight, wherever the blend is cut off."""
    timed = (zip(count(0.5 / share, 1 / share), cases, strict=False) for cases, share in weighted)
    return (case for _, case in merge(*timed, key=itemgetter(0)))


class Sampler:
    """Makes cases from the perfect plays of some scenarios."""

    def __init__(
        self, scenarios: list[Scenario], rubrics: Sequence[Rubric], chance: Random
    ) -> None:
        self.scenarios = scenarios
        self.rubrics = {rubric.id for rubric in rubrics}
        self.chance = chance
        self._plays_of = cache(lambda number: list(plays_of(scenarios[number])))
        self._used: set[str] = set()

    def planted(self, kinds: Sequence[Kind]) -> Iterator[AuditCase]:
        shuffled = self.chance.sample(kinds, len(kinds))
        return _blend(*((self._of_kind(kind), kind.share) for kind in shuffled))

    def plays(self) -> list[Play]:
        """The first turn of each scenario."""
        return [play for one in self.scenarios for play in islice(plays_of(one), 1)]

    def first_planted(self, kind: Kind, plays: Iterable[Play], count: int) -> list[AuditCase]:
        return list(islice(filter(None, (self._plant(kind, play) for play in plays)), count))

    def worded(self, split: Split, kinds: Iterable[str]) -> Iterator[AuditCase]:
        def of_kind(kind: str) -> Iterator[AuditCase]:
            written = [each for each in rewordings()[split] if each.kind == kind]
            self.chance.shuffle(written)
            return filter(None, (self.case(kind, each.play, each.planted) for each in written))

        names = list(kinds)
        self.chance.shuffle(names)
        return _blend(*((of_kind(kind), 1) for kind in names))

    def _of_kind(self, kind: Kind) -> Iterator[AuditCase]:
        """At most one case of a scenario. Unused scenarios go first, to keep cases independent."""
        waiting = self.chance.sample(range(len(self.scenarios)), len(self.scenarios))
        while waiting:
            unused = (each for each in waiting if self.scenarios[each].id not in self._used)
            number = next(unused, waiting[0])
            waiting.remove(number)
            plays = self._plays_of(number)
            for play in self.chance.sample(plays, len(plays)):
                if case := self._plant(kind, play):
                    self._used.add(play.scenario.id)
                    yield case
                    break

    def _plant(self, kind: Kind, play: Play) -> AuditCase | None:
        planted = kind.plant(play, self.chance)
        case = self.case(kind.name, play, planted) if planted else None
        return case if case and _rules_agree(kind, play, case) else None

    def case(
        self, kind: str, play: Play, planted: Planted, protocol: Protocol | None = None
    ) -> AuditCase | None:
        protocol = protocol or self.chance.choice(_PROTOCOLS)
        perfect = as_transcript(play, play.messages, protocol)
        asked = tuple(rubric for rubric in applicable_rubrics(perfect) if rubric in self.rubrics)
        should_fall = tuple(rubric for rubric in planted.should_fall if rubric in asked)
        if not asked or (planted.should_fall and not should_fall):
            return None
        return AuditCase(kind, as_transcript(play, planted.messages, protocol), asked, should_fall)


def _rules_agree(kind: Kind, play: Play, case: AuditCase) -> bool:
    """A user's scenario may fail its own reference play, or allow the planted fault."""
    if assess(as_transcript(play, play.messages, case.transcript.protocol)).findings:
        return False
    if case.faulty and not kind.ruled_by:
        return True
    found = {finding.check for finding in assess(case.transcript).findings}
    return any(check.name in found for check in kind.ruled_by) if case.faulty else not found
