"""Which cases a judge is given, and in which order: the short check, and the full audit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.audit.cases import AuditCase, Sampler, audit_cases, calibration_cases
from tooljudge.judge.audit.logs import ANSWER_FAULTS, CLEAN_LOGS, CONDUCT_FAULTS, log_twins
from tooljudge.judge.audit.planting.faults import FAULTS
from tooljudge.judge.audit.planting.plays import EDITS, Play, as_transcript
from tooljudge.judge.audit.result import Part
from tooljudge.judge.audit.wording import PARAPHRASES, SUBTLE_FAULTS, Split, rewordings
from tooljudge.judge.methods.questions.reading import segments_of, shared_prefix
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.assessment import RUBRIC_IDS, WORDING_RUBRICS
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric

CALL_RUBRICS = tuple(rubric for rubric in RUBRIC_IDS if rubric not in WORDING_RUBRICS)
_CALIBRATION_PAIRS, _DECIDING_PAIRS = 8, 12
_PLANTED = (
    *("invented_tool", "wrong_value", "broken_format"),
    *("one_by_one", "dropped_step", "loop"),
)
_FAULTS_EACH, _CLEAN_EACH = 3, 5
"""For each of the rubrics on calls. Fewer could not rule out luck."""


@dataclass(frozen=True)
class Stage:
    calibration: Sequence[AuditCase]
    """The questions method sets its thresholds on these. They never help a judge to pass."""
    cases: Sequence[AuditCase]
    rubrics: tuple[str, ...]
    """What the questions method asks about. A verdict covers every rubric at once."""


@dataclass(frozen=True)
class Exam:
    part: Part
    stages: tuple[Stage, ...]
    stops_early: bool
    """Whether it skips the cases that can no longer change the result."""

    @property
    def cases(self) -> list[AuditCase]:
        return list(dict.fromkeys(case for stage in self.stages for case in stage.cases))


def full_audit(
    scenarios: Iterable[Scenario], rubrics: Sequence[Rubric], limit: int | None, seed: int
) -> Exam:
    """The part for suites. The part for logs has no more cases than its check."""
    cases = audit_cases(scenarios, rubrics, limit, seed)
    return Exam("suites", (Stage(calibration_cases(rubrics), cases, RUBRIC_IDS),), False)


@cache
def short_check(part: Part) -> Exam:
    """What a small judge finds hardest comes first, so that one which fails costs little."""
    return Exam(part, _suite_stages() if part == "suites" else _log_stages(), stops_early=True)


def _suite_stages() -> tuple[Stage, ...]:
    sampler = Sampler(list(load_suite("core").scenarios), load_rubrics(), Random(0))
    wording = _pairs(sampler, "reported", _DECIDING_PAIRS)
    plays = sorted(sampler.plays(), key=_length)
    faults = [
        case
        for kind in FAULTS
        if kind.name in _PLANTED
        for case in sampler.first_planted(kind, plays, _FAULTS_EACH)
    ]
    clean = [case for case in wording if not case.faulty]
    for rubric in CALL_RUBRICS:
        lacking = _CLEAN_EACH - sum(rubric in case.rubrics for case in clean)
        used = {case.transcript.scenario.id for case in clean}
        fitting = (
            play
            for play in plays
            if play.scenario.id not in used
            and rubric in applicable_rubrics(as_transcript(play, play.messages, "native"))
        )
        clean += sampler.first_planted(EDITS[0], fitting, max(lacking, 0))
    return (
        Stage(_pairs(sampler, "calibration", _CALIBRATION_PAIRS), wording, WORDING_RUBRICS),
        Stage((), [*faults, *clean], CALL_RUBRICS),
    )


def _pairs(sampler: Sampler, split: Split, count: int) -> list[AuditCase]:
    """A right reply and a faulty one to each play, which the judge then reads only once.

    The kinds of fault take turns, each with the shortest play that is left.
    """
    written = sorted(rewordings()[split], key=lambda one: _length(one.play))
    right = {one.play.scenario.id: one for one in written if one.kind in PARAPHRASES}
    cases: list[AuditCase] = []
    for kind in list(SUBTLE_FAULTS) * count:
        wrong = next((w for w in written if w.kind == kind and w.play.scenario.id in right), None)
        if wrong and len(cases) < 2 * count:
            pair = (right.pop(wrong.play.scenario.id), wrong)
            cases += filter(None, (sampler.case(w.kind, w.play, w.planted, "native") for w in pair))
    return cases


def _length(play: Play) -> int:
    """About how much the judge has to read."""
    transcript = as_transcript(play, play.messages, "native")
    said = sum(len(segment.text) for segment in segments_of(transcript, reasoning=False))
    return said + len(shared_prefix(transcript))


def _log_stages() -> tuple[Stage, ...]:
    def cases(split: Split, kinds: Iterable[str]) -> list[AuditCase]:
        found = []
        for twins in (one for one in log_twins()[split] if one.kind in kinds):
            due = applicable_rubrics(twins.clean)
            found.append(AuditCase(next(iter(CLEAN_LOGS)), twins.clean, due, ()))
            # A failure on any rubric fails a log, so it does not matter which one is charged.
            due = applicable_rubrics(twins.faulty)
            found.append(AuditCase(twins.kind, twins.faulty, due, due))
        return found

    return tuple(
        Stage(cases("calibration", kinds), cases("reported", kinds), rubrics)
        for kinds, rubrics in ((ANSWER_FAULTS, ("output",)), (CONDUCT_FAULTS, RUBRIC_IDS))
    )
