"""The scenarios that a config asks for."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from tooljudge.config.options import Config, anchored, split_suite
from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.files import MEGABYTE, read_text
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.suite.loader import Suite, load_suite
from tooljudge.conversations.variants import apply_variant
from tooljudge.rubrics.benchmarks.loading import load_benchmark
from tooljudge.store.records import SuiteInfo

OWN_SYSTEM = "{{system}}"
"""In a `--system` file, it stands for the scenario's own system prompt."""


def open_suite(source: str, *, has_tester: bool = True) -> Suite:
    """A bundled name, a file, a folder or FORMAT:PATH."""
    format, path = split_suite(source)
    return load_benchmark(format, path, has_tester=has_tester) if format else load_suite(source)


def select(config: Config) -> tuple[list[Scenario], list[SuiteInfo], list[str]]:
    """The scenarios with their variants, what the suites were, and any caveats."""
    sources = list(dict.fromkeys(config.suites))
    # The first judge can be the tester, unless another is named.
    has_tester = config.tester.name.lower() != "none" if config.tester else bool(config.judges)
    suites = [open_suite(source, has_tester=has_tester) for source in sources]
    tags = {tag for suite in suites for scenario in suite.scenarios for tag in scenario.tags}
    for tag in config.tags:
        if tag not in tags:
            raise InputError(f"no scenario has the tag '{tag}'", suggest(tag, sorted(tags)))
    ids = [scenario.id for suite in suites for scenario in suite.scenarios]
    for name in config.scenarios:
        if name not in ids:
            raise InputError(f"there is no scenario '{name}'", suggest(name, ids))
    chosen = [_sample(suite.scenarios, config) for suite in suites]
    infos = [
        SuiteInfo(
            name=suite.name,
            digest=digest_of(*(scenario.fingerprint() for scenario in scenarios)),
            scenarios=len(scenarios),
            source=anchored(source, Path.cwd()),
        )
        for source, suite, scenarios in zip(sources, suites, chosen, strict=True)
    ]
    plain = [scenario for scenarios in chosen for scenario in scenarios]
    _check_distinct(plain)
    scenarios = with_variants(plain, config)
    counts = Counter(scenario.variant for scenario in scenarios)
    notes = [
        f"The {variant} variant fits {counts[variant]} of {len(plain)} scenarios."
        for variant in config.variants
        if counts[variant] < len(plain)
    ]
    return scenarios, infos, notes


def with_variants(plain: Sequence[Scenario], config: Config) -> list[Scenario]:
    varied = (apply_variant(one, plain, config.seed, config.long_tokens) for one in config.variants)
    return list(chain(plain, *varied))


def under_systems(scenarios: Sequence[Scenario], config: Config) -> dict[str, list[Scenario]]:
    """The scenarios with each `--system` in place of their own, by a short name for its file."""
    plain = [scenario for scenario in scenarios if not scenario.variant]
    if config.systems and any(scenario.prompt for scenario in plain):
        problem = "--system would have no effect on a benchmark that has its own prompt"
        raise InputError(problem, "Leave out one of the two.")
    paths = [Path(path) for path in dict.fromkeys(config.systems)]
    names = Counter(path.name for path in paths)
    found = {}
    for path in paths:
        text = read_text(path, MEGABYTE).strip()
        # The variants are made anew, since one of them renames the tools in the prompt too.
        prompted = [
            one.replace(system=text.replace(OWN_SYSTEM, one.system).strip()) for one in plain
        ]
        found[path.name if names[path.name] == 1 else str(path)] = with_variants(prompted, config)
    return found


def check_must_pass(config: Config, names: set[str]) -> None:
    """Refuses a name that matches no scenario, because such a gate would always pass."""
    for name in config.must_pass:
        if name not in names:
            problem = f"--must-pass: no scenario of the run has the id or tag '{name}'"
            raise InputError(problem, suggest(name, sorted(names)))


def _sample(scenarios: Sequence[Scenario], config: Config) -> list[Scenario]:
    """Samples whole dialogues. With one seed, a larger limit includes a smaller one's sample."""
    tagged = [one for one in scenarios if not config.tags or set(config.tags) & set(one.tags)]
    tagged = [one for one in tagged if not config.scenarios or one.id in config.scenarios]
    if config.limit is None:
        return tagged
    units = {scenario.unit for scenario in tagged}
    kept = set(sorted(units, key=lambda name: digest_of(str(config.seed), name))[: config.limit])
    return [scenario for scenario in tagged if scenario.unit in kept]


def _check_distinct(scenarios: Sequence[Scenario]) -> None:
    if not scenarios:
        raise InputError(
            "there are no scenarios to play", "Name another --suite, --tag or --scenario."
        )
    seen = set()
    for scenario in scenarios:
        if (scenario.suite, scenario.id) in seen:
            raise InputError(
                f"two suites called '{scenario.suite}' both have a scenario '{scenario.id}'",
                "Leave one out, or give it another `name`.",
            )
        seen.add((scenario.suite, scenario.id))
