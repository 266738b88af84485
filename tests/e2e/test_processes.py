"""Faults for which a signal, a limit or a second process is the point."""

import asyncio
import json
import os
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing, suppress

import pytest

from tests.support.cli import CITIES, finished, roles, wait_until
from tests.support.server import Raw

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
RUN = ("run", "good", "--suite", "weather.yaml")


def is_whole(cli):
    with closing(sqlite3.connect(cli.db)) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_after_each_kill_resume_repeats_only_the_request_in_flight(cli):
    """The first stop is after a tester's line, then after a tool call, then amid the judging."""
    stops, answered = {2: signal.SIGKILL, 6: signal.SIGINT, 13: signal.SIGKILL}, []

    def answer(body):
        if len(server.requests) in stops:
            return Raw(hang=True)
        answered.append(json.dumps(body))
        return cli.answer(body)

    server = cli.serve(answer)
    cli.suite(key="goal")
    words = (*RUN, "--judge", "wise", "--concurrency", 1)
    for count, stop in stops.items():
        process = cli.spawn(*words)
        wait_until(lambda count=count: len(server.requests) == count, process)
        process.send_signal(stop)
        stopped, words = finished(process), ("resume",)
        assert "incomplete" in cli.ok("runs").out
        if stop == signal.SIGINT:
            assert (stopped.status, stopped.out) == (130, "")
            assert stopped.err.endswith("To finish: tooljudge resume 1\n")
    cli.ok("resume")
    assert roles(server.requests) == {"tester": 3, "target": 6 + 2, "judge": 3 + 1}
    assert set(Counter(answered).values()) == {1}
    assert cli.models()["good"]["overall"] == 5
    assert sorted(path.name for path in cli.folder.glob("tooljudge*")) == ["tooljudge.db"]


def test_a_kill_at_full_speed_loses_at_most_the_concurrent_requests(cli):
    def answer(body):
        if len(server.requests) == 75:
            process.kill()
        return cli.answer(body)

    server = cli.serve(answer)
    cli.suite(CITIES)
    process = cli.spawn(*RUN, "--trials", 10, "--concurrency", 8)
    assert finished(process).status == -signal.SIGKILL
    assert is_whole(cli)
    cli.ok("resume")
    assert 160 < len(server.requests) <= 160 + 8
    assert [line["passed"] for line in cli.export()] == [True] * 80


def test_a_full_disk_stops_the_run_plainly_and_resume_finishes_it(cli):
    server = cli.serve()
    cli.suite(CITIES)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))"
    full = finished(cli.spawn(*RUN, "--trials", 10, "--concurrency", 2, first=limit))
    assert (full.status, "Traceback" in full.err, is_whole(cli)) == (2, False, True)
    assert all(text in full.err for text in ("free some space", "tooljudge resume 1"))
    assert 2 < len(server.requests) < 160
    cli.ok("resume")
    assert len(server.requests) <= 160 + 2


def test_two_processes_share_a_new_store_but_not_a_run(cli):
    go = threading.Event()

    async def held(body):
        while not go.is_set():
            await asyncio.sleep(0.02)
        return cli.answer(body)

    server = cli.serve(held)
    cli.suite(CITIES)
    processes = [cli.spawn(*RUN, "--trials", 5) for _ in range(2)]
    wait_until(lambda: len(server.requests) == 8, *processes)
    assert cli.ok("runs").out.count("running") == 2
    refused = cli("resume", 1)
    assert (refused.status, "by another process" in refused.err) == (2, True)
    go.set()
    assert [finished(process).status for process in processes] == [0, 0]
    assert [line["passed"] for run in (1, 2) for line in cli.export(run)] == [True] * 80
    assert len(server.requests) == 160


def test_a_terminal_gets_a_progress_bar_and_its_cursor_back(cli, monkeypatch):
    import pty

    monkeypatch.setenv("TERM", "xterm")
    cli.serve()
    ours, theirs = pty.openpty()
    process = cli.spawn(*RUN, stderr=theirs)
    os.close(theirs)
    drawn = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            drawn += chunk
    done = finished(process)
    assert (done.status, "\x1b" in done.out) == (0, False)
    assert all(text in drawn.decode() for text in ("━", "3/3", "took", "\x1b[?25h"))
