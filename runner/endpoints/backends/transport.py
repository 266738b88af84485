"""HTTP to one server: its key, its proxy, and a limit on what it may send back."""

import asyncio
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.runner.endpoints import keys
from tooljudge.runner.endpoints.base import EndpointError, Misconfigured
from tooljudge.runner.endpoints.faults import Transient, Trouble, fault_of, one_line
from tooljudge.runner.endpoints.settings import EndpointSettings, default_base_url, public_url

if TYPE_CHECKING:
    import aiohttp

MAX_REPLY_BYTES = 8 * 2**20
CONNECT_SECONDS = 10.0
METADATA_SECONDS = 10.0


class Response(NamedTuple):
    status: int
    body: Json
    """Text, if it is not JSON."""
    headers: Mapping[str, str]

    @property
    def fields(self) -> JsonObject:
        """The body of a success, else nothing."""
        return self.body if self.status == 200 and isinstance(self.body, dict) else {}


class Transport:
    def __init__(self, settings: EndpointSettings) -> None:
        url = settings.url or default_base_url()
        parts = urlsplit(url)
        self.settings = settings
        self.address = public_url(url)
        self.base = parts.path
        """The path that /chat/completions follows."""
        self.root = parts.path.removesuffix("/v1")
        """The path that a server's own routes follow."""
        self._origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._query = parts.query
        self._proxy = _proxy_for(parts.scheme, parts.hostname or "", parts.port)
        self._headers = {"Content-Type": "application/json"}
        if key := keys.key_of(settings):
            self._headers["Authorization"] = f"Bearer {key}"
        elif credentials := keys.basic_credentials(url):
            self._headers["Authorization"] = f"Basic {credentials}"
        for name, value in keys.headers_of(settings).items():
            self._headers["Authorization" if name.lower() == "authorization" else name] = value
        secrets = [*keys.secrets_of(settings, url), *keys.secrets_in(self._proxy or "")]
        self._scrub = keys.Scrubber(secrets)
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def send(self, path: str, body: JsonObject | None = None) -> Response:
        """One POST, or GET without a body. The caller sets the time limit."""
        import aiohttp

        if self._query:
            path += ("&" if "?" in path else "?") + self._query
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
            )
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                self._origin + path,
                data=None if body is None else json.dumps(body).encode(),
                headers=self._headers,
                proxy=self._proxy,
                # A redirect would carry the key and the conversation to an address nobody chose.
                allow_redirects=False,
            ) as response:
                text = await self._read(response)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            problem = f"Cannot reach {self.address}: {self._reason(error)}"
            raise Transient(problem, kind=Trouble.UNREACHABLE) from None
        except (aiohttp.ClientError, OSError) as error:
            raise Transient(f"{self.address} broke off: {self._reason(error)}") from None
        failed = response.status != 200 or '"error"' in text[:20]
        text = self._scrub(
            text, keys.SHORTEST_SECRET if failed else keys.SHORTEST_SECRET_IN_A_REPLY
        )
        try:
            return Response(response.status, jsontext.loads(text), response.headers)
        except ValueError:
            return Response(response.status, text, response.headers)

    async def look(self, path: str, body: JsonObject | None = None) -> Response:
        """Asks for optional metadata. Raises Transient only if nothing listens."""
        try:
            async with asyncio.timeout(min(METADATA_SECONDS, self.settings.timeout)):
                return await self.send(path, body)
        except Transient as failure:
            if failure.kind is Trouble.UNREACHABLE:
                raise
        except (TimeoutError, EndpointError):
            pass
        return Response(0, "", {})

    def fault(self, response: Response) -> Exception:
        """What to raise for a response that holds no reply."""
        if 300 <= response.status < 400:
            target = one_line(self._scrub(public_url(response.headers.get("location", ""))))
            return Misconfigured(
                f"{self.address} redirects to {target}", "If you trust it, use that as the base URL"
            )
        fault = fault_of(*response, where=self.address, key_fix=keys.key_fix(self.settings))
        if response.status in (200, 404, 405) and "/v1" not in self.base:
            fault.args = (f"{fault}. Most base URLs end in /v1: try {self._origin}{self.base}/v1",)
        return fault

    async def _read(self, response: "aiohttp.ClientResponse") -> str:
        data = bytearray()
        while chunk := await response.content.readany():
            data += chunk
            if len(data) > MAX_REPLY_BYTES:
                limit = MAX_REPLY_BYTES // 2**20
                raise EndpointError(f"{self.address} sent a reply of more than {limit} MiB")
        return data.decode("utf-8-sig", "replace")

    def _reason(self, error: Exception) -> str:
        if isinstance(getattr(error, "os_error", None), ConnectionRefusedError):
            return "connection refused" + (" by the proxy" if self._proxy else "")
        return one_line(self._scrub(str(error))) or type(error).__name__


def _proxy_for(scheme: str, host: str, port: int | None) -> str | None:
    """Looked up once: aiohttp's `trust_env` does so on every request, and also sends .netrc."""
    if host in ("localhost", "::1") or (host.startswith("127.") and host[-1].isdigit()):
        return None
    proxies = getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or proxy_bypass(f"{host}:{port}" if port else host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
