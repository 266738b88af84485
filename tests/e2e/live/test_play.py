"""Whole conversations against a real Ollama."""

import os

import pytest

from tooljudge import Evaluator

URL = os.environ.get("TOOLJUDGE_LIVE_URL", "")
MODEL = os.environ.get("TOOLJUDGE_LIVE_MODEL", "smollm2:135m-q8_0")

pytestmark = [pytest.mark.live, pytest.mark.skipif(not URL, reason="TOOLJUDGE_LIVE_URL is not set")]


def test_smoke_is_scored_under_both_protocols(tmp_path):
    with Evaluator(tmp_path / "live.db") as evaluator:
        run = evaluator.run(
            MODEL,
            base_url=URL,
            suites="smoke",
            limit=2,
            protocol=["native", "prompted"],
            max_tokens=60,
        )
        results = list(evaluator.results(run.id))
    assert (run.status, len(results)) == ("done", 4)
    assert all(result.passed is not None and result.usage.prompt_tokens for result in results)
