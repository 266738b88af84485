"""The public benchmarks that tooljudge knows, by name."""

from functools import partial

from tooljudge.conversations.expected.route import CallMatcher
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.rubrics.benchmarks import bfcl, hammer, hammerbench, mtu, wildtoolbench
from tooljudge.rubrics.benchmarks.definition import PublicBenchmark

_FOLDERS = (mtu, wildtoolbench, hammerbench, hammer, bfcl)
BENCHMARKS: dict[str, PublicBenchmark] = {one.BENCHMARK.name: one.BENCHMARK for one in _FOLDERS}


def call_matcher(scenario: Scenario) -> CallMatcher | None:
    """The benchmark's corrected-mode test of one call, name included."""
    benchmark = BENCHMARKS.get(scenario.benchmark.name) if scenario.benchmark else None
    return partial(benchmark.scorer.matches, scenario) if benchmark else None
