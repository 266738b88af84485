"""A judge's and a tester's answers from a real Ollama, which enforces their schemas."""

import json
import os

import pytest

from tests.support.endpoints import reaching, saying
from tests.support.weather import scenario
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.methods.verdict import judge_transcript
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.base import Sampling
from tooljudge.runner.endpoints.structured import ask
from tooljudge.runner.tester.asking import Line

URL = os.environ.get("TOOLJUDGE_LIVE_URL", "")
MODEL = os.environ.get("TOOLJUDGE_LIVE_MODEL", "smollm2:135m-q8_0")

pytestmark = [pytest.mark.live, pytest.mark.skipif(not URL, reason="TOOLJUDGE_LIVE_URL is not set")]


async def test_a_judge_gives_a_score_or_a_reply_of_the_right_shape():
    rubric = load_rubrics()[1]
    transcript = reference_transcript(scenario({"answer": "How can I help?"}))
    async with reaching(URL, name=MODEL) as model:
        [verdict] = await judge_transcript(model, transcript, [rubric], attempts=2)
    if verdict.score is None:
        assert list(json.loads(verdict.raw)[rubric.id]["checks"]) == list(rubric.checks)
    else:
        assert [answer.check for answer in verdict.checks] == list(rubric.checks)


async def test_a_tester_says_something():
    prompt = saying('Ask about the weather in Oslo. Reply in JSON: {"message": "..."}').messages
    async with reaching(URL, name=MODEL) as model:
        assert (await ask(model, prompt, Line, sampling=Sampling(max_tokens=200))).spoken
