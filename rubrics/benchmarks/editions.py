"""Which version of a benchmark was used, and when a score is not the leaderboard's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.rubrics.benchmarks.metrics import score_case

_LEADERBOARD_USER = re.compile(r"(?:.*[/:])?gpt-(?:4\.1|5\.2)(?:-\d{4}-\d\d-\d\d)?")
"""The models that play the user in the runs that tau2's makers publish."""


def edition_notes(
    scenarios: Iterable[Scenario], tester: str | None = None, departures: Sequence[str] = ()
) -> Iterator[str]:
    """One for each named part of a benchmark. `departures` are those of the run's own settings."""
    parts: dict[tuple[str, str, int], list[Scenario]] = defaultdict(list)
    for one in scenarios:
        if one.benchmark and not one.variant and (edition := one.benchmark.details.get("edition")):
            parts[edition["part"], edition["version"], edition["cases"]].append(one)
    for (part, version, whole), cases in parts.items():
        played = len({one.id for one in cases})
        reasons = [f"a sample ({played} of {whole} cases)"] if played < whole else []
        reasons += dict.fromkeys(reason for one in cases for reason in _departures(one, tester))
        note = f"{part} is scored by the rules and data of {version}."
        if reasons := [*reasons, *departures]:
            note += f" The score is not comparable with the leaderboard's: {'; '.join(reasons)}."
        yield note


def recorded_notes(transcripts: Sequence[Transcript]) -> Iterator[str]:
    yield from edition_notes(one.scenario for one in transcripts)
    differing = [
        one.scenario.id
        for one in transcripts
        if one.reward is not None and not one.fault
        if (case := score_case(one)) and case[0] != (one.reward == 1)
    ]
    if differing:
        yield (
            f"Rewards that were worked out afresh and differ from the recorded ones: "
            f"{len(differing)}, first in task {differing[0]}. Another version may have given those."
        )
    if lost := sum(one.ended.by == "server" and not one.fault for one in transcripts):
        yield (
            f"Runs that ended in an error of the recording harness or its server: {lost}. "
            "They count as failures, as in the official figure."
        )


def _departures(scenario: Scenario, tester: str | None) -> Iterator[str]:
    assert scenario.benchmark
    details, harness = scenario.benchmark.details, scenario.harness
    user = details.get("user_model", tester)
    if harness and harness.user and user and not _LEADERBOARD_USER.fullmatch(user):
        yield f"another user model ({user})"
    if harness and harness.stop_tool:
        yield "no user takes part"
    if harness and harness.assertions and tester:
        yield "the tester judges the assertions that are written in prose"
    yield from details.get("departures", ())
