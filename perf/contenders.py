"""How each contender is told to do the job, and how its own records show that it did."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Protocol

import job
from processes import HERE, Command, Launcher

INSPECT_VERSION = "0.3.298"
OPENAI_VERSION = "3.76.1"


class Size(NamedTuple):
    scenarios: int
    trials: int = 1
    concurrency: int = 32

    @property
    def conversations(self) -> int:
        return self.scenarios * self.trials

    @property
    def requests(self) -> int:
        return self.conversations * job.REQUESTS_A_CONVERSATION


class Contender(Protocol):
    name: str

    def command(self, url: str, size: Size, folder: Path) -> Command:
        """`folder` is new, and takes what the job stores."""

    def full_marks(self, launcher: Launcher, folder: Path) -> int:
        """How many conversations of the job just done hold the judge's best score."""


class Tooljudge:
    name = "tooljudge"
    program = Path(sys.executable).with_name("tooljudge")

    def command(self, url: str, size: Size, folder: Path, suite: str | None = None) -> Command:
        file = folder / "orders.yaml"
        file.write_text(job.suite(size.scenarios), encoding="utf-8")
        return [
            *(self.program, "run", job.TARGET, "--base-url", url),
            # Inspect checks no judge, so the check would make the jobs differ.
            *("--judge", job.JUDGE, "--trust-judge"),
            *("--suite", suite or file, "--trials", size.trials),
            *("--concurrency", size.concurrency, "--db", self.store(folder)),
        ]

    def store(self, folder: Path) -> Path:
        return folder / "tooljudge.db"

    def full_marks(self, launcher: Launcher, folder: Path) -> int:
        launcher.cost_of([self.program, "export", "--db", self.store(folder)])
        with launcher.stdout.open(encoding="utf-8") as lines:
            return sum(
                line["passed"] is True
                and {(one["judge"], one["final"]) for one in line["scores"].values()} == {(5, 5)}
                for line in map(json.loads, lines)
            )


class Inspect:
    name = "Inspect AI"

    def __init__(self, environment: Path) -> None:
        self._environment = environment
        self.program = environment / "bin" / "inspect"

    def install(self) -> None:
        python = self._environment / "bin" / "python"
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", self._environment], check=True)
        pins = [f"inspect-ai=={INSPECT_VERSION}", f"openai=={OPENAI_VERSION}"]
        subprocess.run([python, "-m", "pip", "install", "-qq", *pins], check=True)

    def command(self, url: str, size: Size, folder: Path) -> Command:
        grader = {"model": f"openai-api/mock/{job.JUDGE}", "model_args": {"base_url": url}}
        return [
            *(self.program, "eval", "inspect_task.py", "-T", f"scenarios={size.scenarios}"),
            *("--model", f"openai-api/mock/{job.TARGET}", "--model-base-url", url),
            *("--model-role", f"grader={json.dumps(grader)}", "--epochs", size.trials),
            *("--max-connections", size.concurrency, "--max-samples", size.concurrency),
            *("--display", "none", "--log-dir", folder),
        ]

    def full_marks(self, launcher: Launcher, folder: Path) -> int:
        (log,) = folder.glob("*.eval")
        header = json.loads(launcher.output_of([self.program, "log", "dump", "--header-only", log]))
        if header["status"] != "success":
            return 0
        (score,) = header["results"]["scores"]
        return round(header["results"]["completed_samples"] * score["metrics"]["accuracy"]["value"])


class BareLoop:
    name = "Bare aiohttp"

    def command(self, url: str, size: Size, folder: Path) -> Command:
        return [sys.executable, HERE / "bare.py", url, size.conversations, size.concurrency]

    def full_marks(self, launcher: Launcher, folder: Path) -> int:
        return int(launcher.stdout.read_text())
