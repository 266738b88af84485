"""tau2-bench: customer service under a policy, with a model as the user."""

from tooljudge.rubrics.benchmarks.definition import PublicBenchmark
from tooljudge.rubrics.benchmarks.tau2 import package, read, results, score, world

BENCHMARK = PublicBenchmark(
    name="tau2",
    title="tau2",
    scorer=score.SCORER,
    parts=package.DOMAINS,
    load_part=read.load,
    open_world=world.Domain,
    read_predictions=results.read_results,
    prediction_keys=[{"info", "tasks"}],
)
