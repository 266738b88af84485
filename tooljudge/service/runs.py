"""The routes that start, follow, stop and read runs."""

import json
from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Literal

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Path, Request, Response
from fastapi.responses import StreamingResponse

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import MEGABYTE
from tooljudge.evaluator import Evaluator
from tooljudge.report import Report
from tooljudge.service.allowlist import Allowlist
from tooljudge.service.bodies import body_schema, json_of, validated
from tooljudge.service.guard import JSON_LINES
from tooljudge.service.queue import Queue
from tooljudge.service.schemas import ExportLine, Problem, RunRequest, RunState
from tooljudge.store.database import StoreError
from tooljudge.store.records import Run

RunId = Annotated[int, Path(ge=1)]
Format = Literal["json", "md", "csv", "html", "junit"]
_MEDIA_TYPES = {
    "json": "application/json",
    "md": "text/markdown",
    "csv": "text/csv",
    "html": "text/html",
    "junit": "application/xml",
}


class _Lines(StreamingResponse):
    media_type = JSON_LINES[0]


def run_routes(evaluator: Evaluator, allowlist: Allowlist, queue: Queue) -> APIRouter:
    """FastAPI gives each plain function a thread, so that the store holds up nobody else."""
    routes = APIRouter(prefix="/v1/runs", responses={404: {"model": Problem}})

    def stored(id: int) -> Run:
        try:
            return evaluator.stored_run(id)
        except StoreError:
            raise
        except InputError:
            raise HTTPException(404, f"There is no run {id}.") from None

    def state(run: Run) -> RunState:
        job, working = queue.jobs.get(run.id), queue.working_on(run.id)
        return RunState(
            **run.model_dump(include={"id", "created", "planned", "played", "unscored"}),
            status=run.status if not working else "queued" if working.is_queued else "running",
            label=run.setup.label,
            models=[target.label for target in run.setup.targets],
            judges=[judge.label for judge in run.setup.judges],
            notices=[*run.warnings, *(job.notices if job else ())],
            error=job.error if job else None,
        )

    @routes.get("")
    def list_runs() -> list[RunState]:
        """Every run in the store, oldest first."""
        return [state(run) for run in evaluator.runs()]

    @routes.get("/{id}")
    def follow_run(id: RunId) -> RunState:
        """How far a run has got."""
        try:
            return state(stored(id))
        except HTTPException:
            if (job := queue.jobs.get(id)) is None:
                raise
        # A run whose server refused every request is not kept.
        return RunState(id=id, status="failed" if job.error else "running", error=job.error)

    @routes.post("", status_code=202, openapi_extra=body_schema(RunRequest))
    async def start_run(request: Request, response: Response) -> RunState:
        """Checks that the models are there, stores the run and queues it."""
        asked = await to_thread.run_sync(json_of, request) if request.state.body else {}
        config = allowlist.running(validated(RunRequest, asked))
        id = await queue.add(lambda own: own.run_async(config=config))
        response.headers["Location"] = f"/v1/runs/{id}"
        return await to_thread.run_sync(follow_run, id)

    @routes.post("/{id}/cancel", responses={409: {"model": Problem}})
    async def cancel_run(id: RunId) -> RunState:
        """Stops a run. What it has done is kept, and it can be resumed."""
        if job := queue.working_on(id):
            await job.cancel()
        found = await to_thread.run_sync(follow_run, id)
        if not job and found.status == "running":
            raise HTTPException(409, f"Run {id} is another process's. Stop it there.")
        return found

    @routes.post("/{id}/resume", status_code=202, responses={409: {"model": Problem}})
    async def resume_run(id: RunId) -> RunState:
        """Queues what a run has left missing or unscored."""
        run = await to_thread.run_sync(stored, id)
        if run.status == "running":
            raise HTTPException(409, f"Run {id} is being worked on already.")
        allowlist.check_resumable(run)
        await queue.add(lambda own: own.resume_async(id))
        return await to_thread.run_sync(follow_run, id)

    @routes.get("/{id}/report", response_model=Report)
    def read_report(id: RunId, format: Format = "json") -> Response:
        """As `tooljudge report` writes it."""
        text = evaluator.render(stored(id).id, format=format)
        headers = {"Content-Security-Policy": "sandbox", "X-Content-Type-Options": "nosniff"}
        return Response(text, headers=headers, media_type=_MEDIA_TYPES[format])

    @routes.get("/{id}/export", response_class=_Lines, responses={200: {"model": ExportLine}})
    def read_export(id: RunId) -> _Lines:
        """JSON Lines, as `tooljudge export` writes them."""
        # Spooled, since a connection to the store belongs to one thread and a stream has many.
        spool = SpooledTemporaryFile(MEGABYTE)  # noqa: SIM115
        spool.writelines(f"{json.dumps(one)}\n".encode() for one in evaluator.export(stored(id).id))
        return _Lines(_chunks(spool))

    return routes


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, MEGABYTE), b"")
