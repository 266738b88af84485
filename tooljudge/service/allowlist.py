"""The models and suites that the operator configured. A caller can only choose among them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import TypeVar

from tooljudge.config.keys import ModelEntry
from tooljudge.config.options import Config, entries_of
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.suite.loader import Suite
from tooljudge.evaluator import Evaluator
from tooljudge.runner.endpoints.settings import parse_spec
from tooljudge.service.schemas import Choices, RunRequest
from tooljudge.store.records import Run

T = TypeVar("T")
NO_JUDGE = "none"


class Allowlist:
    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self._config = config
        self._models, self._judges = _by_name(config.models), _by_name(config.judges)
        self._suites = evaluator.suites(*config.suites)
        self._sources: dict[str, list[str]] = defaultdict(list)
        for source, suite in self._suites.items():
            self._sources[suite.name].append(source)

    @property
    def choices(self) -> Choices:
        return Choices(models=[*self._models], judges=[*self._judges], suites=[*self._sources])

    def suite(self, name: str) -> Suite:
        sources = _picked("suite", [name], self._sources)
        scenarios = (one for source in sources for one in self._suites[source].scenarios)
        return Suite(name=name, scenarios=tuple(scenarios))

    def judging(self, judges: Sequence[str] | None) -> Config:
        chosen = () if judges == [NO_JUDGE] else _picked("judge", judges, self._judges)
        return self._config.replace(
            judges=chosen, escalate_to=self._config.escalate_to if chosen else None
        )

    def running(self, asked: RunRequest) -> Config:
        if not self._models:
            raise InputError("the service has no models", "Start it with --config FILE.")
        config = self.judging(asked.judges).replace(
            models=_picked("model", asked.models, self._models),
            suites=_picked("suite", asked.suites, self._sources),
        )
        return config.updated(**asked.model_dump(exclude={"models", "judges", "suites"}))

    def check_resumable(self, run: Run) -> None:
        """Checks a stored run too, since the store is shared and may name other models or code."""
        setup = run.setup
        names = [parse_spec(entry.name).name.casefold() for _, entry in entries_of(self._config)]
        helpers = (setup.tester_model, setup.larger_judge)
        for model in filter(None, [*setup.targets, *setup.judges, *helpers]):
            spec = model.spec.casefold()
            is_served = spec and parse_spec(spec).kind == "server"
            if spec and not any(spec == n or (is_served and fnmatchcase(spec, n)) for n in names):
                problem = f"run {run.id} needs {model.label}, which the service does not offer"
                raise InputError(problem, f"Use `tooljudge resume {run.id}`.")


def _by_name(entries: Iterable[ModelEntry]) -> dict[str, list[ModelEntry]]:
    named: dict[str, list[ModelEntry]] = defaultdict(list)
    for entry in entries:
        named[entry.label or parse_spec(entry.name).name].append(entry)
    return named


def _picked(kind: str, names: Sequence[str] | None, known: Mapping[str, list[T]]) -> tuple[T, ...]:
    """With None, all are picked."""
    for name in names or ():
        if name not in known:
            fix = f"Choose among: {', '.join(known)}." if known else "None is configured."
            raise InputError(f"the service offers no {kind} called '{name[:80]}'", fix)
    return tuple(
        one for name in dict.fromkeys(known if names is None else names) for one in known[name]
    )
