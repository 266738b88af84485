import asyncio

import pytest

import tooljudge
from tests.support.server import Raw
from tooljudge import Config, Evaluator, Progress, Started


def test_every_public_name_loads():
    assert all(getattr(tooljudge, name) for name in tooljudge.__all__)


def test_a_program_runs_overrides_and_compares(cli):
    server, events = cli.serve(default=False), []
    config = Config(suites=[cli.folder / "weather.yaml"], base_url=server.url)
    with Evaluator(cli.db, on_event=events.append) as evaluator:
        run = evaluator.run(["good", "bad"], config=config, judges="wise")
        assert (run.status, run.planned, run.unscored) == ("done", 6, 0)
        for result in evaluator.results(model="good"):
            evaluator.override(result.id, "output", 2)
        assert [line["scores"]["output"]["final"] for line in evaluator.export()][:3] == [2] * 3
        assert evaluator.compare("good", "bad").verdict == "inconclusive"
    assert (events[0], events[-1]) == (Started(1), Progress("judge wise", 6, 6))


async def test_the_blocking_calls_work_inside_a_notebooks_loop(cli):
    cli.serve()
    with Evaluator() as evaluator:
        assert evaluator.run("good", suites="weather.yaml").status == "done"


async def test_a_cancelled_run_frees_its_lock_and_shows_how_far_it_got(cli):
    server = cli.serve(lambda body: Raw(hang=True) if body["messages"][1:] else cli.answer(body))
    with Evaluator() as evaluator:
        task = asyncio.create_task(evaluator.run_async("m", suites="weather.yaml", concurrency=1))
        async with asyncio.timeout(60):
            while (
                not (glimpse := evaluator.store.playing(1)) or not glimpse.transcript.messages[2:]
            ):
                await asyncio.sleep(0.05)
        assert evaluator.runs()[0].status == "running"
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        server.handler = cli.answer
        assert (await evaluator.resume_async()).status == "done"
    assert len(server.requests) == 7
