"""HammerBench."""

from tooljudge.rubrics.benchmarks.definition import PublicBenchmark
from tooljudge.rubrics.benchmarks.hammerbench import read, score

BENCHMARK = PublicBenchmark(
    name="hammerbench",
    title="HammerBench",
    scorer=score.SCORER,
    read_cases=read.read_cases,
    case_keys=[{"messages", "multiple_tools"}, {"messages", "single_tool"}],
    case_test=read.has_gold_call,
    read_predictions=read.read_predictions,
    prediction_keys=[{"id", "predict"}],
)
