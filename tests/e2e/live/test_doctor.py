"""The doctor against a real Ollama, with a template that is broken on purpose."""

import json
import os
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import pytest

from tooljudge import Evaluator

URL = os.environ.get("TOOLJUDGE_LIVE_URL", "").rstrip("/").removesuffix("/v1")
MODEL = os.environ.get("TOOLJUDGE_LIVE_MODEL", "smollm2:135m-q8_0")

pytestmark = [pytest.mark.live, pytest.mark.skipif(not URL, reason="TOOLJUDGE_LIVE_URL is not set")]


def ollama(route, method="POST", **body):
    request = Request(f"{URL}/api/{route}", json.dumps(body).encode(), method=method)
    with build_opener(ProxyHandler({})).open(request) as response:
        return response.read()


def statuses(model):
    [examination] = Evaluator().diagnose(model, base_url=f"{URL}/v1").examinations
    found = {finding.check: finding.status for finding in examination.findings}
    return [found[check] for check in ("tools", "calls", "results")]


def test_a_sound_template_is_told_from_one_that_drops_earlier_calls():
    assert statuses(MODEL) == ["ok", "ok", "ok"]
    template = json.loads(ollama("show", model=MODEL))["template"]
    broken, name = template.replace("if .ToolCalls", "if false"), f"doctor-{uuid4().hex[:8]}"
    ollama("create", model=name, template=broken, stream=False, **{"from": MODEL})
    try:
        assert statuses(name) == ["ok", "broken", "ok"]
    finally:
        ollama("delete", "DELETE", model=name)
