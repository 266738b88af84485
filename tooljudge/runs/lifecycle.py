"""Starting a run, finishing one, and judging one again."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from tooljudge.config.keys import GATES
from tooljudge.config.options import Config
from tooljudge.config.selection import select
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.worlds.live import LiveWorlds
from tooljudge.rubrics.assessment import RULES_VERSION
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.base import Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings, parse_spec
from tooljudge.runner.tools.live import LiveTools
from tooljudge.runs.builds import is_another_build
from tooljudge.runs.checking import check_judges, replace_judges
from tooljudge.runs.events import Listener, Notice, Started
from tooljudge.runs.execution import Execution
from tooljudge.runs.methods import form_panel
from tooljudge.runs.plan import check_rubrics, make_plan
from tooljudge.runs.references import try_references
from tooljudge.runs.resolving import SERVER_LIMITS, base_server, resolve_judges
from tooljudge.runs.rounds import Rounds, Rule
from tooljudge.runs.schedule import M
from tooljudge.runs.scoring import create_run, rescore_run
from tooljudge.store import Store
from tooljudge.store.locks import working_on
from tooljudge.store.records import Judge, Run, Setup, Target

THEN = " && "


async def start_run(
    store: Store, config: Config, tell: Listener, rule: Rule, *, command: str, execute_tools: bool
) -> Run:
    async with Connections() as opened, LiveTools() as tools:
        plan = await make_plan(store, config, opened, command=command, execute_tools=execute_tools)
        worlds = LiveWorlds(tools.open)
        await try_references(plan.scenarios, tools, worlds)
        run = create_run(store, plan.setup, plan.scenarios, plan.by_system)
        setup = plan.setup.replace(rules_version=RULES_VERSION)
        with working_on(store.path, run):
            tell(Started(run, config.has_rounds))
            for notice in plan.notices:
                tell(Notice(notice))
            setup, config = await check_judges(store, run, setup, config, opened, tell)
            execution = Execution(store, run, setup, opened, tell, worlds)
            execution.reserve_context(
                chain(plan.scenarios, *plan.by_system.values()), setup.targets
            )
            # From here on scenarios come from the store, a few at a time.
            del plan
            if config.has_rounds:
                rounds = Rounds(store, run, execution, config, tell)
                await rounds.play(setup.targets, setup.judges, rule)
            else:
                await execution.play(setup.targets)
            refusals = [loss for loss in execution.losses if isinstance(loss, Misconfigured)]
            if not config.has_rounds:
                await execution.judge(setup.judges)
    if refusals and store.discard_if_empty(run):
        raise InputError("\n".join(dict.fromkeys(map(str, refusals))))
    return store.run(run)


async def resume_run(
    store: Store,
    run_id: int | None,
    changes: Config,
    tell: Listener,
    rule: Rule,
    *,
    execute_tools: bool,
) -> Run:
    """`changes` holds the server settings and revisable options that replace the stored ones."""
    run = store.run(run_id)
    _check_own_judges(run)
    with working_on(store.path, run.id):
        setup = moved(up_to_date(store, run.id, tell), changes)
        if changes.trust_judge:
            setup = _vouched_for(setup)
        counts = store.counts(run.id)
        targets = [
            target
            for target in setup.targets
            if target.spec
            and (target.stopped or counts[target.label].played < counts[target.label].planned)
        ]
        if targets and setup.executes_tools and not execute_tools:
            raise InputError(f"run {run.id} executes real tools", "Resume it with --execute-tools.")
        setup = _with_set_aside_restored(
            store, run.id, setup.replace(config=setup.config | changes.revisions())
        )
        tell(Started(run.id, changes.has_rounds))
        if targets and setup.kind == "run":
            warn_of_edits(setup, tell)
        async with Connections() as opened, LiveTools() as tools:
            worlds = LiveWorlds(tools.open)
            if targets and setup.executes_tools:
                await try_references(list(store.scenarios(run.id)), tools, worlds)
            if targets or store.unjudged(run.id):
                setup, changes = await check_judges(store, run.id, setup, changes, opened, tell)
            execution = Execution(store, run.id, setup, opened, tell, worlds)
            execution.reserve_context(store.scenarios(run.id), targets)
            targets = await unchanged(targets, opened, tell)
            if changes.has_rounds:
                rounds = Rounds(store, run.id, execution, changes, tell)
                judges = await unchanged(setup.judges, opened, tell)
                await rounds.play(targets, judges, rule)
            else:
                await execution.play(targets)
                if store.unjudged(run.id):
                    await execution.judge(await unchanged(setup.judges, opened, tell))
    return store.run(run.id)


async def judge_run(
    store: Store, run_id: int | None, config: Config, tell: Listener, *, command: str
) -> Run:
    """Asks the config's judges, or else the run's own, for the scores that they have not given."""
    run = store.run(run_id)
    if not config.judges and not run.setup.judges:
        raise InputError(f"run {run.id} has no judge", "Name one with --judge MODEL.")
    if not config.judges:
        _check_own_judges(run)
    with working_on(store.path, run.id):
        setup = up_to_date(store, run.id, tell)
        paths = config.rubrics or tuple(setup.config.get("rubrics", ()))
        rubrics = _rubrics(setup, paths, config, tell)
        check_rubrics(store.scenarios(run.id), rubrics)
        async with Connections() as opened:
            if config.judges:
                judges = await resolve_judges(config.judges, config, opened)
            else:
                setup = moved(setup, config)
                judges = await unchanged(setup.judges, opened, tell, strict=True)
            panel = await form_panel(store, judges, config, rubrics, opened, stored=setup)
            kept: JsonObject = {"rubrics": [str(Path(path).resolve()) for path in paths]}
            proposed = setup.replace(
                judges=panel.judges,
                larger_judge=panel.larger,
                failed_judges=(),
                rubrics=rubrics,
                config=setup.config | kept | config.revisions(),
                command=_followed_by(setup.command, command, config),
            )
            tell(Started(run.id))
            for notice in panel.notices:
                tell(Notice(notice))
            if not (checked := await replace_judges(store, run.id, proposed, opened, tell)):
                return store.run(run.id)
            setup = checked
            execution = Execution(store, run.id, setup, opened, tell)
            execution.reserve_context(store.scenarios(run.id), ())
            await execution.judge(setup.judges)
    return store.run(run.id)


def rescore(store: Store, run_id: int | None) -> Run:
    run = store.run(run_id)
    with working_on(store.path, run.id):
        rescore_run(store, run.id)
    return store.run(run.id)


def _vouched_for(setup: Setup) -> Setup:
    return setup.replace(
        judges=tuple(judge.replace(is_vouched_for=True) for judge in setup.judges),
        larger_judge=setup.larger_judge and setup.larger_judge.replace(is_vouched_for=True),
    )


def _check_own_judges(run: Run) -> None:
    if any(judge.checks for judge in run.setup.judges):
        raise InputError(
            f"run {run.id} came from an export, so its models and its judge are not here",
            f"To use a judge of your own: tooljudge judge {run.id} --judge MODEL",
        )


def _with_set_aside_restored(store: Store, run: int, setup: Setup) -> Setup:
    """Restores the conversations that the run set aside when it stopped early."""
    was_stopped = any(target.stopped for target in setup.targets)
    if setup.origin:
        # An export has no lines for them, so its models stay marked as stopped.
        store.save_setup(run, setup)
        return setup
    setup = setup.replace(targets=tuple(one.replace(stopped=None) for one in setup.targets))
    with store.transaction():
        store.restore_set_aside(run)
        store.save_setup(run, setup)
        if was_stopped:
            # A round that was cut off holds scores, which other rules or judges may have given.
            rescore_run(store, run)
    return setup


def up_to_date(store: Store, run: int, tell: Listener) -> Setup:
    """Rescores a run of older rules first, so that old and new scores are never mixed."""
    if store.run(run).setup.has_older_scores:
        tell(Notice(f"Run {run} was scored by older rules, so it is scored again first."))
        rescore_run(store, run)
    return store.run(run).setup


def _followed_by(earlier: str, judging: str, config: Config) -> str:
    """Extends the stored command, so that it reproduces the judges and rubrics now in force."""
    steps = [step for step in earlier.split(THEN) if step and step != judging]
    affects_scores = config.judges or config.rubrics or config.revisions().keys() - set(GATES)
    changes_method = config.judge_method != "auto" or config.escalate_to or config.trust_judge
    return THEN.join([*steps, judging]) if affects_scores or changes_method else earlier


def _rubrics(
    setup: Setup, paths: Sequence[str], config: Config, tell: Listener
) -> tuple[Rubric, ...]:
    """The run's rubric files are read again, so that an edit takes effect."""
    gone = [] if config.rubrics else [path for path in paths if not Path(path).exists()]
    if gone:
        tell(Notice(f"{gone[0]} is gone, so the rubrics stored with the run are used."))
        return setup.rubrics
    return load_rubrics(paths)


async def unchanged(
    models: Sequence[M], opened: Connections, tell: Listener, *, strict: bool = False
) -> list[M]:
    """The models that can be reached and still have the same weights. The rest are reported."""
    ready = []
    for model in models:
        try:
            found = await opened.endpoint(model.spec, model.servers).describe()
            if is_another_build(model.info, found):
                problem = f"{model.label} has changed since the run began"
                raise InputError(problem, "Start a new run, or name it again with --judge.")
            ready.append(model)
        except InputError as error:
            if strict:
                raise
            tell(Notice(f"Skipped {model.label}: {error}"))
    return ready


def moved(setup: Setup, changes: Config) -> Setup:
    """The setup with its base server at the new address, and with any new limits."""
    limits = changes.model_dump(include=SERVER_LIMITS, exclude_none=True)
    old, new = None, base_server(changes)
    if changes.base_url or changes.api_key_env:
        old = _base_address(setup)

    def server_now(server: EndpointSettings, is_served: bool) -> EndpointSettings:
        if not is_served:
            return server.replace(**limits | {"cluster": None})
        if server.address == old:
            key = changes.api_key_env or server.api_key_env or new.api_key_env
            url = new.url if changes.base_url else server.url
            server = server.replace(url=url, api_key_env=key)
        return server.replace(**limits)

    def now(model: M) -> M:
        return model.replace(servers=tuple(server_now(s, _is_served(model)) for s in model.servers))

    def judge_now(judge: Judge) -> Judge:
        there = now(judge)
        addresses = [[server.address for server in one.servers] for one in (judge, there)]
        if judge.info.digest or addresses[0] == addresses[1]:
            return there
        # Only a digest could show that the other server has the same judge.
        return there.replace(info=judge.info.replace(endpoint=new.address), trust={})

    return setup.replace(
        targets=tuple(map(now, setup.targets)),
        judges=tuple(map(judge_now, setup.judges)),
        larger_judge=setup.larger_judge and judge_now(setup.larger_judge),
        tester_model=setup.tester_model and now(setup.tester_model),
        config=setup.config | ({"base_url": new.address} if changes.base_url else {}),
    )


def _is_served(model: Judge | Target) -> bool:
    return bool(model.spec) and parse_spec(model.spec).kind == "server"


def _base_address(setup: Setup) -> str:
    """The run's --base-url, or else its only server."""
    tester = [setup.tester_model] if setup.tester_model else []
    models: list[Judge | Target] = [*setup.targets, *setup.judges, *tester]
    used = {server.address for model in models if _is_served(model) for server in model.servers}
    if (base := base_server(Config.model_validate(setup.config)).address) in used or not used:
        return base
    if len(used) > 1:
        raise InputError(
            f"the run has several servers, and none is its base: {', '.join(sorted(used))}",
            "Leave out --base-url and --api-key-env.",
        )
    return used.pop()


def warn_of_edits(setup: Setup, tell: Listener) -> None:
    """The stored scenarios are played either way, so that one run never mixes two versions."""
    stored = Config.model_validate(setup.config)
    try:
        sources = tuple(suite.source for suite in setup.suites)
        now = [suite.digest for suite in select(stored.replace(suites=sources, variants=()))[1]]
    except InputError:
        now = []
    if now != [suite.digest for suite in setup.suites]:
        tell(Notice("A suite has changed since the run began. Its stored scenarios are played."))
