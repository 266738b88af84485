"""Public benchmarks as suites, and their recorded predictions as transcripts."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from conversations.base.errors import InputError
from conversations.base.files import read_text
from conversations.base.record import Json
from conversations.model.scenario import Scenario
from conversations.model.transcript import Transcript
from conversations.suite.loader import Suite
from rubrics.benchmarks.rows import read_rows

FORMATS = ("mtu", "wildtoolbench", "hammerbench", "hammer", "bfcl")

_TITLES = dict(
    zip(FORMATS, ("MTU-Bench", "WildToolBench", "HammerBench", "Hammer", "BFCL"), strict=True)
)
# The keys that mark a file's first record. The first entry that fits decides.
_SIGNATURES = (
    ("wildtoolbench", {"english_tasks"}),
    ("wildtoolbench", {"english_answer_list"}),
    ("wildtoolbench", {"tasks", "answer_list"}),
    ("hammerbench", {"messages", "multiple_tools"}),
    ("hammerbench", {"messages", "single_tool"}),
    ("hammerbench predictions", {"id", "predict"}),
    ("hammer predictions", {"label", "predict"}),
    ("hammer", {"query", "answers"}),
    ("bfcl", {"question", "function"}),
    ("bfcl", {"question", "involved_classes"}),
    ("bfcl answers", {"id", "ground_truth"}),
    ("bfcl predictions", {"id", "result"}),
    ("mtu", {"question", "answer"}),
    ("mtu predictions", {"id", "response"}),
    ("suite", {"scenarios"}),
    ("logs", {"messages"}),
    ("logs", {"role"}),
    ("logs", {"traj"}),
    ("logs", {"conversations"}),
)
_OTHER_KINDS = {
    "suite": ("a tooljudge suite", "Pass it to --suite without a format."),
    "logs": ("a conversation log", "Read it with: tooljudge import FILE"),
    "bfcl answers": ("BFCL's answers", "Name the file of the same name in the folder above."),
    "bfcl unsupported": (
        "a BFCL category that is not supported",
        "Name a single-turn Python or live category.",
    ),
    "git-lfs": ("a Git LFS pointer", "Fetch the data itself with: git lfs pull"),
}
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson")


def load_benchmark(format: str, path: str | Path) -> Suite:
    """A file, or every file of that format in or below a folder.

    Hammer's predictions carry their own answers, so a file of them gives an empty suite.
    """
    _check_format(format)
    path = Path(path).expanduser()
    if format == "hammer" and path.is_file() and looks_like(path) == "hammer predictions":
        return Suite(name=format, scenarios=())
    reader = import_module(f"rubrics.benchmarks.{format}.read")
    scenarios: list[Scenario] = []
    origins: dict[str, Path] = {}
    for file in _find(format, path):
        for scenario in reader.read_cases(list(read_rows(file))):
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
    _check_format(format)
    path = Path(path).expanduser()
    if format == "wildtoolbench":
        raise InputError(
            "recorded predictions cannot be read for WildToolBench",
            "Play it instead: tooljudge run MODEL --suite wildtoolbench:PATH",
            file=path,
        )
    reader = import_module(f"rubrics.benchmarks.{format}.read")
    transcripts: list[Transcript] = []
    origins: dict[tuple[str, str], Path] = {}
    for file in _find(f"{format} predictions", path):
        for transcript in reader.read_predictions(list(read_rows(file)), scenarios):
            key = (transcript.model, transcript.scenario.id)
            if key in origins:
                raise InputError(
                    f"the case '{key[1]}' is already answered in {origins[key]}",
                    "Import one answer for each case and model at a time.",
                    file=file,
                )
            origins[key] = file
            transcripts.append(transcript)
    return transcripts


def looks_like(path: str | Path) -> str | None:
    """What a file seems to hold, or None.

    One of FORMATS, "FORMAT predictions", "suite", "logs", "bfcl answers", "bfcl unsupported"
    or "git-lfs". A damaged file is still recognised, so that it is reported and never skipped.
    """
    path = Path(path)
    try:
        first = next(read_rows(path), None)
    except InputError:
        return _kind_of_text(path)
    return _kind_of_record(first.data) if first else None


def _kind_of_record(record: Json) -> str | None:
    if not isinstance(record, dict):
        return None
    kind = next((kind for kind, keys in _SIGNATURES if keys <= record.keys()), None)
    if kind == "logs" and isinstance(messages := record.get("messages"), list):
        roles = [message.get("role") for message in messages if isinstance(message, dict)]
        return "hammerbench" if "function call" in roles else kind
    if kind in ("bfcl", "bfcl predictions") and "id" in record:
        from rubrics.benchmarks.bfcl.read import category_of

        return kind if category_of(record["id"]) else "bfcl unsupported"
    return kind


def _kind_of_text(path: Path) -> str | None:
    try:
        text = read_text(path)
    except InputError:
        return None
    if text.startswith("version https://git-lfs"):
        return "git-lfs"
    if path.suffix.lower() in (".yaml", ".yml") or "\nscenarios:" in f"\n{text}":
        return "suite"
    return next((kind for kind, keys in _SIGNATURES if all(f'"{k}"' in text for k in keys)), None)


def _check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError(f"there is no benchmark format '{format}'", f"Use {', '.join(FORMATS)}.")


def _describe(kind: str) -> tuple[str, str]:
    """What to call such a file, and how to use it."""
    if kind in _OTHER_KINDS:
        return _OTHER_KINDS[kind]
    format, _, predictions = kind.partition(" ")
    if predictions:
        command = f"tooljudge import FILE --suite {format}:PATH"
        return f"{_TITLES[format]} predictions", f"Score them with: {command}"
    return f"{_TITLES[format]} data", f"Name it as --suite {format}:PATH"


def _find(wanted: str, path: Path) -> list[Path]:
    files = _data_files(path) if path.is_dir() else [path]
    kinds = {file: looks_like(file) for file in files}
    for file, kind in kinds.items():
        if kind is None:
            _raise_if_unreadable(file, alone=file == path)
        elif kind == "git-lfs" and wanted in kinds.values():
            raise InputError("this is a Git LFS pointer", _describe(kind)[1], file=file)
    if found := [file for file, kind in kinds.items() if kind == wanted]:
        # HammerBench ships a few of its cases a second time, as examples.
        return [file for file in found if "examples" not in (file.stem, file.parent.name)] or found
    subject = "this folder's files look" if path.is_dir() else "this looks"
    title = _describe(wanted)[0]
    if other := next(filter(None, kinds.values()), None):
        name, fix = _describe(other)
        raise InputError(f"{subject} like {name}, not {title}", fix, file=path)
    keys = next(keys for kind, keys in _SIGNATURES if kind == wanted)
    raise InputError(
        f"found no {title}",
        f"Name a JSON file, or a folder of them, whose records have {' and '.join(sorted(keys))}.",
        file=path,
    )


def _raise_if_unreadable(file: Path, alone: bool) -> None:
    """In a folder, a stranger's JSON may be broken. A file that cannot be opened might be ours."""
    if alone:
        next(read_rows(file), None)
    else:
        read_text(file)


def _data_files(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _DATA_SUFFIXES
        and file.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
    )
