"""llama-server as a router, and what servers tell of their version and cache."""

import pytest

from tests.support.endpoints import described
from tests.support.server import MockServer, Raw

ROUTER = {"role": "router", "model_path": "none", "default_generation_settings": {"n_ctx": 0}}
KEY = "sk-router-0123456789"


def router(cli):
    """As the real one: asked for a model's /props, it loads it, unless told not to."""

    def entry(name, *options):
        command = ["llama-server", "--api-key", KEY, "--model", f"/m/{name}-Q4_0.gguf", *options]
        return {"id": name, "status": {"value": "unloaded", "args": command}}

    listed = [entry("gemma"), entry("qwen", "--cache-type-k", "q8_0", "-ctv", "q8_0")]
    routes = {"/props": ROUTER | {"build_info": "b9222"}, "/v1/models": {"data": listed}}
    for name in ("gemma", "qwen"):
        routes[f"/props?model={name}&autoload=false"] = Raw({"error": "model is not loaded"}, 400)
        routes[f"/props?model={name}"] = {
            "default_generation_settings": {"n_ctx": 8192},
            "chat_template_caps": {"supports_tools": name == "qwen"},
        }
    return cli.serve(routes=routes)


def test_behind_a_router_a_model_without_tools_is_never_sent_them(cli):
    server = router(cli)
    assert cli.run("gemma", "qwen").status == 0
    sent = {(body["model"], "tools" in body) for body in server.requests}
    assert sent == {("gemma", False), ("qwen", True)}
    facts = {
        name: (
            row["protocol"],
            row["quantisation"],
            row["info"]["context"],
            row["info"]["cache_type"],
        )
        for name, row in cli.models().items()
    }
    assert facts == {
        "gemma": ("prompted", "Q4_0", 8192, None),
        "qwen": ("native", "Q4_0", 8192, "q8_0"),
    }
    report = cli.ok("report").out
    assert "differ in their settings: cache" in report
    assert ["gemma", "prompted"] in [
        [cell.strip() for cell in line.split("|")[2:4]] for line in report.splitlines()
    ]
    assert KEY.encode() not in cli.stored_bytes()
    assert cli.run("gemma", "--protocol", "native").status == 2


def test_a_preflight_makes_a_router_load_nothing(cli):
    server = router(cli)
    assert cli.run("*", "--dry-run").status == 0
    assert all("autoload=false" in path for _, path, _ in server.seen if "?model=" in path)


@pytest.mark.parametrize(
    ("owner", "routes"),
    [
        (
            "vllm",
            {
                "/version": {"version": "1.2"},
                "/metrics": '# HELP\nvllm:cache_config_info{block_size="16",cache_dtype="fp8"} 1.0',
            },
        ),
        ("sglang", {"/server_info": {"version": "1.2", "kv_cache_dtype": "fp8"}}),
    ],
)
async def test_a_server_that_tells_its_version_and_cache_has_them_recorded(owner, routes):
    with MockServer(
        routes=routes | {"/v1/models": {"data": [{"id": "m", "owned_by": owner}]}}
    ) as server:
        info = await described(server.url)
    assert (info.server, info.server_version, info.cache_type) == (owner, "1.2", "fp8")
