"""Keys: read from the environment, and kept out of everything that is shown or stored."""

import json
import os
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from tooljudge.conversations.base.errors import InputError
from tooljudge.runner.endpoints.settings import EndpointSettings, public_url

HIDDEN = "[hidden]"
# Local servers are given words such as "ollama" or "not-needed" as keys; a model may say those.
SHORTEST_SECRET_IN_A_REPLY = 12
SHORTEST_SECRET = 4


def key_of(settings: EndpointSettings) -> str:
    key = os.environ.get(settings.api_key_env or "", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(
            f"{settings.api_key_env} holds a character that no key has", "Set it to the key alone"
        )
    return key


def headers_of(settings: EndpointSettings) -> dict[str, str]:
    headers = {}
    for name, variable in settings.extra_headers.items():
        headers[name] = value = os.environ.get(variable, "").strip()
        # What does not look like a variable's name may be the secret itself.
        shown = variable if variable.isupper() else "its variable"
        if not value:
            raise InputError(
                f"the header {name} has no value, since {shown} is not set",
                "Export the value, and give only the variable's name in extra_headers",
            )
        if not (value.isascii() and value.isprintable()):
            raise InputError(
                f"the header {name} cannot hold a character that is in {shown}",
                "Set it to one line of plain ASCII",
            )
    return headers


def secrets_of(settings: EndpointSettings, url: str) -> list[str]:
    """A server may repeat a header's value without its scheme, such as `Bearer`."""
    values = headers_of(settings).values()
    return [key_of(settings), *values, *(value.split()[-1] for value in values), *secrets_in(url)]


def key_fix(settings: EndpointSettings) -> str:
    if settings.extra_headers and not settings.api_key_env:
        return f"Check {', '.join(settings.extra_headers.values())}, or name a key in api_key_env"
    if not settings.api_key_env:
        return (
            "No key is configured for this server. Set TOOLJUDGE_API_KEY and give the server as "
            "--base-url, or name a variable in the endpoint's api_key_env"
        )
    if key_of(settings):
        return f"Check the key in {settings.api_key_env}"
    return f"Set {settings.api_key_env} to the server's key"


def basic_credentials(url: str) -> str:
    """The user and password in a URL as an Authorization header holds them, or nothing."""
    parts = urlsplit(url)
    if not (parts.username or parts.password):
        return ""
    pair = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
    return b64encode(pair.encode()).decode()


def secrets_in(url: str) -> list[str]:
    parts = urlsplit(url)
    public = parse_qsl(urlsplit(public_url(url)).query)
    hidden = [value for name, value in parse_qsl(parts.query) if (name, value) not in public]
    return [unquote(parts.password or parts.username or ""), basic_credentials(url), *hidden]


class Scrubber:
    """Removes secrets that a server or a library repeats."""

    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {
            spelling
            for secret in secrets
            if len(secret) >= SHORTEST_SECRET
            for escaped in [json.dumps(secret)[1:-1]]
            for spelling in (secret, quote(secret, safe=""), escaped, escaped.replace("/", r"\/"))
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def __call__(self, text: str, shortest: int = SHORTEST_SECRET) -> str:
        for spelling in self._spellings:
            if len(spelling) >= shortest:
                text = text.replace(spelling, HIDDEN)
        return text
