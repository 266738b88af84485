"""What llama-server, vLLM and SGLang tell of themselves."""

import re
from itertools import pairwise

from tooljudge.conversations.base.fields import listed
from tooljudge.conversations.base.record import JsonObject, Record
from tooljudge.runner.endpoints.backends.completions import count_in, object_in, text_in
from tooljudge.runner.endpoints.backends.transport import Transport

OLLAMA, LLAMA_SERVER = "ollama", "llama-server"
DEFAULT_CONCURRENCY = 4
_VLLM_CACHE = re.compile(r'^vllm:cache_config_info\{(?:[^}]*,)?cache_dtype="(\w+)"', re.M)


class Identity(Record):
    kind: str | None = None
    version: str | None = None
    slots: int = DEFAULT_CONCURRENCY
    is_router: bool = False
    """A llama-server that starts another for each model, and knows nothing of them itself."""
    model_file: str = ""
    """This and the rest are known only where the server holds a single model."""
    context: int | None = None
    tools: bool | None = None
    template: str = ""


def llama_identity(props: JsonObject) -> Identity | None:
    """From the body of /props. None if that is not llama-server's."""
    if "default_generation_settings" not in props:
        return None
    tools = object_in(props, "chat_template_caps").get("supports_tools")
    context = count_in(object_in(props, "default_generation_settings"), "n_ctx")
    return Identity(
        kind=LLAMA_SERVER,
        version=text_in(props, "build_info"),
        slots=count_in(props, "total_slots") or DEFAULT_CONCURRENCY,
        is_router=props.get("role") == "router" or context == 0,
        model_file=text_in(props, "model_path") or "",
        context=context or None,
        tools=tools if isinstance(tools, bool) else None,
        template=text_in(props, "chat_template") or "",
    )


def router_option(entry: JsonObject, *names: str) -> str | None:
    """A router lists the command line of each model. That can hold a key, so none of it is kept."""
    words = map(str, listed(object_in(entry, "status").get("args")))
    return next((value for name, value in pairwise(words) if name in names), None)


def router_cache_type(entry: JsonObject) -> str | None:
    given = [router_option(entry, f"--cache-type-{part}", f"-ct{part}") for part in "kv"]
    keys, values = (one or "f16" for one in given)
    if not any(given):
        return None
    return keys if keys == values else f"{keys} keys, {values} values"


async def engine_facts(owner: str | None, transport: Transport) -> JsonObject:
    """Fields of `ModelInfo`, for a server whose list of models names it as their owner."""
    if owner == "vllm":
        version = text_in((await transport.look(f"{transport.root}/version")).fields, "version")
        found = _VLLM_CACHE.search(str((await transport.look(f"{transport.root}/metrics")).body))
        cache = found[1] if found else None
    elif owner == "sglang":
        told = (await transport.look(f"{transport.root}/server_info")).fields
        version, cache = text_in(told, "version"), text_in(told, "kv_cache_dtype")
    else:
        return {}
    return {"server": owner, "server_version": version, "cache_type": cache}
