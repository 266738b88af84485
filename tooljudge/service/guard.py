"""Refuses a request before any route sees it: for who sent it, or for its size."""

import asyncio
import hashlib
import hmac
import re
from ipaddress import ip_address

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from tooljudge.service import limits

TOKEN_VARIABLE = "TOOLJUDGE_SERVE_TOKEN"
JSON_LINES = ("application/x-ndjson", "application/jsonl")


def is_loopback(host: str) -> bool:
    """No name is resolved, because whoever owns a name can point it at loopback."""
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def busy(what: str) -> HTTPException:
    return HTTPException(429, f"{what} are waiting. Try again later.", {"Retry-After": "1"})


class Guard:
    """Leaves the body of a request that it lets through in `request.state.body`."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = _digest(token.encode(errors="surrogateescape")) if token else None
        self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, is_health = Request(scope, receive), scope["path"] == "/health"
        self._open += 1
        try:
            if self._token is None:
                _refuse_web_pages(request)
            elif not is_health:
                _require(self._token, request)
            if not is_health:
                if self._open > limits.OPEN_REQUESTS:
                    raise busy(f"{limits.OPEN_REQUESTS} requests")
                request.state.body = await _body(request)
            await self._app(scope, receive, send)
        except HTTPException as refusal:
            response = JSONResponse(
                {"detail": refusal.detail}, refusal.status_code, refusal.headers
            )
            await response(scope, receive, send)
        except ClientDisconnect:
            pass
        finally:
            self._open -= 1


def _digest(token: bytes) -> bytes:
    """Tokens are compared by digest, so that timing reveals not even their length."""
    return hashlib.sha256(token).digest()


def _require(token: bytes, request: Request) -> None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    is_right = hmac.compare_digest(_digest(given.strip().encode("latin-1")), token)
    if not is_right or scheme.lower() != "bearer":
        fix = "Send the service's token as `Authorization: Bearer TOKEN`."
        raise HTTPException(401, fix, {"WWW-Authenticate": "Bearer"})


def _refuse_web_pages(request: Request) -> None:
    """A page that rebinds its own name to loopback sends that name as the Host."""
    headers, fix = request.headers, f"Set {TOKEN_VARIABLE} to allow it."
    host = headers.get("host", "")
    if not is_loopback(re.sub(r":\d+$", "", host)):
        raise HTTPException(403, f"The Host must be localhost or a loopback address. {fix}")
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if is_foreign or headers.get("origin") not in (None, f"http://{host}"):
        raise HTTPException(403, f"The request comes from a web page. {fix}")


async def _body(request: Request) -> bytes:
    too_large = HTTPException(413, f"The body is over the limit of {limits.BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limits.BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(limits.SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.BODY_BYTES:
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, f"The body took over {limits.SECONDS_FOR_A_BODY} s.") from None
    # A page can send a form or plain text without the browser asking first, but not JSON.
    kind = media_type(request)
    if (body or kind) and kind not in ("application/json", *JSON_LINES):
        raise HTTPException(400, "Send JSON, with `Content-Type: application/json`.")
    return bytes(body)
