"""Finds suites and loads them."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import Record
from tooljudge.conversations.base.yamlfile import Document, Loc, read_yaml
from tooljudge.conversations.base.yamltree import MAX_ALIASED_CHARACTERS, MAX_ALIASED_VALUES
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.suite.format import Include, ScenarioEntry, SuiteFile
from tooljudge.conversations.suite.scenarios import Histories, build_scenario, check_clock
from tooljudge.conversations.suite.tools import build_tool
from tooljudge.conversations.suite.toolsources.sources import imported_tools
from tooljudge.conversations.suite.worlds import WorldReader

BUNDLED = Path(__file__).with_name("bundled")
CONFIG_NAME = "tooljudge.yaml"
MAX_INCLUDE_DEPTH = 16
MAX_INCLUDED = 100_000
"""Scenarios that one suite takes through includes, each counted at every level that it passes."""
_SUFFIXES = (".yaml", ".yml")


class Suite(Record):
    name: str
    scenarios: tuple[Scenario, ...]


def bundled_suites() -> list[str]:
    return sorted(_bundled())


def load_suite(source: str | Path) -> Suite:
    """A bundled name, a file or a folder. A Path, or text such as `./core`, is never a name."""
    path = _locate(source, Path())
    return _load_bundled(path) if path.parent == BUNDLED else _load(path)


def _load(path: Path) -> Suite:
    loader = _Loader()
    try:
        suite = loader.suite(path)
    except _OverLimit as over:
        raise (loader.problems or [over.error])[0] from None
    if loader.problems:
        raise loader.problems[0]
    return suite


# A user may edit a file between two runs of one process, but not these.
_load_bundled = cache(_load)


def suite_problems(source: str | Path) -> list[InputError]:
    """The first mistake of every tool and scenario. Empty if the suite loads."""
    loader = _Loader()
    try:
        with loader.noting():
            loader.suite(_locate(source, Path()))
    except _OverLimit as over:
        loader.problems.append(over.error)
    return loader.problems


def _bundled() -> dict[str, Path]:
    folders = [path for path in BUNDLED.glob("*/") if _suite_files(path)]
    return {path.stem: path for path in (*folders, *_suite_files(BUNDLED))}


def _suite_files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.glob("*")
        if path.suffix.lower() in _SUFFIXES
        and not path.name.startswith(".")
        and path.name != CONFIG_NAME
    )


def _locate(source: str | Path, base: Path) -> Path:
    bundled = _bundled()
    if isinstance(source, str) and source in bundled:
        return bundled[source]
    path = base / Path(source).expanduser()
    if source and path.exists():
        return path
    if isinstance(source, Path) or path.suffix.lower() in _SUFFIXES or "/" in source:
        raise InputError("no such file or folder", "Check the path.", file=path)
    if source.lower() in bundled:
        return bundled[source.lower()]
    nearby = [file.name for file in _suite_files(base)]
    problem = f"'{source}' is not a bundled suite, a file or a folder"
    raise InputError(problem, suggest(source, [*sorted(bundled), *nearby]))


class _OverLimit(Exception):
    """Ends the loading, where any other mistake is noted and passed over."""

    def __init__(self, error: InputError) -> None:
        self.error = error


class _Loader:
    """Goes on after a mistake, so that all can be shown at once."""

    def __init__(self) -> None:
        self.problems: list[InputError] = []
        self._open: list[Path] = []
        self._loaded: dict[Path, Suite] = {}
        self._included_count = self._aliased_values = self._aliased_characters = 0

    @contextmanager
    def noting(self, document: Document | None = None, loc: Loc = ()) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if document and error.line is None:
                named = f"{error.file}: {error.problem}" if error.file else error.problem
                error = document.error(loc, named, error.fix)
            self.problems.append(error)

    def suite(self, path: Path) -> Suite:
        real = path.resolve()
        if real in self._open:
            raise InputError(f"'{path}' includes itself", "Remove the include.")
        if len(self._open) > MAX_INCLUDE_DEPTH:
            problem = f"includes are nested over the limit of {MAX_INCLUDE_DEPTH} levels"
            raise InputError(problem, "Include the files directly.")
        if real not in self._loaded:
            self._open.append(real)
            try:
                self._loaded[real] = self._read(path)
            finally:
                self._open.pop()
        return self._loaded[real]

    def _read(self, path: Path) -> Suite:
        folder = path.is_dir()
        name = path.resolve().name if folder else path.stem
        known_problems = len(self.problems)
        scenarios: list[Scenario] = []
        places: dict[str, str] = {}
        for file in _suite_files(path) if folder else [path]:
            with self.noting():
                document = read_yaml(file)
                self._count_aliases(document)
                head = document.validate(SuiteFile)
                name = name if folder else head.name or name
                for scenario, loc in self._scenarios(document, head):
                    if first := places.get(scenario.id):
                        problem = f"the scenario id '{scenario.id}' is already used at {first}"
                        self.problems.append(document.error(loc, problem, "Rename one."))
                        # Kept, a repeat would multiply with each level of includes.
                        continue
                    places[scenario.id] = f"{document.path}:{document.find(loc).line}"
                    scenarios.append(scenario)
        if not scenarios and len(self.problems) == known_problems:
            fix = "Add a .yaml file that has 'scenarios'." if folder else "Add 'scenarios'."
            raise InputError("the suite has no scenarios", fix, file=path)
        return Suite(name=name, scenarios=tuple(each.replace(suite=name) for each in scenarios))

    def _count_aliases(self, document: Document) -> None:
        """The limit on one file also holds for all together, or many small files could pass it."""
        written = document.path.stat().st_size
        self._aliased_values += max(0, document.root.size - written)
        self._aliased_characters += max(0, document.root.characters - written)
        if (
            self._aliased_values > MAX_ALIASED_VALUES
            or self._aliased_characters > MAX_ALIASED_CHARACTERS
        ):
            problem = (
                f"the aliases of the suite's files expand past the limit of {MAX_ALIASED_VALUES:,} "
                f"values or {MAX_ALIASED_CHARACTERS:,} characters"
            )
            raise _OverLimit(document.error((), problem, "Use fewer aliases."))

    def _scenarios(self, document: Document, head: SuiteFile) -> list[tuple[Scenario, Loc]]:
        found: list[tuple[Scenario, Loc]] = []
        for index, include in enumerate(head.include):
            loc: Loc = ("include", index)
            with self.noting(document, loc):
                included = self._included(document, include, loc)
                self._included_count += len(included)
                if self._included_count > MAX_INCLUDED:
                    problem = f"includes bring in over the limit of {MAX_INCLUDED:,} scenarios"
                    raise _OverLimit(document.error(loc, problem, "Include each suite once."))
                for scenario in included:
                    tags = tuple(dict.fromkeys(scenario.tags + head.tags))
                    found.append((scenario.replace(tags=tags), loc))
        with self.noting():
            check_clock(document, head.now, ("now",))
        known_problems = len(self.problems)
        tools = self._tools(document, head)
        if len(self.problems) > known_problems:
            # Every scenario that uses a broken tool would only repeat the complaint.
            return found
        entries: deque[tuple[Loc, ScenarioEntry]] = deque()
        for index, written in enumerate(head.scenarios):
            loc = ("scenarios", index)
            with self.noting():
                entries.append((loc, document.validate(ScenarioEntry, written, loc)))
        world = WorldReader(document, head, entries, tools)
        # A scenario that could not be read may be the one that defines a name.
        mistakes = world.problems() if len(entries) == len(head.scenarios) else None
        self.problems += mistakes or ()
        histories: Histories = {}
        while entries:
            # Each entry is dropped once it is built, so that a long suite is not in memory twice.
            loc, entry = entries.popleft()
            with self.noting():
                scenario = build_scenario(document, entry, loc, head, tools, histories)
                if mistakes == []:
                    scenario = world.finished(scenario, entry, loc)
                found.append((scenario, (*loc, "id")))
        self.problems[known_problems:] = sorted(
            self.problems[known_problems:], key=lambda problem: problem.line or 0
        )
        return found

    def _included(self, document: Document, include: Include, loc: Loc) -> list[Scenario]:
        known_problems = len(self.problems)
        suite = self.suite(_locate(include.suite, document.path.parent))
        if include.scenarios is None or len(self.problems) > known_problems:
            return list(suite.scenarios)
        by_id = {scenario.id: scenario for scenario in suite.scenarios}
        for index, wanted in enumerate(include.scenarios):
            if wanted not in by_id:
                problem = f"the suite '{include.suite}' has no scenario '{wanted}'"
                raise document.error((*loc, "scenarios", index), problem, suggest(wanted, by_id))
        return [by_id[wanted] for wanted in include.scenarios]

    def _tools(self, document: Document, head: SuiteFile) -> dict[str, Tool]:
        imported: dict[str, Tool] = {}
        known_problems = len(self.problems)
        for index, source in enumerate(head.tools_from):
            with self.noting(document, ("tools_from", index)):
                for tool in imported_tools(source, document.path.parent, document.path):
                    if imported.setdefault(tool.name, tool) is not tool:
                        problem = f"the tool '{tool.name}' is imported twice"
                        raise InputError(problem, "Choose between them with 'functions'.")
        if len(self.problems) > known_problems:
            return {}
        own: dict[str, Tool] = {}
        for index, entry in enumerate(head.tools):
            with self.noting(document, ("tools", index)):
                tool = build_tool(document, entry, ("tools", index), imported)
                if own.setdefault(tool.name, tool) is not tool:
                    raise InputError(f"two tools are named '{tool.name}'", "Rename one.")
                bare = not (tool.description or entry.parameters or entry.function)
                if imported and bare and tool.name not in imported:
                    problem = f"'{tool.name}' has no definition and is not an imported tool"
                    raise InputError(problem, suggest(tool.name, imported))
        return imported | own
