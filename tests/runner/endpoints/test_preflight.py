import pytest

from tests.support.endpoints import WEATHER, asked, dead_url, described, reaching, saying
from tests.support.server import MockServer, Raw, completion, in_turn
from tooljudge.conversations.base.errors import InputError
from tooljudge.doctor import diagnose, render_diagnosis
from tooljudge.runner.endpoints.base import ContextExceeded, Misconfigured, ModelInfo
from tooljudge.runner.endpoints.settings import EndpointSettings

FILE = "gemma-3-4b-it-qat-Q4_0.gguf"


def llama_server(handler=lambda body: "ok", tools=True):
    properties = {
        "default_generation_settings": {"n_ctx": 2048},
        "total_slots": 3,
        "model_path": f"/models/{FILE}",
        "chat_template_caps": {"supports_tools": tools},
        "build_info": "b9222",
    }
    listing = {"data": [{"id": FILE, "meta": {"n_ctx_train": 8192, "size": 5}}]}
    return MockServer(handler, routes={"/props": properties, "/v1/models": listing})


async def test_a_server_that_is_down_is_said_plainly():
    url = dead_url()
    with pytest.raises(InputError, match=f"Cannot reach {url}: connection refused. Start"):
        await described(url)


async def test_a_server_with_only_chat_passes_without_a_request():
    with MockServer() as server:
        async with reaching(server.url, name="gemma3:4b") as endpoint:
            info = await endpoint.describe()
    assert info == ModelInfo(name="gemma3:4b", endpoint=server.url, family="gemma3", size="4b")
    assert (server.requests, endpoint.concurrency) == ([], 4)


async def test_a_missing_model_is_named_with_near_ones_and_the_way_to_get_it():
    with MockServer(models=["gemma3:4b", "phi4:latest"], ollama=True) as server:
        with pytest.raises(InputError, match=r"It has: gemma3:4b, …\. .*ollama pull gemma3:12b"):
            await described(server.url, name="gemma3:12b")
        assert (await described(server.url, name="phi4")).name == "phi4"


async def test_a_base_url_without_v1_is_caught():
    with MockServer(models=["m"]) as server, pytest.raises(InputError, match=f"Use {server.url}"):
        await described(server.root)


async def test_a_missing_key_is_caught():
    with (
        MockServer(routes={"/v1/models": Raw({"error": "who?"}, 401)}) as server,
        pytest.raises(InputError, match="Set NO_SUCH_KEY"),
    ):
        await described(server.url, api_key_env="NO_SUCH_KEY")


async def test_metadata_of_any_shape_is_survived():
    junk = {"version": 3, "data": [1, None], "models": "x"}
    with MockServer(routes=dict.fromkeys(["/api/version", "/props", "/v1/models"], junk)) as server:
        assert (await described(server.url)).server is None


async def test_llama_server_gives_its_slots_context_and_file():
    with llama_server() as server:
        async with reaching(server.url, name=FILE.removesuffix(".gguf")) as endpoint:
            info = await endpoint.describe()
    assert (info.server, info.context, info.max_context) == ("llama-server", 2048, 8192)
    assert (info.quantisation, info.qat, info.tools, endpoint.concurrency) == (
        "Q4_0",
        True,
        True,
        3,
    )


async def test_llama_server_is_not_scored_under_another_models_name():
    with llama_server() as server, pytest.raises(InputError, match=f"It has: {FILE}"):
        await described(server.url, name="qwen3:8b")


async def test_llama_server_is_never_sent_tools_that_it_would_drop():
    with llama_server(tools=False) as server, pytest.raises(Misconfigured, match="prompted"):
        await asked(server.url, saying(tools=[WEATHER]))
    assert server.requests == []


async def test_llama_server_gives_raw_text_and_its_own_timing():
    body = completion("", completion_tokens=2) | {
        "timings": {"prompt_ms": 500, "predicted_ms": 250}
    }
    body["choices"][0]["logprobs"] = {"content": [{"token": "<tool_call>"}, {"token": "{"}]}
    with llama_server(lambda _: Raw(body)) as server:
        reply = await asked(server.url, saying(tools=[WEATHER]))
    assert server.requests[0]["logprobs"] is True
    assert (reply.raw_text, reply.usage.seconds) == ("<tool_call>{", 0.75)


async def test_a_reply_that_fills_llama_servers_context_is_not_the_models_fault():
    full = Raw(completion("Once", "length", prompt_tokens=2000, completion_tokens=48))
    with llama_server(lambda _: full) as server, pytest.raises(ContextExceeded, match="ctx-size"):
        await asked(server.url)


async def test_llama_server_is_asked_again_when_other_slots_hold_the_context():
    crowded = Raw({"error": {"message": "Context size has been exceeded."}}, 500)
    with llama_server(in_turn(crowded, "fine")) as server:
        assert (await asked(server.url)).message["content"] == "fine"


async def test_the_doctor_lists_models_and_what_to_fix():
    models = {"qwen3:8b": {}, "gemma3:4b-it-qat": {"tools": False, "quantisation": "Q4_0"}}
    with MockServer(models=models, ollama=True) as server:
        diagnosis = await diagnose(EndpointSettings(url=server.url))
    assert (diagnosis.healthy, server.requests) == (True, [])
    assert render_diagnosis(diagnosis).splitlines() == [
        f"Server: {server.url} (ollama 0.24.0)",
        "",
        "Model             Size  Quantisation  Tools  Context",
        "gemma3:4b-it-qat  4b    Q4_0 (QAT)    no     up to 131072",
        "qwen3:8b          8b    Q4_K_M        yes    up to 131072",
        "",
        "Note: No native tools: gemma3:4b-it-qat. A run with one of them is all prompted",
    ]


async def test_the_doctor_names_a_small_context():
    with llama_server() as server:
        diagnosis = await diagnose(EndpointSettings(url=server.url))
    assert ["--ctx-size" in advice for advice in diagnosis.advice] == [True]


async def test_the_doctor_tells_a_dead_or_empty_server_from_a_quiet_one():
    with MockServer() as quiet, MockServer(ollama=True) as empty:
        urls = (dead_url(), empty.url, quiet.url)
        found = [await diagnose(EndpointSettings(url=url)) for url in urls]
    assert [diagnosis.healthy for diagnosis in found] == [False, False, True]


async def test_a_model_that_cannot_chat_is_left_out_of_the_list():
    def show(body):
        return {"capabilities": ["embedding" if body["model"] == "embed" else "completion"]}

    with MockServer(models=["embed", "m"], ollama=True, routes={"/api/show": show}) as server:
        diagnosis = await diagnose(EndpointSettings(url=server.url))
    assert [model.name for model in diagnosis.models] == ["m"]
