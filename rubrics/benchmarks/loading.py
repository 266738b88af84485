"""Public benchmarks as suites, and their recorded predictions as transcripts."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from tooljudge.conversations.base.errors import InputError, missing_extra, suggest
from tooljudge.conversations.base.files import read_text
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.suite.loader import Suite
from tooljudge.rubrics.benchmarks.definition import FileKind, PublicBenchmark
from tooljudge.rubrics.benchmarks.entries import read_entries
from tooljudge.rubrics.benchmarks.registry import BENCHMARKS, part_named

_LFS_POINTER = FileKind("a Git LFS pointer", "Fetch the data itself with: git lfs pull")
_SUITE = FileKind("a tooljudge suite", "Pass it to --suite without a format.", [{"scenarios"}])
_LOG = FileKind(
    "a conversation log",
    "Read it with: tooljudge import FILE",
    [{"messages"}, {"role"}, {"traj"}, {"conversations"}],
)
_KINDS = [
    kind for one in BENCHMARKS.values() for kind in (one.cases, *one.other_files, one.predictions)
] + [_SUITE, _LOG]
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson")


def load_benchmark(format: str, path: str | Path, *, has_tester: bool = True) -> Suite:
    """A part that the benchmark names, a file, or every file of that format in or below a folder.

    Predictions that hold their own gold need no cases, so a file of them gives an empty suite.
    """
    benchmark = _named(format)
    if benchmark.load_part and (part := part_named(format, path)):
        return Suite(
            name=f"{format}:{part}", scenarios=tuple(benchmark.load_part(part, has_tester))
        )
    path = Path(path).expanduser()
    if benchmark.read_cases is None:
        problem = f"{benchmark.title} has no part '{path.name}'"
        raise InputError(problem, suggest(path.name, benchmark.parts))
    if benchmark.parts and not path.exists() and not path.suffix:
        problem = f"there is no such folder, and {benchmark.title} has no part of that name"
        raise InputError(problem, suggest(path.name, benchmark.parts), file=path)
    if benchmark.predictions_hold_gold and _kind_of(path, benchmark.cases) == benchmark.predictions:
        return Suite(name=format, scenarios=())
    scenarios: list[Scenario] = []
    origins: dict[str, Path] = {}
    for file in _find(benchmark.cases, path):
        for scenario in benchmark.read_cases(list(read_entries(file))):
            if scenario.id in origins:
                raise InputError(
                    f"the case '{scenario.id}' is already in {origins[scenario.id]}",
                    "Name a file or folder that holds each case once.",
                    file=file,
                )
            origins[scenario.id] = file
            scenarios.append(scenario)
    return Suite(name=format, scenarios=tuple(scenarios))


def read_predictions(
    format: str, path: str | Path, scenarios: Sequence[Scenario]
) -> list[Transcript]:
    """`scenarios` is the whole benchmark: a prediction for any other case is an error."""
    benchmark, path = _named(format), Path(path).expanduser()
    if benchmark.read_predictions is None:
        raise InputError(
            f"recorded predictions cannot be read for {benchmark.title}",
            f"Play it instead: tooljudge run MODEL --suite {format}:PATH",
            file=path,
        )
    transcripts: list[Transcript] = []
    origins: dict[tuple[str, str, str, int], Path] = {}
    files = _find(benchmark.predictions, path)
    if path.is_dir():
        fitting = [f for f in files if benchmark.predictions_fit(_first(f), scenarios)]
        files = fitting or files
    for file in files:
        for transcript in benchmark.read_predictions(list(read_entries(file)), scenarios):
            key = (
                transcript.model,
                transcript.scenario.id,
                transcript.scenario.suite,
                transcript.trial,
            )
            if key in origins:
                raise InputError(
                    f"the case '{key[1]}' is already answered in {origins[key]}",
                    "Import one answer for each case and model at a time.",
                    file=file,
                )
            origins[key] = file
            transcripts.append(transcript)
    return transcripts


def _first(file: Path) -> JsonObject:
    first = next((entry.data for entry in read_entries(file)), None)
    return first if isinstance(first, dict) else {}


def _named(format: str) -> PublicBenchmark:
    if format not in BENCHMARKS:
        known = ", ".join(BENCHMARKS)
        raise InputError(f"there is no benchmark format '{format}'", f"Use {known}.")
    benchmark = BENCHMARKS[format]
    # Scoring comes after the replies have been paid for, which is too late to find this out.
    if not all(map(find_spec, benchmark.libraries)):
        raise missing_extra("benchmarks", benchmark.title)
    return benchmark


def _kind_of(file: Path, wanted: FileKind) -> FileKind | None:
    try:
        first = next((entry.data for entry in read_entries(file)), None)
    except InputError:
        return _kind_of_text(file, wanted)
    if not isinstance(first, dict):
        return None
    fitting = [kind for kind in _KINDS if kind.test and kind.test(first)]
    fitting += [kind for kind in _KINDS if any(keys <= first.keys() for keys in kind.keys)]
    return fitting[0] if fitting else None


def _kind_of_text(file: Path, wanted: FileKind) -> FileKind | None:
    """A damaged file is still recognised, so that it is reported and never skipped."""
    try:
        text = read_text(file)
    except InputError:
        return None
    if text.startswith("version https://git-lfs"):
        return _LFS_POINTER
    if file.suffix.lower() in (".yaml", ".yml") or "\nscenarios:" in f"\n{text}":
        return _SUITE
    for kind in (wanted, *_KINDS):
        if any(all(f'"{key}"' in text for key in keys) for keys in kind.keys):
            return kind
    return None


def _find(wanted: FileKind, path: Path) -> list[Path]:
    files = _data_files(path) if path.is_dir() else [path]
    kinds = {file: _kind_of(file, wanted) for file in files}
    found = [file for file, kind in kinds.items() if kind == wanted]
    for file, kind in kinds.items():
        if kind is None and file == path:
            next(read_entries(file), None)  # raises if it is broken
        elif kind is None:
            read_text(file)  # a stranger's JSON may be broken, but an unopened file might be ours
        elif kind is _LFS_POINTER and found:
            raise InputError(f"this is {kind.title}", kind.advice, file=file)
    if found:
        # Examples beside the data repeat a few of its cases.
        return [file for file in found if "examples" not in (file.stem, file.parent.name)] or found
    if other := next(filter(None, kinds.values()), None):
        subject = "this folder's files look" if path.is_dir() else "this looks"
        problem = f"{subject} like {other.title}, not {wanted.title}"
        raise InputError(problem, other.advice, file=path)
    keys = " and ".join(sorted(wanted.keys[0]))
    advice = f"Name a JSON file, or a folder of them, whose records have {keys}."
    raise InputError(f"found no {wanted.title}", advice, file=path)


def _data_files(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _DATA_SUFFIXES
        and file.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
    )
