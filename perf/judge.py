"""How well a judge tells faulty conversations from clean ones: python -m perf.judge --help.

A conversation is marked down if the judge finds a failure in it, whatever the rules say. Each
disagreement with the label is printed with the judge's reasons, so that it can be read.
"""

import argparse
import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from perf.labelled import Case, read_cases
from tooljudge.conversations.base.record import Json
from tooljudge.judge.audit.exams import short_check
from tooljudge.judge.methods.questions.calibration import AnsweredCase, calibrate
from tooljudge.judge.methods.questions.judging import QuestionJudge, judge_by_questions
from tooljudge.judge.methods.questions.reading import shared_prefix
from tooljudge.judge.methods.verdict import judge_transcript
from tooljudge.judge.verdict import Score, Verdict, failed_rubrics
from tooljudge.rubrics.applicable import applicable_rubrics
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import Model
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.journalled import Journalled
from tooljudge.runner.endpoints.settings import EndpointSettings


class ReplyFile:
    """Keeps every reply, so that a measurement can be stopped, and other thresholds are free."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_bytes().splitlines() if path.exists() else []
        self._kept: dict[str, Json] = dict(map(json.loads, lines))

    def recall(self, key: str) -> Json | None:
        return self._kept.get(key)

    def keep(self, key: str, value: Json) -> None:
        self._kept[key] = value
        with self._path.open("a", encoding="utf-8") as file:
            print(json.dumps([key, value]), file=file)


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge")
    parser.add_argument("files", nargs="+", help="labelled conversations; see perf/labelled.py")
    parser.add_argument("--url", default="http://localhost:11434/v1")
    parser.add_argument("--tools", help="for logs that lack their tool definitions")
    parser.add_argument("--method", choices=["questions", "verdict"], default="questions")
    parser.add_argument("--part", choices=["choose", "report"], default="report")
    parser.add_argument("--limit", type=int, default=40)
    parser.add_argument("--calibrate", type=int, default=0, help="cases that set the thresholds")
    parser.add_argument("--rubric", action="append", help="ask about these alone")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--replies", type=Path, default=Path("judge-replies.jsonl"))
    return parser


async def measure(model: Model, options: argparse.Namespace) -> None:
    thresholds: dict[str, float] = {}
    slots = asyncio.Semaphore(options.concurrency)

    async def judged(case: Case) -> list[Verdict]:
        due = set(applicable_rubrics(case.transcript))
        due.intersection_update(options.rubric or due)
        rubrics = [rubric for rubric in load_rubrics() if rubric.id in due]
        async with slots:
            if options.method == "verdict":
                return await judge_transcript(model, case.transcript, rubrics)
            judge = QuestionJudge(model, thresholds, concurrency=options.concurrency)
            assessment = assess(case.transcript)
            return await judge_by_questions(judge, case.transcript, assessment, rubrics, attempts=2)

    cases = await read_cases(options.files, options.tools, options.part, options.limit)
    # As in a run, conversations that start alike follow each other.
    cases.sort(key=lambda case: shared_prefix(case.transcript))
    if options.calibrate:
        thresholds = await _thresholds(judged, await _practice(cases, options))
        print("Thresholds:", json.dumps(thresholds))
    _report(cases, await asyncio.gather(*map(judged, cases)))


async def _practice(cases: Sequence[Case], options: argparse.Namespace) -> list[Case]:
    """For plays, the cases of the product's own check. For logs, the files' other part."""
    if not cases[0].transcript.scenario.has_expectations:
        return await read_cases(options.files, options.tools, "choose", options.calibrate)
    bundled = short_check("suites").stages[0].calibration[: options.calibrate]
    return [Case(case.kind, case.faulty, case.transcript) for case in bundled]


async def _thresholds(
    judged: Callable[[Case], Awaitable[list[Verdict]]], cases: Sequence[Case]
) -> dict[str, float]:
    return calibrate(
        [
            AnsweredCase(case.faulty, [one for verdict in verdicts for one in verdict.answers])
            for case, verdicts in zip(cases, await asyncio.gather(*map(judged, cases)), strict=True)
        ]
    )


def _report(cases: Sequence[Case], judged: Sequence[list[Verdict]]) -> None:
    counts = {"faulty": Counter[str](), "clean": Counter[str]()}
    for case, verdicts in zip(cases, judged, strict=True):
        failed = failed_rubrics({one.rubric: Score(judge=one.score) for one in verdicts})
        assessment = assess(case.transcript)
        by_rules = assessment.passed is False or assessment.provably_failed
        label = "faulty" if case.faulty else "clean"
        counts[label].update(
            cases=1,
            marked_down=int(bool(failed)),
            by_rules=int(by_rules),
            by_either=int(bool(failed) or by_rules),
            unscored=int(any(one.score is None for one in verdicts)),
            questions=sum(len(one.answers) for one in verdicts),
        )
        if bool(failed) != case.faulty:
            print(f"\n{case.name} is labelled {label}.")
            for one in (verdict for verdict in verdicts if verdict.score != 5):
                print(f"  {one.rubric} {one.score}: {one.reason or one.problem}")
    for label, count in counts.items():
        print(f"{label}: {json.dumps(count)}")


async def main(options: argparse.Namespace) -> None:
    server = EndpointSettings(url=options.url, concurrency=options.concurrency, timeout=3600)
    async with Connections() as connections:
        model = connections.endpoint(options.judge, (server,))
        await measure(Journalled(model, ReplyFile(options.replies), options.judge), options)


if __name__ == "__main__":
    asyncio.run(main(arguments().parse_args()))
