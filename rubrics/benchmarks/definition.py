"""What a benchmark's folder declares.

Its `read.py` turns its cases into scenarios, and its `score.py` gives its metrics. It needs no
runner of its own. The fields about predictions are needed only to import recorded ones. If its own
code answers the calls, it gives `open_world` and puts a `Harness` in each scenario.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.benchmark import BenchmarkWorld
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry
from tooljudge.rubrics.benchmarks.scorer import Scorer

_PredictionReader = Callable[[Sequence[BenchmarkEntry], Sequence[Scenario]], list[Transcript]]


@dataclass(frozen=True)
class FileKind:
    title: str
    advice: str
    """How to use such a file, for someone who named it in the wrong place."""
    keys: Sequence[set[str]] = ()
    """A file is of this kind if its first entry has all the keys of one set."""
    test: Callable[[JsonObject], bool] | None = None
    """For a first entry whose keys would mislead. It is asked before any keys are compared."""


@dataclass(frozen=True, kw_only=True)
class PublicBenchmark:
    name: str
    title: str
    scorer: Scorer
    read_cases: Callable[[Sequence[BenchmarkEntry]], list[Scenario]] | None = None
    case_keys: Sequence[set[str]] = ()
    parts: Sequence[str] = ()
    """The names that may follow the colon in place of a path. Its makers' package has them."""
    load_part: Callable[[str, bool], list[Scenario]] | None = None
    """From such a name, and whether the run has a tester."""
    open_world: Callable[[Scenario], BenchmarkWorld] | None = None
    case_test: Callable[[JsonObject], bool] | None = None
    read_predictions: _PredictionReader | None = None
    prediction_keys: Sequence[set[str]] = ()
    predictions_fit: Callable[[JsonObject, Sequence[Scenario]], bool] = lambda *_: True
    """From its first entry, whether a file in a folder of several kinds is for these cases."""
    predictions_hold_gold: bool = False
    other_files: Sequence[FileKind] = ()
    libraries: Sequence[str] = ()
    """What its scorer imports from the `benchmarks` extra."""

    @property
    def cases(self) -> FileKind:
        advice = f"Name it as --suite {self.name}:PATH"
        return FileKind(f"{self.title} data", advice, self.case_keys, self.case_test)

    @property
    def predictions(self) -> FileKind:
        what = "PATH" if self.read_cases else "|".join(self.parts)
        advice = f"Score them with: tooljudge import FILE --suite {self.name}:{what}"
        return FileKind(f"{self.title} predictions", advice, self.prediction_keys)
