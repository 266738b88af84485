import pytest
from pydantic import ValidationError

from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runner.endpoints.settings import EndpointSettings, default_base_url, parse_spec


@pytest.mark.parametrize(
    ("name", "family", "size", "quantisation", "qat"),
    [
        ("gemma3:4b", "gemma3", "4b", None, False),
        ("gemma3:latest", "gemma3", None, None, False),
        ("gemma3:12b-it-qat", "gemma3", "12b", None, True),
        ("gemma3-12b-it-qat", "gemma3", "12b", None, True),
        ("gemma3:27b-it-fp16", "gemma3", "27b", "F16", False),
        ("gemma3n:e4b-it-q4_K_M", "gemma3n", "e4b", "Q4_K_M", False),
        ("smollm2:1.7b-q8_0", "smollm2", "1.7b", "Q8_0", False),
        ("smollm2-135m-q4_0.gguf", "smollm2", "135m", "Q4_0", False),
        ("qwen3:30b-a3b", "qwen3", "30b", None, False),
        ("qwen2.5-coder:0.5b", "qwen2.5-coder", "0.5b", None, False),
        ("mixtral:8x7b", "mixtral", "8x7b", None, False),
        ("hf.co/google/gemma-3-12b-it-qat-q4_0-gguf:latest", "gemma3", "12b", "Q4_0", True),
        ("hf.co/unsloth/Qwen3-8B-GGUF:UD-Q4_K_XL", "qwen3", "8b", "Q4_K_XL", False),
        ("Qwen/Qwen2.5-7B-Instruct-1M", "qwen2.5", "7b", None, False),
        ("Qwen/Qwen2.5-7B-Instruct-AWQ", "qwen2.5", "7b", "AWQ", False),
        ("mlx-community/gemma-3-4b-it-qat-4bit", "gemma3", "4b", "4BIT", True),
        (r"C:\m\Meta-Llama-3.1-8B-Instruct.IQ3_XXS.gguf", "llama3.1", "8b", "IQ3_XXS", False),
        ("embedded:HuggingFaceTB/SmolLM2-360M-Instruct:Q8_0", "smollm2", "360m", "Q8_0", False),
        ("litellm:gemini/gemini-2.5-pro", "gemini-2.5-pro", None, None, False),
        ("litellm:gpt-4o-mini", "gpt-4o-mini", None, None, False),
        ("qatar-guide:7b", "qatar-guide", "7b", None, False),
    ],
)
def test_a_name_gives_family_size_quantisation_and_qat(name, family, size, quantisation, qat):
    info = info_from_name(name)
    assert (info.family, info.size, info.quantisation, info.qat) == (
        family,
        size,
        quantisation,
        qat,
    )


@pytest.mark.parametrize(
    ("text", "name", "url", "kind", "is_glob"),
    [
        ("gemma3:4b", "gemma3:4b", None, "server", False),
        ("gemma3:*@http://box:8080/v1/", "gemma3:*", "http://box:8080/v1", "server", True),
        ("m@box:8080/v1", "m", "http://box:8080/v1", "server", False),
        ("m@https://me:pw@box/v1/chat/completions", "m", "https://me:pw@box/v1", "server", False),
        ("qwen@q4_k_m", "qwen@q4_k_m", None, "server", False),
        ("qwen@q4_k_m@http://box/v1", "qwen@q4_k_m", "http://box/v1", "server", False),
        ("litellm:vertex_ai/claude@2024", "litellm:vertex_ai/claude@2024", None, "litellm", False),
        ("embedded:org/repo:Q8_0", "embedded:org/repo:Q8_0", None, "embedded", False),
    ],
)
def test_a_spec_is_split_into_name_and_url(text, name, url, kind, is_glob):
    spec = parse_spec(text)
    assert (spec.name, spec.url, spec.kind, spec.is_glob) == (name, url, kind, is_glob)


@pytest.mark.parametrize(
    "text",
    ["", "litellm:", "@http://box", "http://box/v1", "m@ftp://box", "m@http://me:secret@box:x"],
)
def test_a_bad_spec_is_refused_without_repeating_it(text):
    with pytest.raises(InputError) as caught:
        parse_spec(text)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434/v1"),
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        (":9000", "http://127.0.0.1:9000/v1"),
        (' "box" ', "http://box:11434/v1"),
        ("box:9000/", "http://box:9000/v1"),
        ("http://box", "http://box/v1"),
        ("https://box/ollama", "https://box/ollama/v1"),
        ("http://box:9000/v1", "http://box:9000/v1"),
        ("::1", "http://[::1]:11434/v1"),
        ("[::]:9000", "http://[::1]:9000/v1"),
    ],
)
def test_ollama_host_is_read_in_all_its_forms(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert default_base_url() == url


def test_stored_settings_hold_no_credentials():
    settings = EndpointSettings(url="https://me:secret@box/v1?key=secret&api-version=7")
    assert settings.to_json() == '{"url":"https://box/v1?api-version=7"}'
    assert "secret" not in repr(settings)


def test_a_key_is_refused_in_place_of_its_variable():
    with pytest.raises(ValidationError) as caught:
        EndpointSettings(api_key_env="sk-abc123")
    assert "abc123" not in str(caught.value)
