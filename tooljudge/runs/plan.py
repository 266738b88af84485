"""A run's plan: its setup and its scenarios, checked before any model is called."""

import os
import platform
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tooljudge.config.keys import GATES
from tooljudge.config.options import Config
from tooljudge.config.selection import OWN_SYSTEM, check_must_pass, select, under_systems
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.model.scenario import Scenario, Turn
from tooljudge.rubrics.benchmarks.editions import edition_notes
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.play import unplayable
from tooljudge.runner.protocols.instructions import instructions
from tooljudge.runner.tools.isolation import check_execution
from tooljudge.runs.configured import adapted
from tooljudge.runs.methods import form_panel
from tooljudge.runs.resolving import at_most_one, base_server, resolve_judges, resolve_models
from tooljudge.runs.targets import planned_targets, setting_notes
from tooljudge.store import Store
from tooljudge.store.records import Judge, Setup, Target
from tooljudge.version import VERSION

_FEW_TOOL_LISTS = 20
_JUDGE_AS_TESTER = "The suite needs a tester, so the judge {} is one too. --tester names another."


class Plan(NamedTuple):
    setup: Setup
    scenarios: list[Scenario]
    notices: list[str]
    """The choices that were made for the user, and warnings."""
    by_system: dict[str, list[Scenario]]
    """What a target with a `system` plays in place of `scenarios`."""


async def make_plan(
    store: Store, config: Config, connections: Connections, *, command: str, execute_tools: bool
) -> Plan:
    if not config.models:
        raise InputError("no model was named", "Try: tooljudge run gemma3:4b --suite smoke")
    scenarios, suites, notes = select(config)
    check_must_pass(config, {name for one in scenarios for name in (one.id, *one.tags)})
    by_system = under_systems(scenarios, config)
    rubrics = load_rubrics(config.rubrics)
    check_rubrics(scenarios, rubrics)
    template = _template(config.prompt, scenarios)
    models = await resolve_models(config.models, config, connections)
    judges = await resolve_judges(config.judges, config, connections)
    tester = await _tester(config, judges, connections, _needs_tester(scenarios, execute_tools))
    _check_user(scenarios, tester)
    panel = await form_panel(store, judges, config, rubrics, connections)
    has_own_prompt = all(scenario.prompt for scenario in scenarios)
    targets = planned_targets(models, config, scenarios, list(by_system) or [None])
    check_execution(scenarios, execute_tools, config.trials * len(targets))
    everyone: list[Judge | Target] = [*targets, *judges, *([tester] if tester else [])]
    notes += setting_notes(models, config, everyone)
    notes += edition_notes(
        scenarios, tester.label if tester else None, _departures(config, targets)
    )
    setup = Setup(
        command=command + (" --execute-tools" if execute_tools else ""),
        label=config.label or "",
        version=VERSION,
        hardware=hardware(),
        suites=tuple(suites),
        variants=config.variants,
        trials=config.trials,
        targets=tuple(targets),
        judges=panel.judges,
        larger_judge=panel.larger,
        tester=tester.label if tester else None,
        tester_model=tester,
        template=template,
        executes_tools=execute_tools,
        rubrics=rubrics,
        config=_stored(config),
        notes=tuple(notes),
    )
    notices = [
        *(["Protocol: the benchmark's own prompt."] if has_own_prompt else _protocols(targets)),
        *([_JUDGE_AS_TESTER.format(tester.label)] if tester and not config.tester else []),
        *panel.notices,
        *_warnings(setup, scenarios),
        *_replaced_prompts(scenarios, by_system),
    ]
    return Plan(setup, scenarios, notices, by_system)


def _check_user(scenarios: Sequence[Scenario], tester: Judge | None) -> None:
    needy = next((one for one in scenarios if one.harness and one.harness.user), None)
    if needy and tester is None:
        problem = f"{needy.suite} needs a tester, which is the model that plays the user"
        raise InputError(problem, "Name one with --tester MODEL. tau2:telecom can do without.")


def _departures(config: Config, targets: Sequence[Target]) -> list[str]:
    """The settings in which the run differs from a benchmark's own harness."""
    found = ["it may stop at a sample"] if config.has_rounds else []
    if config.systems:
        found.append("another prompt (--system)")
    if any(target.protocol != "native" for target in targets):
        found.append("another prompt (our prompted protocol)")
    return found


def _stored(config: Config) -> dict[str, object]:
    """The config to store. Paths are absolute, so that `judge` works from any folder."""
    anchored = config.replace(
        rubrics=tuple(str(Path(path).resolve()) for path in config.rubrics),
        base_url=base_server(config).url,
    )
    stored = anchored.model_dump(mode="json", exclude_defaults=True)
    # A sampling key that is given holds for a thinking model too, even at its default value.
    sampling = [one.model_dump(mode="json", exclude_unset=True) for one in config.sampling]
    return stored | ({"sampling": sampling} if any(sampling) else {})


def check_rubrics(scenarios: Iterable[Scenario], rubrics: Sequence[Rubric]) -> None:
    known = [rubric.id for rubric in rubrics]
    for scenario in scenarios:
        if unknown := set(scenario.rubrics or ()).difference(known):
            raise InputError(
                f"the scenario '{scenario.id}' names an unknown rubric, '{min(unknown)}'",
                f"Add its file with --rubric, or use one of: {', '.join(known)}.",
            )


def _template(path: str | None, scenarios: Sequence[Scenario]) -> str | None:
    if path is None:
        return None
    template = read_text(Path(path))
    try:
        for scenario in scenarios:
            instructions(scenario.tools or (), template)
    except InputError as error:
        raise InputError(error.problem, error.fix, file=path, line=error.line) from None
    return template


def _needs_tester(scenarios: Iterable[Scenario], executes_tools: bool) -> bool:
    """Whether the script lacks a line of the user's, or the result of an expected call."""

    def lacks_result(scenario: Scenario, turn: Turn) -> bool:
        calls = turn.expect.calls if turn.expect and not turn.single_reply else ()
        tools = (scenario.tool(call.name) for call in calls if call.result is None)
        return any(
            tool and not (tool.results or (executes_tools and tool.binding)) for tool in tools
        )

    return any(
        unplayable(one, False, executes_tools)
        or (not one.benchmark and any(lacks_result(one, turn) for turn in one.turns))
        for one in scenarios
        if not one.variant
    )


async def _tester(
    config: Config, judges: list[Judge], connections: Connections, is_needed: bool
) -> Judge | None:
    if config.tester is None:
        return judges[0] if judges and is_needed else None
    if config.tester.name.lower() == "none":
        return None
    return at_most_one(await resolve_judges([config.tester], config, connections), "the tester")


def _protocols(targets: Sequence[Target]) -> Iterator[str]:
    """A line on the choice that was made for the user, unless it is the usual one."""
    lacking = [t.label for t in targets if "protocol" in t.automatic and t.protocol == "prompted"]
    if lacking:
        played = " and ".join(dict.fromkeys(target.protocol for target in targets))
        yield f"Protocol: {played}, because native tools are not supported by {', '.join(lacking)}."


def _warnings(setup: Setup, scenarios: Sequence[Scenario]) -> list[str]:
    warnings = list(setup.notes)
    models: list[Judge | Target] = [*setup.targets, *setup.judges]
    warnings += [adapted(model.label, one) for model in models for one in model.adaptations]
    if setup.config.keys() & {"until_settled", "budget"} and setup.config.keys() & set(GATES):
        warnings.append("A gate stays undecided where what is left unplayed could overturn it.")
    if setup.trials > 1 and any(one.adapted_sampling.temperature == 0 for one in setup.targets):
        warnings.append("At temperature 0 trials mostly repeat each other. Set --temperature.")
    if setup.template and all(target.protocol == "native" for target in setup.targets):
        warnings.append("--prompt has no effect on the native protocol.")
    if len(prefixes := {one.prefix for one in scenarios if one.padding}) > _FEW_TOOL_LISTS:
        warnings.append(
            f"The long variant's dialogue follows the tools, so it is read {len(prefixes)} times, "
            "once for each tool list. --suite quick has far fewer."
        )
    reasons = [
        f"{scenario.id}: {reason}"
        for scenario in scenarios
        if (reason := unplayable(scenario, setup.tester is not None, setup.executes_tools))
    ]
    if reasons:
        warnings.append(f"{len(reasons)} of the scenarios will be unscored. {reasons[0]}.")
    unscripted = {
        tool.name
        for scenario in scenarios
        if not scenario.benchmark and not all(turn.single_reply for turn in scenario.turns)
        for tool in scenario.tools or ()
        if not tool.results and not (setup.executes_tools and tool.binding) and not scenario.variant
    }
    if unscripted and setup.tester is None:
        names = ", ".join(sorted(unscripted)[:5])
        warnings.append(
            f'With no tester, tools without results answer {{"status": "ok"}}: {names}.'
        )
    return warnings


def _replaced_prompts(
    scenarios: Sequence[Scenario], by_system: dict[str, list[Scenario]]
) -> Iterator[str]:
    """Warns when `--system` replaces prompts that differ by scenario, and so may hold facts."""
    own = {scenario.system for scenario in scenarios if not scenario.variant}
    for name, prompted in by_system.items():
        if len(own) > len({one.system for one in prompted if not one.variant}):
            yield (
                f"{name} replaces system prompts that differ from scenario to scenario. "
                f"To keep them, write {OWN_SYSTEM} in it."
            )


def hardware() -> str:
    """Describes the machine that drives the run, which may not be the one serving the models."""
    processor, memory = platform.machine(), ""
    with suppress(OSError, StopIteration), Path("/proc/cpuinfo").open() as lines:
        processor = next(x for x in lines if x.startswith("model name")).partition(":")[2].strip()
    with suppress(AttributeError, ValueError, OSError):
        memory = f", {os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.0f} GiB"
    return f"{processor}, {os.cpu_count()} cores{memory}, {platform.system()}"
