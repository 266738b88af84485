"""The application, and the server around it."""

import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from tooljudge.config.options import Config, load_config
from tooljudge.conversations.base.errors import InputError
from tooljudge.evaluator import Evaluator
from tooljudge.service.allowlist import Allowlist
from tooljudge.service.guard import TOKEN_VARIABLE, Guard, is_loopback
from tooljudge.service.queue import Queue
from tooljudge.service.runs import run_routes
from tooljudge.service.schemas import Choices, Health, Problem
from tooljudge.service.scoring import scoring_routes
from tooljudge.store.database import StoreError
from tooljudge.version import VERSION

_SECONDS_FOR_LAST_REQUESTS = 5


def build_service(db: Path | None, config: Config, token: str | None) -> FastAPI:
    evaluator = Evaluator(db)
    allowlist, queue = Allowlist(config, evaluator), Queue(evaluator.path)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await queue.close()

    # FastAPI's documentation pages would load scripts from elsewhere.
    app = FastAPI(
        title="tooljudge", version=VERSION, lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.add_middleware(Guard, token=token)
    app.add_exception_handler(InputError, _refusal)
    app.add_exception_handler(RequestValidationError, _refusal)

    @app.get("/health")
    async def health() -> Health:
        return Health(status="ok", version=VERSION)

    @app.get("/v1/choices")
    async def choices() -> Choices:
        """The names that a caller can choose among."""
        return allowlist.choices

    for routes in (scoring_routes(evaluator, allowlist), run_routes(evaluator, allowlist, queue)):
        app.include_router(
            routes,
            # Only for the OpenAPI document. The guard checks the token.
            dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
            responses={status: {"model": Problem} for status in (400, 401, 403, 413, 422, 429)},
        )
    return app


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    detail = str(error)
    if isinstance(error, RequestValidationError):
        detail = "; ".join(f"{one['loc'][-1]}: {one['msg']}" for one in error.errors())
    return JSONResponse({"detail": detail}, 503 if isinstance(error, StoreError) else 422)


def serve_until_stopped(
    host: str, port: int, config: Path | None, db: Path | None, say: Callable[[str], None]
) -> None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if token is None and not is_loopback(host):
        problem = f"'{host}' is not a loopback address, and anyone who reached it could start runs"
        raise InputError(problem, f"Set {TOKEN_VARIABLE} to a long secret, or leave out --host.")
    app = build_service(db, load_config(config) if config else Config(), token)
    settings = uvicorn.Config(
        app,
        log_level="warning",
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_FOR_LAST_REQUESTS,
    )
    with _listening(host.strip("[]"), port) as listener:
        address, port = listener.getsockname()[:2]
        say(f"Serving on http://{f'[{address}]' if ':' in address else address}:{port}")
        uvicorn.Server(settings).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    """Opens the socket here, to report a port in use as bad input and to learn which port 0 got."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        problem = f"cannot listen on {host}:{port} ({error.strerror})"
        raise InputError(problem, "Choose another --host or --port.") from None
    # Without it, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
