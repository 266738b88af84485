"""The Berkeley Function Calling Leaderboard."""

from tooljudge.rubrics.benchmarks.bfcl import predictions, read, score
from tooljudge.rubrics.benchmarks.definition import FileKind, PublicBenchmark

BENCHMARK = PublicBenchmark(
    name="bfcl",
    title="BFCL",
    scorer=score.SCORER,
    read_cases=read.read_cases,
    case_keys=read.CASE_KEYS,
    read_predictions=predictions.read_predictions,
    prediction_keys=read.PREDICTION_KEYS,
    other_files=[
        FileKind(
            "BFCL's answers",
            "Name the file of the same name in the folder above.",
            keys=[{"id", "ground_truth"}],
        ),
        FileKind(
            "a BFCL category that is not supported",
            "Name a single-turn Python or live category.",
            test=read.is_unsupported,
        ),
    ],
)
