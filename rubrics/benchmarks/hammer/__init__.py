"""The Hammer paper's test sets."""

from tooljudge.rubrics.benchmarks.definition import PublicBenchmark
from tooljudge.rubrics.benchmarks.hammer import read, score

BENCHMARK = PublicBenchmark(
    name="hammer",
    title="Hammer",
    scorer=score.SCORER,
    read_cases=read.read_cases,
    case_keys=[{"query", "answers"}],
    read_predictions=read.read_predictions,
    prediction_keys=[{"label", "predict"}],
    predictions_hold_gold=True,
    libraries=["scipy"],
)
