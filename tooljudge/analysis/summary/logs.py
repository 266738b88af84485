"""What went wrong in imported logs: the causes, and where the failures lie."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tooljudge.analysis.failures import mistakes_of
from tooljudge.analysis.selecting import flat, moment_of
from tooljudge.conversations.base.record import Record
from tooljudge.judge.causes import LABELLED_BAD, LOW_REWARD, Finder, Mistake
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.store import Store
from tooljudge.store.records import LogFacts, Result, Run

_MOST_VALUES = 12
"""A key with more is an id or a measurement, and makes no slices."""
_MEANINGS = {
    LABELLED_BAD: "A person labelled it bad.",
    LOW_REWARD: "Its own reward says that it failed, and nothing says why.",
}


class Cause(Record):
    cause: str
    """What `show --cause` takes, alone or as CAUSE:TOOL."""
    name: str
    """A check, or a rule of the policy in its own words."""
    tools: dict[str, int]
    """In how many conversations it was made with each, the commonest first."""
    meaning: str
    found_by: Finder
    conversations: int
    example: int
    """The conversation that `message` and `reason` are from."""
    message: int | None
    reason: str


class Slice(Record):
    key: str
    value: str
    conversations: int
    failed: int
    open: int
    """With those that are unscored."""
    commonest: str


class LogsReport(Record):
    conversations: int
    failed: int
    succeeded: int
    open: int
    labelled: int
    cleared: int
    """Labelled good, though the rules or the judge would have failed them."""
    causes: tuple[Cause, ...]
    """A conversation counts once under each cause that it has."""
    slices: tuple[Slice, ...]


def logs_report(store: Store, runs: Sequence[Run]) -> LogsReport | None:
    """None unless every run is one of logs."""
    if any(run.setup.kind != "import" for run in runs):
        return None
    results: list[Result] = []
    found: dict[str, list[tuple[int, Mistake]]] = defaultdict(list)
    causes: dict[int, list[str]] = {}
    groups: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        facts = store.log_facts(run.id)
        for result in store.results(run.id):
            results.append(result)
            mistakes = mistakes_of(store.conversation(result)) if result.succeeded is False else []
            for mistake in mistakes:
                found[mistake.kind].append((result.id, mistake))
            causes[result.id] = list(dict.fromkeys(one.kind for one in mistakes))
            for key, value in dict.fromkeys(_facets(result, facts.get(result.id))):
                groups[key][value].append(result)
    outcomes = Counter(one.succeeded for one in results)
    meanings = _meanings(runs)
    listed = (_cause(mistakes, causes, meanings) for mistakes in found.values())
    return LogsReport(
        conversations=len(results),
        failed=outcomes[False],
        succeeded=outcomes[True],
        open=sum(one.is_open for one in results),
        labelled=sum(one.label is not None for one in results),
        cleared=sum(one.label == "good" and one.failed_unlabelled for one in results),
        # A low reward is the want of a cause, so it comes last however common it is.
        causes=tuple(sorted(listed, key=lambda one: (one.name == LOW_REWARD, -one.conversations))),
        slices=tuple(_slices(groups, causes, len(results))),
    )


def _meanings(runs: Sequence[Run]) -> dict[str, str]:
    meanings = {name: check.meaning for name, check in CHECKS.items()} | _MEANINGS
    for rubric in (rubric for run in runs for rubric in run.setup.rubrics):
        asked = {name: one.ask.replace("{}", "…") for name, one in rubric.questions.items()}
        for name, question in (asked | dict(rubric.checks)).items():
            meanings[f"{rubric.id}.{name}"] = f"Not met: {' '.join(question.split())}"
    return meanings


def _cause(
    mistakes: list[tuple[int, Mistake]], causes: dict[int, list[str]], meanings: dict[str, str]
) -> Cause:
    tools = Counter(tool for _, tool in dict.fromkeys((id, m.tool) for id, m in mistakes) if tool)
    example, one = min(
        mistakes, key=lambda o: (o[1].message is None, -tools[o[1].tool], len(causes[o[0]]))
    )
    return Cause(
        cause=one.kind,
        name=one.name,
        tools=dict(tools.most_common()),
        meaning=one.name if one.is_rule else meanings.get(one.name, ""),
        found_by=one.found_by,
        conversations=len(dict(mistakes)),
        example=example,
        message=one.message,
        reason=one.reason,
    )


def _facets(result: Result, facts: LogFacts | None) -> Iterator[tuple[str, str]]:
    yield "model", result.model
    yield from (("tag", tag) for tag in result.tags)
    if facts and (moment := moment_of(facts.time)):
        yield "day", f"{moment:%Y-%m-%d}"
        yield "month", f"{moment:%Y-%m}"
    yield from flat(facts.metadata if facts else {})


def _slices(
    groups: dict[str, dict[str, list[Result]]], causes: dict[int, list[str]], total: int
) -> Iterator[Slice]:
    if len(groups.get("day", ())) <= _MOST_VALUES:
        groups.pop("month", None)
    for key, values in groups.items():
        sizes = [len(results) for results in values.values()]
        is_own = key in ("model", "tag", "month")
        if min(sizes) == total or not (is_own or (len(values) <= _MOST_VALUES and max(sizes) > 1)):
            continue
        for value, results in sorted(values.items()):
            counts = Counter(cause for one in results for cause in causes[one.id])
            named = (cause for cause, _ in counts.most_common() if cause != LOW_REWARD)
            yield Slice(
                key=key,
                value=value,
                conversations=len(results),
                failed=sum(one.succeeded is False for one in results),
                open=sum(one.succeeded is None for one in results),
                commonest=next(named, ""),
            )
