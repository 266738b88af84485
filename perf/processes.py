"""Starts the mock and the contenders, and reads from the system what each one cost."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
Command = Sequence[object]

_SECONDS_TO_START = 120
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class MockServer(NamedTuple):
    root: str

    @property
    def url(self) -> str:
        return f"{self.root}/v1"

    def tally(self) -> Any:
        """What was asked since the last tally."""
        with _DIRECT.open(f"{self.root}/tally") as response:
            return json.load(response)


@contextmanager
def mock_server(latency: float = 0) -> Iterator[MockServer]:
    command = [sys.executable, str(HERE / "mock.py"), str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield MockServer(f"http://127.0.0.1:{int(process.stdout.readline())}")
        finally:
            process.kill()


class Launcher:
    """Runs one command at a time. Its output stays in `stdout` until the next."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.stdout = scratch / "stdout"
        self._stderr = scratch / "stderr"
        # A warm-up must be able to leave bytecode behind, as pip does.
        unwanted = ("PYTHONDONTWRITEBYTECODE", "TOOLJUDGE_", "INSPECT_")
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(unwanted)},
            "no_proxy": "127.0.0.1",
            "NO_PROXY": "127.0.0.1",
            "XDG_DATA_HOME": str(scratch),
            "MOCK_API_KEY": "none",
        }

    def cost_of(self, command: Command) -> Cost:
        began = time.perf_counter()
        with self._started(command) as process:
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - began
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise self._failure(command, f"exited with {process.returncode}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * _MAXRSS_UNIT / 1e6)

    def output_of(self, command: Command) -> str:
        self.cost_of(command)
        return self.stdout.read_text(encoding="utf-8")

    def seconds_to_first_request(self, command: Command, server: MockServer) -> float:
        began = time.time()
        with self._started(command) as process:
            while (first := server.tally()["first"]) is None:
                if process.poll() is not None or time.time() - began > _SECONDS_TO_START:
                    raise self._failure(command, "sent no request")
                time.sleep(0.1)
        return first - began

    @contextmanager
    def _started(self, command: Command) -> Iterator[subprocess.Popen[bytes]]:
        with (
            self.stdout.open("wb") as stdout,
            self._stderr.open("wb") as stderr,
            subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                cwd=HERE,
                env=self._environment,
            ) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def _failure(self, command: Command, problem: str) -> SystemExit:
        said = self._stderr.read_text(encoding="utf-8", errors="replace")[-2000:]
        return SystemExit(f"{' '.join(map(str, command))}\n{problem}:\n{said}")
