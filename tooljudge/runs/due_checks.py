"""Which checks a run's judges still need, and what each will take."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.judge.audit.auditor import rubrics_digest
from tooljudge.judge.audit.result import LabelAudit, Part
from tooljudge.judge.audit.trust import Trust, part_of, trust_in
from tooljudge.judge.verdict import Method
from tooljudge.plaintext import counted
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.store import Store
from tooljudge.store.records import Judge, Setup


class Work(NamedTuple):
    """For a judge that passes. One that fails is stopped sooner."""

    requests: int
    read: int
    """Tokens that a server with a prefix cache has not seen."""
    sent: int
    written: int

    def minutes(self, reading: float, writing: float) -> int:
        return math.ceil((self.read / reading + self.written / writing) / 60)


WORK: dict[tuple[Method, Part], Work] = {
    ("questions", "suites"): Work(390, 22_000, 280_000, 390),
    ("questions", "logs"): Work(900, 38_000, 1_160_000, 900),
    ("verdict", "suites"): Work(45, 90_000, 110_000, 18_000),
    ("verdict", "logs"): Work(24, 45_000, 80_000, 10_000),
}
# Tokens read and written in a second, as round figures.
_SPEEDS = {"a GPU": (1000, 40), "a small CPU": (30, 8)}


def parts_of(scenarios: Iterable[Scenario]) -> list[Part]:
    return sorted({part_of(scenario) for scenario in scenarios}, reverse=True)


def known_trust(store: Store, judge: Judge, part: Part, rubrics: Sequence[Rubric]) -> Trust | None:
    """None if the judge needs its check first."""
    digest = rubrics_digest(rubrics, judge.method)
    audit = store.audit(judge, part, digest)
    earned = trust_in(audit) if audit else None
    trust = Trust(rubrics_digest=digest) if judge.is_vouched_for else earned
    if trust is None or not trust.passed:
        return trust
    return trust.replace(thresholds=known_thresholds(store, judge, part, digest))


def known_thresholds(store: Store, judge: Judge, part: Part, digest: str) -> dict[str, float]:
    """Those that were set on a user's own labels, and else those of its check."""
    if (tuned := last_tuning(store, judge, part, digest)) and tuned.thresholds is not None:
        return tuned.thresholds
    audit = store.audit(judge, part, digest)
    return audit.calibration if audit else {}


def last_tuning(store: Store, judge: Judge, part: Part, digest: str) -> LabelAudit | None:
    audits = (one for one in store.label_audits(judge) if one.thresholds is not None)
    return next((one for one in audits if (one.part, one.rubrics_digest) == (part, digest)), None)


def due_checks(store: Store, setup: Setup, parts: Collection[Part]) -> Iterator[tuple[Judge, Part]]:
    for judge in filter(None, (*setup.judges, setup.larger_judge)):
        for part in parts:
            if known_trust(store, judge, part, setup.rubrics) is None:
                yield judge, part


def without_failed(store: Store, setup: Setup, parts: Collection[Part]) -> Setup:
    """Leaves out the judges that are known to fail, as a run would."""

    def has_failed(judge: Judge) -> bool:
        known = (known_trust(store, judge, part, setup.rubrics) for part in parts)
        return all(trust and not trust.passed for trust in known)

    return setup.replace(
        judges=tuple(judge for judge in setup.judges if not has_failed(judge)),
        failed_judges=tuple(judge.label for judge in setup.judges if has_failed(judge)),
    )


def announcement(judge: Judge, part: Part) -> str:
    work = WORK[judge.method, part]
    times = " or ".join(
        f"{counted(work.minutes(*speeds), 'minute')} on {machine}"
        for machine, speeds in _SPEEDS.items()
    )
    return (
        f"The judge {judge.label} is checked once before it counts on {part}.\n"
        f"That takes up to about {times}. --trust-judge skips it."
    )
