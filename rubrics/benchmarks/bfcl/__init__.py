"""The Berkeley Function Calling Leaderboard."""

from tooljudge.rubrics.benchmarks.bfcl import categories, read, recorded_turns, score, world
from tooljudge.rubrics.benchmarks.definition import FileKind, PublicBenchmark

BENCHMARK = PublicBenchmark(
    name="bfcl",
    title="BFCL",
    scorer=score.SCORER,
    parts=categories.NAMES,
    load_part=categories.load,
    open_world=world.Backends,
    read_cases=read.read_cases,
    case_keys=read.CASE_KEYS,
    read_predictions=recorded_turns.read_predictions,
    prediction_keys=read.PREDICTION_KEYS,
    predictions_fit=recorded_turns.fits,
    other_files=[
        FileKind(
            "BFCL's answers",
            "Name the file of the same name in the folder above.",
            keys=[{"id", "ground_truth"}],
        ),
        FileKind(
            "a BFCL category that is not supported",
            "Name a single-turn Python or live category, or --suite bfcl:multi_turn.",
            test=read.is_unsupported,
        ),
    ],
)
