"""The part of a draft that comes from logs, in files or in a stored run. It needs no model."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from tooljudge.authoring.drafts.cuts import add_cuts
from tooljudge.authoring.drafts.logged import add_logs, inferred_tools, merged_logs
from tooljudge.authoring.drafts.looseness import described_for_drafts
from tooljudge.authoring.drafts.outcome import Drafted
from tooljudge.authoring.drafts.sources import Source, unstored_source
from tooljudge.authoring.drafts.steps import add_steps
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.conversations.base.errors import InputError, grouped
from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.logs.log import Tools
from tooljudge.conversations.logs.matching import is_foreign
from tooljudge.conversations.logs.reader import read_logs
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.checks.repeats import is_named_as_look_up
from tooljudge.runs.events import Listener, Notice, Progress

PERSONAL_DATA = "The draft quotes the logs. Names and other personal data in them are not masked."


@dataclass(frozen=True)
class Logs:
    """Which logs to draft from, and what to make of them."""

    paths: Sequence[str | Path] = ()
    stored: Sequence[Source] | None = None
    failed: bool = False
    steps: bool = False

    @property
    def are_given(self) -> bool:
        return bool(self.paths) or self.stored is not None

    def check(self) -> None:
        if self.paths and self.stored is not None:
            raise InputError("both --from-logs and --from-run were given", "Keep one.")
        if (self.failed or self.steps) and not self.are_given:
            fix = "Add --from-run RUN or --from-logs FILE..."
            raise InputError(f"--{'failed' if self.failed else 'steps'} needs logs", fix)

    def read(self, given: Tools, drafted: Drafted, tell: Listener) -> list[Source]:
        if not self.paths:
            return list(self.stored or ())
        warned: Counter[str] = Counter()
        read = list(read_logs(self.paths, given, None, lambda text: warned.update([text])))
        drafted.unreadable = [one for one in read if isinstance(one, InputError)]
        if len(drafted.unreadable) == len(read):
            raise InputError("\n".join([*grouped(drafted.unreadable), "Nothing was drafted."]))
        _warn(warned, tell)
        return [unstored_source(one) for one in read if isinstance(one, Transcript)]

    def wants(self, source: Source) -> bool:
        if source.mistakes:
            return self.failed or not self.steps
        return _is_good(source) if self.steps else not self.failed


def _is_good(source: Source) -> bool:
    """As far as is known. A step with a finding is left out by itself."""
    log = source.log
    return not (source.mistakes or log.fault or (log.failed_earlier and not source.is_approved))


def prepared(
    sources: Sequence[Source], given: Tools, logs: Logs, tell: Listener
) -> tuple[list[Source], Tools]:
    """Those that are wanted, each with tools, and with their secrets masked."""
    lacking = [one.log for one in sources if one.log.scenario.tools is None]
    stand_ins = inferred_tools(lacking) if given is None else given
    wanted = list(filter(logs.wants, sources))
    if logs.are_given and not wanted:
        which = "failed" if logs.failed else "good" if logs.steps else "finished"
        fix = "`tooljudge show --list` gives each one's outcome, and `tooljudge label` sets it."
        raise InputError(f"there is no {which} conversation to draft from", fix)
    warned: Counter[str] = Counter()
    for log in (one.log for one in wanted):
        if log.scenario.tools is None and given is None:
            warned["There are no definitions, so calls stand in for them. Give --tools."] += 1
        if log.protocol != "native" and is_foreign(log):
            warned["The prompt teaches a syntax for calls. Take that out of the draft."] += 1
    if wanted:
        tell(Notice(PERSONAL_DATA))
    _warn(warned, tell)
    offered = [stand_ins if (own := one.log.scenario.tools) is None else own for one in wanted]
    look_ups = {tool.name for tool in chain(given or (), *offered) if tool.read_only}
    if (logs.steps or logs.failed) and not look_ups:
        look_ups = set(filter(is_named_as_look_up, {tool.name for tool in chain(*offered)}))
        if look_ups and logs.steps:
            names = ", ".join(sorted(look_ups))
            tell(Notice(f"Marked `read_only` by their names alone, so check them: {names}."))
    marked = [_with_tools(one, own, look_ups) for one, own in zip(wanted, offered, strict=True)]
    # Masked before anything is worked out from them, so that expectations hold the stand-ins too.
    return Masker()((marked, given))


def _with_tools(source: Source, tools: Sequence[Tool], look_ups: set[str]) -> Source:
    marked = tuple(one.replace(read_only=True) if one.name in look_ups else one for one in tools)
    scenario = source.log.scenario.replace(tools=marked)
    return replace(source, log=source.log.replace(scenario=scenario))


def _warn(warned: Counter[str], tell: Listener) -> None:
    for text, count in warned.items():
        tell(Notice(f"Warning: {text} Conversations affected: {count}."))


def tools_of(sources: Sequence[Source], given: Sequence[Tool]) -> list[Tool]:
    found: dict[str, Tool] = {}
    for tool in (*(tool for one in sources for tool in one.log.scenario.tools or ()), *given):
        found.setdefault(tool.name, tool)
    return [described_for_drafts(tool) for tool in found.values()]


async def add_from_logs(
    sources: Sequence[Source], logs: Logs, suite: DraftedSuite, drafted: Drafted, tell: Listener
) -> None:
    work: Iterator[None]
    if logs.failed or logs.steps:
        failed, good = [one for one in sources if one.mistakes], list(filter(_is_good, sources))
        total = len(sources)
        work = chain(add_cuts(failed, suite, drafted), add_steps(good, suite, drafted))
    else:
        merged = merged_logs(sources, drafted)
        total, work = len(merged), add_logs(merged, suite, drafted)
    if not total:
        return
    tell(Progress("logs", 0, total))
    try:
        for done, _ in enumerate(work, 1):
            tell(Progress("logs", done, total))
            # Await here, because Ctrl-C takes effect only where a task waits.
            await asyncio.sleep(0)
    finally:
        suite.save()
