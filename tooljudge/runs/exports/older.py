"""Works out `stored` for an export from before version 0.2.0, as far as its lines tell."""

from collections import Counter
from collections.abc import Sequence

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.log import logged_tools
from tooljudge.conversations.model.scenario import Scenario, Turn
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.base import ModelInfo, Sampling
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.exports.lines import Head, Line, Stored, messages_digest
from tooljudge.store.columns import with_upper_bound
from tooljudge.store.records import Checks, Judge, Setup, Stop, SuiteInfo, Target

_NOTE = (
    "Its export is from before version 0.2.0, and lacks memory, benchmark metrics and the check "
    "of any judge."
)


def with_stored(lines: Sequence[Line]) -> list[Line]:
    """The lines are those of one run."""
    counts = Counter(line.model for line in lines)
    setup = _setup(lines, counts)
    heads = {model: Head(created="", setup=setup, conversations=n) for model, n in counts.items()}
    return [
        line.replace(scores=_scores(line), stored=_stored(line, heads.pop(line.model, None)))
        for line in lines
    ]


def _scores(line: Line) -> dict[str, Score]:
    return {rubric: with_upper_bound(rubric, score) for rubric, score in line.scores.items()}


def _setup(lines: Sequence[Line], counts: Counter[str]) -> Setup:
    stamp, rubrics = lines[0].baseline, load_rubrics()
    settings = stamp.get("settings", {})
    is_log = stamp.get("facets") is None if stamp else any(line.source for line in lines)
    plain = Counter(suite for suite, _ in {(line.suite, line.scenario) for line in lines})
    firsts = {line.model: line for line in lines}
    # Only a judge that is known to have passed its check decides anything.
    unchecked = Checks(distrusted=tuple(rubric.id for rubric in rubrics))
    return Setup(
        kind="import" if is_log else "run" if not stamp or "suite" in settings else "predictions",
        label=stamp.get("label", ""),
        version=settings.get("version of tooljudge", ""),
        suites=tuple(
            SuiteInfo(name=name, digest="", scenarios=count)
            for name, count in sorted(plain.items())
            if not is_log
        ),
        variants=tuple(dict.fromkeys(line.variant for line in lines if line.variant)),
        trials=max(line.trial for line in lines),
        targets=tuple(
            _target(line, max(counts.values()) - counts[line.model]) for line in firsts.values()
        ),
        judges=tuple(judge.replace(checks=unchecked) for judge in _judges(lines)),
        tester=settings.get("tester"),
        rubrics=rubrics,
        notes=(_NOTE,),
        rules_version=settings.get("version of the rules", 2 if stamp else 1),
    )


def _target(line: Line, behind: int) -> Target:
    settings = line.baseline.get("settings", {})
    told = {
        "digest": settings.get("weights"),
        "quantisation": settings.get("quantisation"),
        "server": settings.get("server"),
        "cache_type": settings.get("cache"),
    }
    guessed = info_from_name(settings.get("model") or line.model)
    return Target(
        label=line.model,
        info=ModelInfo(**dict(guessed) | {key: value for key, value in told.items() if value}),
        protocol=line.protocol,
        sampling=Sampling(
            **{key: settings[key] for key in settings.keys() & Sampling.model_fields}
        ),
        system=settings.get("system"),
        stopped=Stop(reason="unknown", set_aside=behind) if line.stopped_early else None,
    )


def _judges(lines: Sequence[Line]) -> list[Judge]:
    if scorer := lines[0].baseline.get("scorer"):
        known = scorer["judges"]
    elif any(score.judge is not None for line in lines for score in line.scores.values()):
        known = [{"name": name} for name in sorted({j for line in lines for j in line.verdicts})]
    else:
        known = []
    return [
        Judge(
            label=one["name"],
            spec=one["name"],
            info=ModelInfo(name=one["name"], digest=one.get("digest") or None),
            method=one.get("method", "verdict"),
            sampling=one.get("settings", {}),
        )
        for one in known
    ]


def _stored(line: Line, head: Head | None) -> Stored:
    stamp = line.baseline
    turns = 1 + max((one.get("turn") or 0 for one in line.messages), default=0)
    scenario = Scenario(
        id=line.scenario,
        suite=line.suite,
        variant=line.variant,
        tags=line.tags,
        cluster=stamp.get("cluster", "").removeprefix(f"{line.suite}/"),
        tools=logged_tools(line.tools),
        turns=(Turn(),) * max(min(turns, len(line.messages)), len(line.turns)),
    )
    transcript: JsonObject = {
        "protocol": line.protocol,
        "ended": line.ended,
        "tester": line.tester,
        "source": line.source,
        "reward": line.reward,
        "fault": None if line.played else line.whose_fault,
    }
    assessment: JsonObject = {
        "rubrics": tuple(line.scores),
        "passed": line.passed,
        "passed_coerced": line.passed_coerced,
        "provably_failed": stamp.get("provably_failed", False),
        "to_read": stamp.get("to_read", ()),
        "well_formed": line.is_well_formed,
        "measures": line.measures,
        "turns": line.turns,
        "error_kinds": stamp.get("error_kinds", ()),
        "skipped": line.skipped_checks,
    }
    return Stored(
        head=head,
        scenario_key=str(line.id),
        scenario=scenario,
        transcript=transcript,
        assessment=assessment if line.played or line.findings else None,
        unscored=not line.played or line.fault is not None,
        messages_digest=messages_digest(line.messages),
    )
