"""The public benchmarks that tooljudge knows, by name."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from tooljudge.conversations.expected.route import CallMatcher
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.worlds.benchmark import BenchmarkWorld
from tooljudge.rubrics.benchmarks import bfcl, hammer, hammerbench, mtu, tau2, wildtoolbench
from tooljudge.rubrics.benchmarks.definition import PublicBenchmark
from tooljudge.rubrics.benchmarks.scorer import Shortfall, keeps_the_rule

_FOLDERS = (mtu, wildtoolbench, hammerbench, hammer, bfcl, tau2)
BENCHMARKS: dict[str, PublicBenchmark] = {one.BENCHMARK.name: one.BENCHMARK for one in _FOLDERS}


def call_matcher(scenario: Scenario) -> CallMatcher | None:
    """The benchmark's corrected-mode test of one call, name included."""
    benchmark = BENCHMARKS.get(scenario.benchmark.name) if scenario.benchmark else None
    return partial(benchmark.scorer.matches, scenario) if benchmark else None


def part_named(format: str, name: object) -> str | None:
    """A Path, or text such as `./parallel`, is never a name."""
    is_named = isinstance(name, str) and name.lower() in BENCHMARKS[format].parts
    return str(name).lower() if is_named else None


@asynccontextmanager
async def open_world(scenario: Scenario) -> AsyncIterator[BenchmarkWorld]:
    """Of a scenario that has a harness. It touches nothing of the user's, so nobody opts in."""
    start = BENCHMARKS[scenario.benchmark.name].open_world if scenario.benchmark else None
    assert start
    yield start(scenario)


def _shortfalls(transcript: Transcript) -> list[Shortfall]:
    benchmark = transcript.scenario.benchmark
    if benchmark is None or benchmark.harness is None:
        return []
    return list(BENCHMARKS[benchmark.name].scorer.shortfalls(transcript))


def has_failed(so_far: Transcript) -> bool:
    """Whether a turn that is over has broken the benchmark's rule."""
    return not keeps_the_rule(so_far, (one for one in _shortfalls(so_far) if not one.is_unplayed))


def breaches(transcript: Transcript) -> list[tuple[int, str]]:
    """Turns that were left unplayed after a failure are no further mistake."""
    found = _shortfalls(transcript)
    is_explained = bool(found) and has_failed(transcript)
    return [(one.turn, one.detail) for one in found if not (one.is_unplayed and is_explained)]
