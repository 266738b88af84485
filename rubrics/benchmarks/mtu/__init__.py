"""MTU-Bench."""

from tooljudge.rubrics.benchmarks.definition import PublicBenchmark
from tooljudge.rubrics.benchmarks.mtu import read, score

BENCHMARK = PublicBenchmark(
    name="mtu",
    title="MTU-Bench",
    scorer=score.SCORER,
    read_cases=read.read_cases,
    case_keys=[{"question", "answer"}],
    read_predictions=read.read_predictions,
    prediction_keys=[{"id", "response"}],
)
