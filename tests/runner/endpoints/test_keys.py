import pytest

from tests.support.endpoints import asked, dead_url, described
from tests.support.server import MockServer, Raw, in_turn
from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured

KEY = "sk-test/0123456789abcdef"


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("MY_KEY", "OPENAI_API_KEY", "TOOLJUDGE_API_KEY"):
        monkeypatch.setenv(name, KEY + "\n")


async def test_a_key_goes_only_where_it_is_configured():
    with MockServer() as server:
        await asked(server.url)
        assert not any("Authorization" in headers for *_, headers in server.seen)
        await asked(server.url, api_key_env="MY_KEY")
    assert server.headers[1]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("echo", [KEY, KEY.replace("/", r"\/"), KEY.replace("/", "%2F")])
async def test_an_echoed_key_is_hidden_in_errors(echo):
    with (
        MockServer(lambda body: Raw(f'{{"error": "bad key {echo}"}}', 401)) as server,
        pytest.raises(Misconfigured, match=r"bad key \[hidden\]. Check the key in MY_KEY"),
    ):
        await asked(server.url, api_key_env="MY_KEY")


async def test_an_echoed_key_is_hidden_in_replies_and_failed_attempts():
    with MockServer(in_turn(Raw({"error": KEY}, 500), f"got {KEY}")) as server:
        reply = await asked(server.url, api_key_env="MY_KEY")
    assert reply.message["content"] == "got [hidden]"
    assert KEY not in reply.to_json()


async def test_a_placeholder_key_leaves_replies_alone(monkeypatch):
    monkeypatch.setenv("MY_KEY", "ollama")
    with MockServer(lambda body: "try ollama") as server:
        assert (await asked(server.url, api_key_env="MY_KEY")).message["content"] == "try ollama"


async def test_credentials_in_a_url_are_sent_and_never_shown():
    with MockServer(lambda body: Raw({"error": "hunter22 tok3n"}, 400)) as server:
        url = server.url.replace("//", "//me:hunter22@") + "?key=tok3n"
        assert (await described(url)).endpoint == server.url
        with pytest.raises(EndpointError) as caught:
            await asked(url)
    assert str(caught.value) == f"{server.url} answered 400: [hidden] [hidden]"
    _, path, headers = server.seen[-1]
    assert (path, headers["Authorization"]) == (
        "/v1/chat/completions?key=tok3n",
        "Basic bWU6aHVudGVyMjI=",
    )


async def test_an_unreachable_url_is_shown_without_credentials():
    with pytest.raises(InputError) as caught:
        await described(dead_url().replace("//", "//me:hunter22@"))
    assert "hunter22" not in str(caught.value)


async def test_a_redirect_is_not_followed():
    with MockServer() as elsewhere:
        moved = Raw("", 307, {"Location": f"{elsewhere.url}/chat/completions"})
        with (
            MockServer(lambda body: moved) as server,
            pytest.raises(Misconfigured, match=f"redirects to {elsewhere.url}"),
        ):
            await asked(server.url, api_key_env="MY_KEY")
    assert elsewhere.seen == []


async def test_a_key_that_cannot_be_a_header_is_refused_unshown(monkeypatch):
    monkeypatch.setenv("MY_KEY", "first\nsecond")
    with pytest.raises(InputError, match=r"^MY_KEY holds a character that no key has\. Set it"):
        await asked(dead_url(), api_key_env="MY_KEY")


async def test_a_proxy_carries_remote_requests_and_not_local_ones(monkeypatch):
    with MockServer(lambda body: "proxied") as proxy, MockServer(lambda body: "direct") as local:
        monkeypatch.setenv("http_proxy", proxy.root)
        monkeypatch.setenv("no_proxy", "")
        replies = [await asked(url) for url in ("http://models.invalid/v1", local.url)]
    assert [reply.message["content"] for reply in replies] == ["proxied", "direct"]
    assert proxy.headers[0]["Host"] == "models.invalid"
