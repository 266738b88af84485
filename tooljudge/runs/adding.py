"""Plays more models in a stored run, so that its table grows."""

import shlex
from collections.abc import Collection, Sequence

from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.worlds.live import LiveWorlds
from tooljudge.judge.prompt.request import PROMPT_VERSION
from tooljudge.runner.endpoints.base import Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.tools.live import LiveTools
from tooljudge.runs.additions import plan_addition
from tooljudge.runs.checking import check_judges
from tooljudge.runs.events import Listener, Notice, Started, ignore
from tooljudge.runs.execution import Execution
from tooljudge.runs.forecast import Forecast, forecast_of
from tooljudge.runs.lifecycle import THEN, moved, unchanged, up_to_date, warn_of_edits
from tooljudge.runs.plan import Plan
from tooljudge.runs.references import try_references
from tooljudge.runs.scoring import gaps_of, save_panel
from tooljudge.store import Store
from tooljudge.store.locks import working_on
from tooljudge.store.records import Run, Setup, Stop, Target
from tooljudge.store.writer import Planned


async def add_to_run(
    store: Store,
    name: int | str,
    asked: Config,
    given: Collection[str],
    tell: Listener,
    *,
    command: str,
    execute_tools: bool,
) -> Run:
    """After an interruption the same call goes on where it stopped, as `resume` does."""
    run = store.run_called(name).id
    with working_on(store.path, run):
        async with Connections() as opened, LiveTools() as tools:
            plan = await plan_addition(
                store, store.run(run), asked, given, opened, execute_tools=execute_tools
            )
            has_moved = await _helpers_have_moved(store.run(run), asked, opened)
            worlds = LiveWorlds(tools.open)
            if execute_tools:
                await try_references(list(store.scenarios(run)), tools, worlds)
            setup = up_to_date(store, run, tell)
            setup = moved(setup, asked if has_moved else _staying(asked))
            before = setup = setup.replace(config=setup.config | asked.revisions())
            if plan.new:
                setup = setup.replace(
                    command=THEN.join([setup.command, _command(command, name, execute_tools)]),
                    notes=tuple(dict.fromkeys([*setup.notes, *plan.notes])),
                )
            setup = _with_rows(store, run, setup, plan.new)
            tell(Started(run))
            for notice in plan.notices:
                tell(Notice(notice))
            warn_of_edits(setup, tell)
            named = {one.label for one in (*plan.new, *plan.present)}
            playing = [
                t for t in setup.targets if t.label in named and store.unplayed(run, t.label)
            ]
            if playing or store.unjudged(run):
                setup, _ = await check_judges(store, run, setup, Config(), opened, tell)
            execution = Execution(store, run, setup, opened, tell, worlds)
            execution.reserve_context(store.scenarios(run), playing)
            await execution.play(playing)
            refusals = [str(one) for one in execution.losses if isinstance(one, Misconfigured)]
            if refusals and _take_back(store, run, execution.setup, before, plan.new):
                raise InputError("\n".join(dict.fromkeys(refusals)))
            if playing:
                _retire_older_verdicts(store, run, execution.setup, tell)
            if store.unjudged(run):
                await execution.judge(setup.judges)
    return store.run(run)


async def forecast_addition(
    store: Store,
    name: int | str,
    asked: Config,
    given: Collection[str],
    *,
    command: str,
    execute_tools: bool,
) -> Forecast:
    run = store.run_called(name)
    async with Connections() as opened:
        plan = await plan_addition(store, run, asked, given, opened, execute_tools=execute_tools)
        await _helpers_have_moved(run, asked, opened)
    reached = store.planned(run.id, run.setup.targets[0].system)
    digests = dict.fromkeys(digest for (digest, _), counts in reached.items() if counts)
    setup = run.setup.replace(
        targets=tuple(plan.new), command=_command(command, name, execute_tools)
    )
    scenarios = [store.scenario(digest) for digest in digests]
    return forecast_of(store, Plan(setup, scenarios, plan.notices, {}), Config())


def _command(command: str, name: int | str, execute_tools: bool) -> str:
    return (
        f"{command} --add-to {shlex.quote(str(name))}{' --execute-tools' if execute_tools else ''}"
    )


def _staying(asked: Config) -> Config:
    return asked.replace(base_url=None, api_key_env=None)


async def _helpers_have_moved(run: Run, asked: Config, opened: Connections) -> bool:
    """Makes sure of the run's judges and tester, since no others would give comparable rows.

    `--base-url` says where the new models are. The helpers are sought there only if they are no
    longer where they were.
    """

    async def reach(setup: Setup) -> None:
        helpers = filter(None, (*setup.judges, setup.larger_judge, setup.tester_model))
        await unchanged(list(helpers), opened, ignore, strict=True)

    try:
        try:
            await reach(run.setup)
        except InputError:
            if not (asked.base_url or asked.api_key_env):
                raise
            await reach(moved(run.setup, asked))
            return True
    except InputError as error:
        raise InputError(
            f"run {run.id} needs the judge and tester that it was made with: {error.problem}",
            "Serve them again, give their new address with --base-url, or start a new run.",
        ) from None
    return False


def _with_rows(store: Store, run: int, setup: Setup, new: Sequence[Target]) -> Setup:
    """In a run that stopped early, a new model goes as far as the one that went furthest."""
    stops = [one.stopped for one in setup.targets if one.stopped]
    why = "budget" if any(stop.reason == "budget" for stop in stops) else "settled"
    with store.transaction():
        rows = []
        for target in new:
            planned = store.planned(run, target.system)
            gaps = {digest: gaps_of(setup, store.scenario(digest)) for digest, _ in planned}
            store.add_conversations(
                run, (Planned(target.label, digest, n, gaps[digest]) for digest, n in planned)
            )
            jobs = store.unplayed(run, target.label)
            aside = [job.conversation for job in jobs if not planned[job.scenario, job.trial]]
            store.set_aside(aside)
            rows.append(
                target.replace(stopped=Stop(reason=why, set_aside=len(aside)) if aside else None)
            )
        setup = setup.replace(targets=(*setup.targets, *rows))
        store.save_setup(run, setup)
    return setup


def _retire_older_verdicts(store: Store, run: int, setup: Setup, tell: Listener) -> None:
    """Otherwise a change in the judge's prompt would pass for a difference between models."""
    with store.transaction():
        if count := sum(store.retire_verdicts(run, one, PROMPT_VERSION) for one in setup.judges):
            save_panel(store, run, setup)
    if count:
        tell(Notice(f"Run {run} was judged with an older prompt, so all its models are judged."))


def _take_back(store: Store, run: int, now: Setup, before: Setup, new: Sequence[Target]) -> bool:
    """If no new model could give a reply, the table is left as it was."""
    labels = {one.label for one in new}
    with store.transaction():
        if not (labels and store.discard_unplayed(run, labels)):
            return False
        kept = tuple(one for one in now.targets if one.label not in labels)
        store.save_setup(run, now.replace(targets=kept, command=before.command, notes=before.notes))
    return True
