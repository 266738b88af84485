"""The public benchmarks that tooljudge knows."""

from functools import partial

from conversations.expected.route import CallMatcher
from conversations.model.scenario import Scenario
from rubrics.benchmarks.bfcl.score import SCORER as BFCL
from rubrics.benchmarks.hammer.score import SCORER as HAMMER
from rubrics.benchmarks.hammerbench.score import SCORER as HAMMERBENCH
from rubrics.benchmarks.mtu.score import SCORER as MTU
from rubrics.benchmarks.wildtoolbench.score import SCORER as WILDTOOLBENCH

SCORERS = {
    "mtu": MTU,
    "wildtoolbench": WILDTOOLBENCH,
    "hammerbench": HAMMERBENCH,
    "hammer": HAMMER,
    "bfcl": BFCL,
}


def call_matcher(scenario: Scenario) -> CallMatcher | None:
    """The benchmark's corrected-mode test of one call, name included."""
    scorer = SCORERS.get(scenario.benchmark.name) if scenario.benchmark else None
    return partial(scorer.matches, scenario) if scorer else None
