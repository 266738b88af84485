"""The prompt tokens that a one-slot cache reads anew, beside the least that any order could read.

    python -m perf.prompts [SUITE...] [--limit N]

Real runs are made against a mock that plays perfectly, and its requests are counted as they came.
The exit status is 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tests.support.fairness import openai_message
from tests.support.judges import fixed_judge, is_question
from tests.support.prefix_cache import least_read, read_anew, rendered
from tests.support.server import MockServer
from tooljudge import Evaluator
from tooljudge.config.options import Config
from tooljudge.config.selection import select
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Protocol
from tooljudge.conversations.suite.loader import bundled_suites
from tooljudge.conversations.variants import VARIANTS
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.protocols.chat_format import ChatFormat

MOST = 1.10
MOST_UNDER_A_BUDGET = 1.25
LONG_TOKENS = 2000


class Count(NamedTuple):
    what: str
    read: int
    least: int
    most: float

    @property
    def holds(self) -> bool:
        return self.read <= self.least * self.most


def _key(messages: Sequence[JsonObject], tools: Json) -> str:
    return rendered([one for one in messages if one["role"] != "assistant"], tools)


def _perfect(scenarios: Sequence[Scenario], protocol: Protocol) -> dict[str, JsonObject]:
    replies = {}
    for scenario in scenarios:
        play, chat = reference_transcript(scenario, protocol), ChatFormat(scenario, protocol)
        for at, reply in play.replies():
            request = chat.request(play.messages[:at], Sampling(), "")
            message = openai_message(reply.calls, reply.text, protocol)
            replies[_key(request.messages, request.tools)] = message
    return replies


def _count(suite: str, what: str, role: str = "target", **options: Any) -> Count:
    options |= {"suites": [suite], "long_tokens": LONG_TOKENS}
    scenarios = select(Config().updated(**options))[0]
    replies = _perfect(scenarios, options.get("protocol", "native"))

    def answer(body: JsonObject) -> Json:
        if body["model"] == "judge":
            return "Yes" if is_question(body) else fixed_judge()(body)
        return replies.get(_key(body["messages"], body.get("tools")), "Okay.")

    with (
        tempfile.TemporaryDirectory() as folder,
        MockServer(answer) as server,
        Evaluator(Path(folder, "runs.db")) as evaluator,
    ):
        evaluator.run("target", base_url=server.url, concurrency=1, tester="none", **options)
        passed = sum(result.passed is not False for result in evaluator.results() if result.played)
    if passed != len(scenarios):
        raise SystemExit(f"{suite}, {what}: the mock passed only {passed} of {len(scenarios)}.")
    sent = [body for body in server.requests if body["model"] == role]
    prompts = [rendered(body["messages"], body.get("tools")) for body in sent]
    most = MOST_UNDER_A_BUDGET if "budget" in options else MOST
    return Count(f"`{suite}`, {what}", read_anew(prompts), least_read(prompts), most)


def counts(suite: str, limit: int | None = None) -> Iterator[Count]:
    count = partial(_count, suite, limit=limit)
    yield count("native")
    yield count("prompted", protocol="prompted")
    yield count("under `--budget`", budget="1h")
    for variant in VARIANTS:
        yield count(f"with `{variant}`", variants=[variant])
    for method in ("verdict", "questions"):
        yield count(
            f"judge by {method}", "judge", judges=["judge"], judge_method=method, trust_judge=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=bundled_suites(), metavar="SUITE")
    parser.add_argument("--limit", type=int, default=20, help="scenarios of each suite; default 20")
    options = parser.parse_args()
    print("| Prompts of | Tokens read anew | Least | Ratio | Target | Holds |\n" + "|---" * 6 + "|")
    is_met = True
    for suite in options.suites:
        for one in counts(suite, options.limit):
            figures = f"{one.read:,} | {one.least:,} | {one.read / one.least:.2f} | {one.most:.2f}"
            print(f"| {one.what} | {figures} | {'yes' if one.holds else 'no'} |", flush=True)
            is_met &= one.holds
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
