"""How well a judge's answers read wording: python -m perf.wording CASES.jsonl JUDGE [BASE_URL].

A case has a `scenario` of `core`, the target's `replies`, the `last_reply` that replaces the last
of them, `faulty` and `kind`. It is marked down if some rubric ends at 3 or less. Each error is
printed with its passages, so that it can be read.
"""

import asyncio
import json
import sys
import time
from collections import Counter
from pathlib import Path

from perf.script import Script
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.judge.methods.questions.judging import QuestionJudge, judge_by_questions
from tooljudge.judge.methods.questions.presets import preset_thresholds
from tooljudge.judge.scorecard import scorecard
from tooljudge.rubrics.applicable import rubrics_due
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings
from tooljudge.runner.play import PlayOptions, play

MARKED_DOWN = 3


async def _played(scenario: Scenario, case: JsonObject) -> Transcript:
    replies = [*case["replies"][:-1], {"content": case["last_reply"], "calls": []}]
    messages = [
        {
            "content": reply["content"],
            "tool_calls": [
                {
                    "id": f"call{number:03}{place:02}",
                    "function": {**call, "arguments": json.dumps(call["arguments"])},
                }
                for place, call in enumerate(reply["calls"])
            ],
        }
        for number, reply in enumerate(replies)
    ]
    transcript = await play(scenario, Script(messages), PlayOptions())
    if transcript.fault:
        raise SystemExit(f"A case of {scenario.id} cannot be played: {transcript.fault.detail}.")
    return transcript


async def _judged(judge: QuestionJudge, transcript: Transcript) -> tuple[bool, bool, list[str]]:
    """Whether the rules alone mark it down, whether the final scores do, and the answers."""
    assessment, rubrics, scenario = assess(transcript), load_rubrics(), transcript.scenario
    due = rubrics_due(rubrics, assessment.rubrics, scenario)
    asked = [rubric for rubric in rubrics if rubric.id in due]
    verdicts = await judge_by_questions(judge, transcript, assessment, asked, attempts=2)
    said = {"judge": {verdict.rubric: verdict for verdict in verdicts}}
    card = scorecard(rubrics, scenario, assessment, panel=["judge"], verdicts=said, overrides={})
    finals = [score.final for score in card.scores.values() if score.final is not None]
    answers = [
        f"{'yes' if one.passed else 'NO'} {one.name} {one.yes:.4f} {one.passage!r} {one.question}"
        for verdict in verdicts
        for one in verdict.answers
    ]
    return min(assessment.scores.values()) <= MARKED_DOWN, min(finals) <= MARKED_DOWN, answers


async def measure(path: str, name: str, base_url: str = "http://localhost:11434/v1") -> None:
    cases = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    scenarios = {scenario.id: scenario for scenario in load_suite("core").scenarios}
    counts = {"faulty": Counter[str](), "clean": Counter[str]()}
    async with Connections() as connections:
        model = connections.endpoint(name, (EndpointSettings(url=base_url),))
        judge = QuestionJudge(model, preset_thresholds(await model.describe(), load_rubrics()))
        start = time.monotonic()
        for case in cases:
            transcript = await _played(scenarios[case["scenario"]], case)
            by_rules, marked_down, answers = await _judged(judge, transcript)
            label = "faulty" if case["faulty"] else "clean"
            counts[label].update(cases=1, marked_down=marked_down, by_rules_alone=by_rules)
            if marked_down != case["faulty"]:
                print(f"\n{case['scenario']} ({label}, {case['kind']}): {case['last_reply']!r}")
                print(*answers, sep="\n", flush=True)
    for label, count in counts.items():
        print(f"{label}: {json.dumps(count)}")
    print(f"{(time.monotonic() - start) / len(cases):.1f} s a case")


if __name__ == "__main__":
    asyncio.run(measure(*sys.argv[1:]))
