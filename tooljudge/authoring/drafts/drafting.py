"""Drafts a suite: first from the logs, then with an author."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from tooljudge.authoring.drafts.author import SAMPLING, DraftJob
from tooljudge.authoring.drafts.coverage import (
    BEHAVIOURS,
    USUALLY_PLAYED,
    Brief,
    plan,
    plan_played,
    usual_count,
)
from tooljudge.authoring.drafts.entries import filled
from tooljudge.authoring.drafts.from_logs import Logs, add_from_logs, prepared, tools_of
from tooljudge.authoring.drafts.outcome import Drafted, Dropped
from tooljudge.authoring.drafts.played import PlayedJob, Workplace
from tooljudge.authoring.drafts.setting import system_in
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DraftRejected, DropReason
from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import noting_inputs
from tooljudge.conversations.base.jsontext import dumps, storable
from tooljudge.conversations.base.outputs import check_output
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.secrets import masked_note, stand_ins
from tooljudge.conversations.suite.format import ToolSource
from tooljudge.conversations.suite.toolsources.mcp_server import is_url
from tooljudge.conversations.suite.toolsources.sandbox import sandbox_folder, stand_in
from tooljudge.conversations.suite.toolsources.sources import imported_tools, named_source
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.tools.isolation import check_isolation
from tooljudge.runner.tools.live import LiveTools
from tooljudge.runs.events import Listener, Notice
from tooljudge.runs.resolving import at_most_one, resolve_judges
from tooljudge.runs.workers import MonitoredModel, work_through
from tooljudge.store.records import Judge

MAX_COUNT = 1000
_NO_LOOK_UPS = (
    "No tool says that it only reads, so every call that a scenario does not list will fail it. "
    "Mark the look-ups `read_only: true`, in their definitions or in the draft."
)
_DESCRIPTION = "Drafted by tooljudge. Read it before you trust a score."


async def draft_suite(
    output: Path,
    source: str | None,
    logs: Logs,
    config: Config,
    config_file: str | Path | None,
    count: int | None,
    force: bool,
    tell: Listener,
    *,
    execute_tools: bool = False,
    sandbox: str | Path | None = None,
) -> Drafted:
    """The config's one judge, if it has one, is the author."""
    _check_request(output, source, logs, config, count)
    named = named_source(source) if source else None
    tools_file = _file_of(named) if named else None
    inputs = [one for one in (*logs.paths, tools_file, config_file) if one]
    check = partial(check_output, output, force, inputs, replaces_own=False)
    check()
    with noting_inputs():
        if execute_tools or sandbox:
            named = _to_execute(named, logs, execute_tools, sandbox)
            drafted = await _draft_played(output, named, config, count, tell)
        else:
            drafted = await _draft_scripted(output, named, logs, config, count, check, tell)
    if drafted.scenarios and (masked := stand_ins(output.read_text("utf-8"))):
        tell(Notice(masked_note(len(masked))))
    return drafted


async def _draft_scripted(
    output: Path,
    named: ToolSource | None,
    logs: Logs,
    config: Config,
    count: int | None,
    check: Callable[[], None],
    tell: Listener,
) -> Drafted:
    given = imported_tools(named, Path()) if named else None
    drafted = Drafted(output)
    read = logs.read(given, drafted, tell)
    # Only now is it known which files the folders and the tools led to.
    check()
    read, given = prepared(read, given, logs, tell)
    tools = tools_of(read, given or ())
    if config.judges and not tools:
        raise InputError("there are no tools to write scenarios for", "Name them with --tools.")
    drafted.tools = [tool.name for tool in tools]
    if tools and not logs.failed and not any(tool.read_only for tool in tools):
        tell(Notice(_NO_LOOK_UPS))
    now = f"{date.today()}T09:00"
    systems = Counter(system_in(one.log.messages) for one in read).most_common(1)
    head = {"description": _DESCRIPTION}
    if systems and systems[0][0]:
        head["system"] = systems[0][0]
    suite = DraftedSuite(output, tools, head)
    async with Connections() as opened:
        author = at_most_one(await resolve_judges(config.judges, config, opened), "the author")
        await add_from_logs(read, logs, suite, drafted, tell)
        if author:
            taken = {scenario.id for scenario in drafted.scenarios}
            briefs = plan(tools, count or usual_count(tools), config.seed, taken)
            label, openings = storable(author.label), set[str]()
            jobs = [DraftJob(brief, suite, label, now, openings) for brief in briefs]
            await _by_author(author, briefs, jobs, suite, drafted, opened, tell)
    return drafted


def _file_of(source: ToolSource) -> str:
    return source.json_file or source.python or source.mcp[0].partition("#")[0]


def _to_execute(
    named: ToolSource | None,
    logs: Logs,
    execute_tools: bool,
    sandbox: str | Path | None,
) -> ToolSource:
    if not execute_tools:
        raise InputError("--sandbox is where real tools are run", "Add --execute-tools.")
    if named is None or named.json_file or logs.are_given:
        fix = "Give --tools a client's config or a Python file, with --author and no logs."
        raise InputError("--execute-tools has nothing to execute", fix)
    if not sandbox:
        fix = "Add --sandbox FOLDER. The tools then work in copies of it."
        raise InputError("--execute-tools needs a folder with the tools' data", fix)
    return named.replace(sandbox=str(sandbox))


async def _draft_played(
    output: Path, source: ToolSource, config: Config, count: int | None, tell: Listener
) -> Drafted:
    folder, tools = sandbox_folder(source.sandbox, Path()), imported_tools(source, Path())
    try:
        check_isolation(tools)
    except InputError as error:
        fix = "Choose the servers that work in the sandbox, as in --tools 'CONFIG#NAME'."
        raise InputError(error.problem, fix) from None
    drafted = Drafted(output, [tool.name for tool in tools], is_played=True)
    head = {
        "description": _DESCRIPTION,
        "system": f"Your tools work on the user's folder {stand_in(folder)}.",
        "tools_from": [_entry_for(source, output.resolve().parent)],
    }
    suite = DraftedSuite(output, tools, head)
    briefs = plan_played(tools, count or max(USUALLY_PLAYED, usual_count(tools)), config.seed)
    async with Connections() as opened, LiveTools() as live:
        author = at_most_one(await resolve_judges(config.judges, config, opened), "the author")
        assert author
        place = await Workplace.of(live, tools, folder)
        tell(Notice(f"The author is shown what is in {source.sandbox}, and the draft quotes it."))
        label, openings = storable(author.label), set[str]()
        jobs = [PlayedJob(brief, suite, label, place, openings) for brief in briefs]
        await _by_author(author, briefs, jobs, suite, drafted, opened, tell)
    return drafted


def _entry_for(source: ToolSource, folder: Path) -> JsonObject:
    """Its paths lead from the suite's folder, so that the suite can be moved with its files."""

    def from_suite(written: str) -> str:
        path = Path(written).expanduser().absolute()
        if path.is_relative_to(Path.cwd()) or path.is_relative_to(folder):
            return Path(os.path.relpath(path.resolve(), folder)).as_posix()
        return str(path)

    if source.python:
        entry = filled(python=from_suite(source.python), functions=list(source.functions))
    elif is_url(source.mcp[0]):
        entry = filled(mcp=source.mcp[0], functions=list(source.functions))
    else:
        file, mark, choice = source.mcp[0].partition("#")
        entry = {"mcp": from_suite(file) + mark + choice}
    return entry | {"sandbox": from_suite(source.sandbox)}


def _check_request(
    output: Path, source: str | None, logs: Logs, config: Config, count: int | None
) -> None:
    logs.check()
    if not logs.are_given and not (source and config.judges):
        fix = "Give --from-run RUN, --from-logs FILE..., or --tools SOURCE with --author MODEL."
        raise InputError("there is nothing to draft from", fix)
    if count is not None and not config.judges:
        raise InputError("--count is the number of drafts by an author", "Add --author MODEL.")
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise InputError("bad value for count", f"Give a number from 1 to {MAX_COUNT:,}.")
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError("a suite is a YAML file", "End its name with .yaml.", file=output)


async def _by_author(
    author: Judge,
    briefs: Sequence[Brief],
    jobs: Sequence[DraftJob | PlayedJob],
    suite: DraftedSuite,
    drafted: Drafted,
    opened: Connections,
    tell: Listener,
) -> None:
    model = MonitoredModel(opened, author, tell)
    longest = max(len(dumps(job.messages)) for job in jobs)
    model.endpoint.reserve(longest // 3 + SAMPLING.max_tokens)
    drafted.planned.update({behaviour.tag: 0 for behaviour in BEHAVIOURS})
    drafted.planned.update(brief.behaviour.tag for brief in briefs)

    async def write(brief: Brief) -> None:
        job = jobs[brief.number - 1]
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
