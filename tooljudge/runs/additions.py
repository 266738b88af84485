"""The plan for more models in a stored run, checked before anything is stored or played."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from tooljudge.config.keys import LIMITS, OPTIONS, SAMPLING_OPTIONS, ModelEntry
from tooljudge.config.options import Config, anchored
from tooljudge.config.selection import check_must_pass
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import read_text
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import parse_spec
from tooljudge.runner.tools.isolation import check_execution
from tooljudge.runs.builds import is_another_build
from tooljudge.runs.configured import adapted
from tooljudge.runs.plan import hardware
from tooljudge.runs.resolving import base_server, resolve_models
from tooljudge.runs.targets import planned_targets, setting_notes
from tooljudge.store import Store
from tooljudge.store.records import Judge, Run, Setup, Target

_CONNECTION = ("base_url", "api_key_env", "concurrency", "timeout", "cluster", "endpoints")
_FREE = ("models", *_CONNECTION, *LIMITS, "judge_attempts")
"""The options that change neither what is played nor how it is scored."""


class Addition(NamedTuple):
    new: list[Target]
    present: list[Target]
    """The run's own rows that were named again."""
    notes: list[str]
    notices: list[str]


async def plan_addition(
    store: Store,
    run: Run,
    asked: Config,
    given: Collection[str],
    opened: Connections,
    *,
    execute_tools: bool,
) -> Addition:
    """`given` names the options that were stated, as one may have been stated at its default."""
    setup = run.setup
    _check_run(run, asked, execute_tools)
    stored = Config.model_validate(setup.config)
    if flags := list(_contradictions(setup, stored, asked, given)):
        raise InputError(
            f"run {run.id} was not made with this {', '.join(flags)}",
            "Leave that out, since --add-to takes the run's own. Or start a new run.",
        )
    check_must_pass(asked, set(store.names(run.id)))
    scenarios = list(store.scenarios(run.id))
    check_execution(scenarios, execute_tools, setup.trials * (len(setup.targets) + 1))
    config = _for_new_models(stored, asked)
    models = await resolve_models(config.models, config, opened)
    systems = dict.fromkeys(target.system for target in setup.targets)
    here = "" if hardware() == setup.hardware else hardware()
    placed = {name for name in (parse_spec(one.name) for one in config.models) if name.url}
    new, present = [], []
    for row in planned_targets(models, config, scenarios, list(systems)):
        if any(one.name == row.spec for one in placed):
            row = _told_from_namesakes(row, setup.targets)
        if own := _already_there(row, run):
            present.append(own)
        else:
            new.append(row.replace(hardware=here))
    notes = setting_notes(models, config, new)
    notices = [f"{one.label} is already in run {run.id}, and keeps its results." for one in present]
    notices += [adapted(row.label, one) for row in new for one in row.adaptations]
    return Addition(new, present, notes, [*notices, *notes])


def _check_run(run: Run, asked: Config, execute_tools: bool) -> None:
    setup = run.setup
    if not asked.models:
        raise InputError("no model was named", f"Try: tooljudge run MODEL --add-to {run.id}")
    if setup.kind == "import":
        raise InputError(
            f"run {run.id} holds logs, which have no scenarios to play",
            f"Make some with: tooljudge draft --from-run {run.id} -o suite.yaml",
        )
    if setup.origin or setup.kind != "run":
        raise InputError(
            f"run {run.id} was imported, so its tools and its judge are not here",
            f"Play the same suite in a new run, then join them: tooljudge report {run.id} NEW",
        )
    if setup.executes_tools and not execute_tools:
        raise InputError(f"run {run.id} executes real tools", "Add --execute-tools.")
    if execute_tools and not setup.executes_tools:
        raise InputError(f"run {run.id} did not execute real tools", "Leave out --execute-tools.")


def _contradictions(
    setup: Setup, stored: Config, asked: Config, given: Collection[str]
) -> Iterator[str]:
    """The flags of the options that ask for something other than what the run has."""
    usual = Config()
    for key in Config.model_fields:
        is_stated = key in given or getattr(asked, key) != getattr(usual, key)
        if is_stated and key not in (*_FREE, "sampling") and not _agrees(key, setup, stored, asked):
            yield OPTIONS[key].flag
    for key in sorted({key for one in asked.sampling for key in one.model_fields_set}):
        ours, theirs = ({getattr(one, key) for one in c.sampling} for c in (asked, stored))
        if ours != theirs:
            yield OPTIONS[key].flag if key in SAMPLING_OPTIONS else f"sampling {key}"


def _agrees(key: str, setup: Setup, stored: Config, asked: Config) -> bool:
    """The setup has the last word, since `judge` may have changed it after the config was kept."""
    value = getattr(asked, key)
    match key:
        case "suites":
            return {anchored(one, Path.cwd()) for one in value} == {s.source for s in setup.suites}
        case "judges":
            named = [one for one in value if (one.label or one.name) not in setup.failed_judges]
            return _are_named(setup.judges, named)
        case "tester":
            named = [] if value.name.lower() == "none" else [value]
            return _are_named(list(filter(None, [setup.tester_model])), named)
        case "escalate_to":
            return _are_named(list(filter(None, [setup.larger_judge])), [value])
        case "judge_method":
            return all(value in ("auto", judge.method) for judge in setup.judges)
        case "trust_judge":
            return all(judge.is_vouched_for == value for judge in setup.judges)
        case "prompt":
            return read_text(Path(value)) == setup.template
        case "rubrics":
            return {str(Path(one).resolve()) for one in value} == set(stored.rubrics)
    own = getattr(stored, key)
    return set(value) == set(own) if isinstance(value, tuple) else bool(value == own)


def _are_named(judges: Sequence[Judge], entries: Sequence[ModelEntry]) -> bool:
    return {one.spec for one in judges} == {parse_spec(one.name).name for one in entries}


def _for_new_models(stored: Config, asked: Config) -> Config:
    changes = {key: value for key in _CONNECTION if (value := getattr(asked, key))}
    if asked.base_url and base_server(asked).address != base_server(stored).address:
        # The run's key belongs to the run's server.
        stored = stored.replace(api_key_env=None)
    # A model that is named again without settings keeps those of the run's entry for it.
    models = [one.name if one == ModelEntry(name=one.name) else one for one in asked.models]
    changes["endpoints"] = stored.endpoints | asked.endpoints
    return stored.replace(**changes).updated(models=models)


def _told_from_namesakes(row: Target, rows: Sequence[Target]) -> Target:
    """NAME@URL is another row than NAME on another server, as it is within one command."""
    address = row.servers[0].address
    if any(one.label == row.label and one.servers[0].address != address for one in rows):
        return row.replace(label=f"{row.label}@{urlsplit(address).netloc}")
    return row


def _already_there(row: Target, run: Run) -> Target | None:
    own = next((one for one in run.setup.targets if one.label == row.label), None)
    if own and (own.spec != row.spec or is_another_build(own.info, row.info)):
        raise InputError(
            f"run {run.id} has another build under the name {row.label}",
            "Give the new one a `label` in a config file, or another name on its server.",
        )
    twins = (
        one
        for one in run.setup.targets
        if (one.spec, one.settings, one.info.endpoint)
        == (row.spec, row.settings, row.info.endpoint)
        and not is_another_build(one.info, row.info)
    )
    return own or next(twins, None)
