"""Results for the statistics, which need no transcript behind them."""

from dataclasses import replace
from itertools import count

from tooljudge.analysis.comparison import Side, compare
from tooljudge.analysis.comparison.sides import Facets, Source
from tooljudge.analysis.footprint import Footprint
from tooljudge.analysis.scorer import JudgeIdentity, Scorer
from tooljudge.conversations.model.message import Usage
from tooljudge.conversations.model.transcript import Fault
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.store.records import Result

_IDS = count(1)
JUDGED = Scorer(judges=[JudgeIdentity(name="judge")])


def side(name, results, scorer=JUDGED, *, is_log=False):
    """A result's `scenario_digest` stands for its turns."""

    def facets(digest):
        return None if is_log else Facets(task=digest, system="", world="", tools={})

    return Source(
        Side(run=1, model=name),
        name,
        info_from_name(name),
        {},
        scorer,
        RUBRIC_IDS,
        lambda: results,
        facets,
        lambda _: None,
    )


def compared(a, b, *, is_log=False, scorers=(JUDGED, JUDGED), **options):
    """Two lists of results."""
    left, right = side("a", a, scorers[0], is_log=is_log), side("b", b, scorers[1], is_log=is_log)
    return compare(left, right, **options)


def candidate(name, outcomes, gigabytes=None, *, source="loaded", scorer=JUDGED, **fields):
    """`outcomes` has a mark for each scenario: + success, - failure, ? outage, . never begun."""
    marks = {
        "+": {"passed": True},
        "-": {"passed": False},
        "?": {"passed": None, "played": False},
        ".": {"passed": None, "played": False, "fault": None},
    }
    if isinstance(outcomes, str):
        outcomes = [result(at, **marks[mark]) for at, mark in enumerate(outcomes)]
    size = gigabytes and int(gigabytes * 1e9)
    footprint = Footprint(memory_bytes=size, memory_source=source if size else None)
    return replace(side(name, outcomes, scorer), footprint=footprint, **fields)


def result(scenario, passed=True, scores=None, **fields):
    """With `passed=None` and `played=False`, an outage."""
    played = fields.setdefault("played", True)
    defaults = {
        "id": next(_IDS),
        "run": 1,
        "model": "m",
        "suite": "s",
        "scenario": str(scenario),
        "scenario_digest": "d",
        "cluster": str(scenario),
        "variant": "",
        "tags": (),
        "trial": 1,
        "fault": None if played else Fault(owner="server", detail="down"),
        "passed": passed,
        "succeeded": passed,
        "passed_coerced": passed,
        "well_formed": True if played else None,
        "scores": {key: Score(final=value) for key, value in (scores or {}).items()},
        "judge_scores": {},
        "measures": {},
        "error_kinds": (),
        "checks": (),
        "skipped": (),
        "benchmark": {},
        "replies": 1,
        "rewritten": 0,
        "truncated": 0,
        "usage": Usage(),
    }
    return Result(**defaults | fields)
