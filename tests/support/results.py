"""Results for the statistics, which need no transcript behind them."""

from itertools import count

from conversations.model.message import Usage
from conversations.model.transcript import Fault
from judge.verdict import Score
from tooljudge.store.records import Result

_IDS = count(1)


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
