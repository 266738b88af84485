"""A judge's own verdicts on a team's logs, set against their labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

from tooljudge.conversations.base.record import digest_of
from tooljudge.judge.agreement import weighted_kappa
from tooljudge.judge.audit.marks import Count
from tooljudge.judge.audit.result import Kappa, LabelledCase, Rate, Status
from tooljudge.judge.verdict import Score, Verdict, failed_rubrics
from tooljudge.rubrics.wilson import wilson

_DRAWS = 2000
_FEWEST = 10
"""Of good and of bad conversations, for a pass."""
_CELLS = ((True, True), (True, False), (False, True), (False, False))


def faulted(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Those that fail the conversation, lowest first. No rule, cap or label plays a part."""
    given = {one.rubric: one for one in verdicts if not one.rules_alone}
    failed = failed_rubrics({key: Score(judge=one.score) for key, one in given.items()})
    return sorted((given[key] for key in failed), key=lambda one: one.score or 0)


def tuning_half(clusters: Mapping[int, str], bad: set[int], seed: int) -> set[int]:
    """Half of the good conversations and half of the bad. One task's logs stay together."""
    members: dict[str, list[int]] = {}
    for conversation, cluster in clusters.items():
        members.setdefault(cluster, []).append(conversation)
    seen: Counter[frozenset[bool]] = Counter()
    half: set[int] = set()
    for cluster in sorted(members, key=lambda name: digest_of(str(seed), name)):
        kind = frozenset(one in bad for one in members[cluster])
        if seen[kind] % 2:
            half.update(members[cluster])
        seen[kind] += 1
    return half


def rates(cases: Sequence[LabelledCase], *, with_rules: bool = False) -> tuple[Rate, Rate]:
    """Catches and false alarms. A missing verdict catches nothing, and clears nothing either."""
    said = [(one.label, (with_rules and one.rules_failed) or one.judge_failed) for one in cases]
    caught = [bool(failed) for label, failed in said if label == "bad"]
    alarms = [failed for label, failed in said if label == "good" and failed is not None]
    return _share(caught), _share(alarms)


def status_of(caught: Rate, alarms: Rate) -> Status:
    status = Count(caught.n, caught.n - caught.count, alarms.n, alarms.count).status
    if status == "passed" and min(caught.n, alarms.n) < _FEWEST:
        return "too_few_cases"
    return status


def kappa_of(cases: Sequence[LabelledCase]) -> Kappa:
    """Cohen's kappa. Its interval is drawn from the table's posterior under Jeffreys' prior.

    A bootstrap would call a perfect agreement on four logs certain.
    """
    pairs = Counter(
        (one.label == "bad", one.judge_failed) for one in cases if one.judge_failed is not None
    )
    value = weighted_kappa(pairs)
    if value is None or len({is_bad for is_bad, _ in pairs}) < 2:
        return Kappa()
    random = Random(0)
    drawn = sorted(
        _kappa(*(random.gammavariate(pairs[cell] + 0.5, 1) for cell in _CELLS))
        for _ in range(_DRAWS)
    )
    tail = _DRAWS // 40
    return Kappa(value=value, low=min(value, drawn[tail]), high=max(value, drawn[-1 - tail]))


def _kappa(caught: float, missed: float, alarms: float, cleared: float) -> float:
    spread = (caught + missed) * (missed + cleared) + (caught + alarms) * (alarms + cleared)
    return 2 * (caught * cleared - missed * alarms) / spread


def _share(hits: Sequence[bool]) -> Rate:
    count, n = sum(hits), len(hits)
    low, high = wilson(count, n)
    return Rate(count=count, n=n, value=count / n if n else None, low=low, high=high)
