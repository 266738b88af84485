"""Drafts a suite: first from the logs, then with an author."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from tooljudge.authoring.drafts.author import SAMPLING, DraftJob
from tooljudge.authoring.drafts.coverage import Brief, plan, usual_count
from tooljudge.authoring.drafts.logged import Logged, add_logs, inferred_tools, merged_logs
from tooljudge.authoring.drafts.looseness import described_for_drafts
from tooljudge.authoring.drafts.outcome import Drafted, Dropped
from tooljudge.authoring.drafts.prompt import messages_for
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DraftRejected, DropReason
from tooljudge.authoring.output import check_writable
from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError, grouped
from tooljudge.conversations.base.jsontext import dumps, storable
from tooljudge.conversations.logs.matching import is_foreign
from tooljudge.conversations.logs.reader import read_logs
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.suite.toolsources.sources import imported_tools, named_source
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runs.events import Listener, Notice, Progress
from tooljudge.runs.resolving import at_most_one, resolve_judges
from tooljudge.runs.workers import MonitoredModel, work_through
from tooljudge.store.records import Judge

MAX_COUNT = 1000
PERSONAL_DATA = (
    "Warning: logs may hold personal data and secrets, and the draft copies them. "
    "Read it before you share or commit it."
)
_DESCRIPTION = "Drafted by tooljudge. Read it first: `read_only` is guessed from each tool's verb."


async def draft_suite(
    output: Path,
    source: str | None,
    paths: Sequence[str | Path],
    config: Config,
    config_file: str | Path | None,
    count: int | None,
    force: bool,
    tell: Listener,
) -> Drafted:
    """The config's one judge, if it has one, is the author."""
    _check_request(output, source, paths, config, count)
    named = named_source(source) if source else None
    tools_file = (named.json_file or named.python) if named else None
    check_writable(output, force, inputs=filter(None, [*paths, tools_file, config_file]))
    given = imported_tools(named, Path()) if named else None
    drafted = Drafted(output)
    logs = merged_logs(_read(paths, given, drafted, tell), drafted) if paths else []
    tools = _tools_of(logs, given or ())
    if config.judges and not tools:
        raise InputError("there are no tools to write scenarios for", "Name them with --tools.")
    drafted.tools = [tool.name for tool in tools]
    now = f"{date.today()}T09:00"
    systems = Counter(one.system for one in logs).most_common(1)
    head = {"description": _DESCRIPTION}
    if systems and systems[0][0]:
        head["system"] = systems[0][0]
    suite = DraftedSuite(output, tools, head)
    async with Connections() as opened:
        author = at_most_one(await resolve_judges(config.judges, config, opened), "the author")
        await _from_logs(logs, suite, drafted, tell)
        if author:
            taken = {scenario.id for scenario in drafted.scenarios}
            briefs = plan(tools, count or usual_count(tools), config.seed, taken)
            await _by_author(author, briefs, now, suite, drafted, opened, tell)
    return drafted


def _check_request(
    output: Path, source: str | None, paths: Sequence[str | Path], config: Config, count: int | None
) -> None:
    if not paths and not (source and config.judges):
        fix = "Give --from-logs FILE..., or --tools SOURCE with --author MODEL."
        raise InputError("there is nothing to draft from", fix)
    if count is not None and not config.judges:
        raise InputError("--count is the number of drafts by an author", "Add --author MODEL.")
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise InputError("bad value for count", f"Give a number from 1 to {MAX_COUNT:,}.")
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError("a suite is a YAML file", "End its name with .yaml.", file=output)


def _read(
    paths: Sequence[str | Path], given: tuple[Tool, ...] | None, drafted: Drafted, tell: Listener
) -> list[Transcript]:
    warned: Counter[str] = Counter()
    read = list(read_logs(paths, given, None, lambda text: warned.update([text])))
    drafted.unreadable = [one for one in read if isinstance(one, InputError)]
    logs = [one for one in read if isinstance(one, Transcript)]
    if not logs:
        raise InputError("\n".join([*grouped(drafted.unreadable), "Nothing was drafted."]))
    tell(Notice(PERSONAL_DATA))
    inferred = inferred_tools(log for log in logs if log.scenario.tools is None)
    for at, log in enumerate(logs):
        if log.scenario.tools is None:
            logs[at] = log.replace(scenario=log.scenario.replace(tools=inferred))
            warned["There are no definitions, so calls stand in for them. Give --tools."] += 1
        if log.protocol != "native" and is_foreign(log):
            warned["The prompt teaches a syntax for calls. Take that out of the draft."] += 1
    for text, count in warned.items():
        tell(Notice(f"Warning: {text} Conversations affected: {count}."))
    return logs


def _tools_of(logs: Sequence[Logged], given: Sequence[Tool]) -> list[Tool]:
    found: dict[str, Tool] = {}
    for tool in (*(tool for one in logs for tool in one.log.scenario.tools or ()), *given):
        found.setdefault(tool.name, tool)
    return [described_for_drafts(tool) for tool in found.values()]


async def _from_logs(
    logs: Sequence[Logged], suite: DraftedSuite, drafted: Drafted, tell: Listener
) -> None:
    if not logs:
        return
    tell(Progress("logs", 0, len(logs)))
    try:
        for done, _ in enumerate(add_logs(logs, suite, drafted), 1):
            tell(Progress("logs", done, len(logs)))
            # Await here, because Ctrl-C takes effect only where a task waits.
            await asyncio.sleep(0)
    finally:
        suite.save()


async def _by_author(
    author: Judge,
    briefs: Sequence[Brief],
    now: str,
    suite: DraftedSuite,
    drafted: Drafted,
    opened: Connections,
    tell: Listener,
) -> None:
    model = MonitoredModel(opened, author, tell)
    longest = max(len(dumps(messages_for(brief, now))) for brief in briefs)
    model.endpoint.reserve(longest // 3 + SAMPLING.max_tokens)
    drafted.planned.update(brief.behaviour.tag for brief in briefs)
    openings: set[str] = set()

    async def write(brief: Brief) -> None:
        job = DraftJob(brief, suite, storable(author.label), now, openings)
        try:
            await job.run(model)
        except (DraftRejected, EndpointError) as error:
            if job.best is None:
                reason = error.reason if isinstance(error, DraftRejected) else DropReason.SERVER
                drafted.dropped.append(Dropped(brief.id, reason, str(error)))
        finally:
            if job.best and drafted.keep(*job.best, suite, brief.number):
                suite.save()

    left = await work_through(f"author {author.label}", briefs, model, write, tell)
    if isinstance(model.lost, Misconfigured) and not drafted.scenarios:
        raise InputError(str(model.lost))
    drafted.dropped += [Dropped(brief.id, DropReason.SERVER, str(model.lost)) for brief in left]
