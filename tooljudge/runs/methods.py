"""Chooses how a panel is asked."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.judge.audit.auditor import rubrics_digest
from tooljudge.judge.audit.result import Part
from tooljudge.judge.verdict import Method
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.naming import parameters
from tooljudge.runs.resolving import at_most_one, resolve_judges
from tooljudge.store import Store
from tooljudge.store.records import Judge, Setup

SMALL = 15e9
"""Parameters. Models that are sold as 14B have up to 14.8 billion."""


class Panel(NamedTuple):
    judges: tuple[Judge, ...]
    larger: Judge | None
    notices: list[str]


async def form_panel(
    store: Store,
    judges: Sequence[Judge],
    config: Config,
    rubrics: Sequence[Rubric],
    connections: Connections,
    stored: Setup | None = None,
) -> Panel:
    """All judges use one method, as a median must not mix two. `stored` is an existing run's."""
    larger = await _larger(config, judges, connections)
    if not judges:
        return Panel((), None, [])
    method: Method
    if config.judge_method != "auto":
        method, why = config.judge_method, "as asked"
    elif larger:
        method, why = "questions", "which --escalate-to needs"
    elif stored and {one.label for one in stored.judges} & {one.label for one in judges}:
        method, why = stored.judges[0].method, "as the run has it"
    else:
        method, why = min(automatic(store, judge, rubrics) for judge in judges)
    if stored and not config.judges and method == "questions":
        larger = larger or stored.larger_judge
    earlier = (*stored.judges, stored.larger_judge) if stored else ()

    def prepared(judge: Judge) -> Judge:
        # Its stored verdicts still count, and were given with those adaptations.
        same = next((one for one in earlier if one and _is_same(one, judge)), judge)
        return judge.replace(
            method=method,
            thresholds={},
            trust={},
            adaptations=same.adaptations,
            is_vouched_for=is_vouched_for(judge, config),
        )

    notices = [f"Judge method: {method}, {why}."]
    if larger:
        notices.append(f"Unsure answers go to {larger.label}.")
    return Panel(tuple(map(prepared, judges)), larger and prepared(larger), notices)


def is_vouched_for(judge: Judge, config: Config) -> bool:
    """A run's own judge stays so. One that is named anew is checked, unless the flag is given."""
    return config.trust_judge or judge.is_vouched_for


def _is_same(one: Judge, other: Judge) -> bool:
    return (one.label, one.identity) == (other.label, other.identity)


def automatic(store: Store, judge: Judge, rubrics: Sequence[Rubric]) -> tuple[Method, str]:
    """With the reason. Between two that passed, the size decides."""

    def has_passed(method: Method) -> bool:
        digest = rubrics_digest(rubrics, method)
        audits = (store.audit(judge, part, digest) for part in get_args(Part))
        return any(audit and audit.trusted for audit in audits)

    passed = list(filter(has_passed, get_args(Method)))
    if len(passed) == 1:
        return passed[0], f"by which {judge.label} passed its check"
    size = parameters(judge.info.size)
    if size is not None and size < SMALL:
        return "questions", f"because {judge.label} is small ({judge.info.size})"
    return "verdict", f"because {judge.label} is not known to be small"


async def _larger(
    config: Config, judges: Sequence[Judge], connections: Connections
) -> Judge | None:
    if config.escalate_to is None:
        return None
    if not judges:
        raise InputError("--escalate-to needs a judge to ask first", "Name one with --judge.")
    if config.judge_method == "verdict":
        problem = "a verdict has no probability, so --escalate-to cannot tell when it is unsure"
        raise InputError(problem, "Use --judge-method questions.")
    return at_most_one(
        await resolve_judges([config.escalate_to], config, connections), "--escalate-to"
    )
