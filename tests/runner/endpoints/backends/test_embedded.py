"""The engine's process, with a stand-in for mistralrs so that no model is needed."""

import asyncio
import json
import os

import pytest

from tests.support.cli import ROOT
from tests.support.endpoints import WEATHER, saying
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.backends import embedded
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings

STAND_IN = """
import json, os, time
from types import SimpleNamespace as Object

ChatCompletionRequest = Object
Which = Object(Plain=Object)

class Runner:
    def __init__(self, in_situ_quant, **options):
        print("the engine's own chatter")
        self.quantisation = in_situ_quant

    def send_chat_completion_request(self, request):
        said = request.messages[0]["content"]
        if said == "hang":
            time.sleep(600)
        if said == "crash":
            os._exit(1)
        content = json.dumps([os.getpid(), self.quantisation, request.grammar])
        message = Object(content=content, reasoning_content=None)
        return Object(
            choices=[Object(message=message, logprobs=None, finish_reason="stop")],
            usage=Object(prompt_tokens=3, completion_tokens=2),
        )
"""


@pytest.fixture
async def model(tmp_path, monkeypatch):
    (tmp_path / "mistralrs.py").write_text(STAND_IN)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}")
    async with Connections() as connections:
        yield connections.endpoint(f"embedded:{tmp_path}:q4_k", [EndpointSettings()])


async def heard(model, request=None):
    return json.loads((await model.complete(request or saying())).message["content"])


async def test_the_engine_gets_the_quantisation_and_the_schema(model):
    request = saying(response_format={"json_schema": {"schema": {"type": "object"}}})
    _, quantisation, grammar = await heard(model, request)
    assert (quantisation, json.loads(grammar)["type"]) == ("Q4K", "object")
    assert json.loads(grammar)["x-guidance"]["whitespace_flexible"] is False


@pytest.mark.parametrize(("said", "error"), [("hang", TimeoutError), ("crash", EndpointError)])
async def test_an_interrupted_or_crashed_engine_is_ended_and_replaced(model, said, error):
    first, *_ = await heard(model)
    with pytest.raises(error):
        await asyncio.wait_for(model.complete(saying(said)), 0.2 if said == "hang" else 30)
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)
    assert (await heard(model))[0] != first


async def test_a_download_that_breaks_off_is_an_error_with_its_cause(model, tmp_path, monkeypatch):
    # The stand-in engine is on the path of the engine's process alone.
    monkeypatch.setattr(embedded.util, "find_spec", lambda name: True)
    monkeypatch.setattr(embedded.metadata, "version", lambda name: "0")
    (tmp_path / "config.json").write_text("{}")
    (hub := tmp_path / "huggingface_hub" / "utils").mkdir(parents=True)
    (hub / "tqdm.py").write_text("disable_progress_bars = print")
    (hub.parent / "__init__.py").write_text(
        f"def hf_hub_download(*_): return {str(tmp_path / 'config.json')!r}\n"
        "def snapshot_download(*_, **__): raise OSError('No space left on device')"
    )
    remote = embedded.EmbeddedModel("embedded:org/repo", EndpointSettings(), asyncio.Semaphore())
    with pytest.raises(InputError, match="Cannot download org/repo: No space left on device"):
        await remote.download()


async def test_native_tools_are_refused_and_not_imitated(model):
    with pytest.raises(Misconfigured, match="--protocol prompted"):
        await model.complete(saying(tools=[WEATHER]))


async def test_a_missing_engine_names_its_extra(model, monkeypatch):
    monkeypatch.setattr(embedded.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\[embedded\]"):
        await model.describe()


def test_an_unknown_quantisation_lists_the_known_ones():
    with pytest.raises(InputError, match="Use one of Q4_0"):
        Connections().endpoint("embedded:org/repo:Q9")
