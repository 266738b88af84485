"""Each measure gives rows of the table. A job that was not done in full gives no figure."""

import json
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import NamedTuple

import stores
from contenders import BareLoop, Contender, Inspect, Size, Tooljudge
from processes import Cost, Launcher, mock_server
from service import CALLERS, service_on_one_core

LATENCY = 0.5
REPEATS = 3
LINEAR_SLACK = 1.2
"""Ten times the work may take twelve times as long: caches and timers are not exact."""


class Row(NamedTuple):
    measure: str
    figures: list[str]
    """For tooljudge and, where they apply, Inspect and the bare loop."""
    result: str
    target: str = ""
    holds: bool | None = None
    """None for a figure that has no target."""


class Done(NamedTuple):
    cost: Cost
    busy: float
    """Seconds from the first request to the last reply, by the mock's clock."""
    folder: Path


class Bench:
    def __init__(self, launcher: Launcher, inspect: Inspect, conversations: int) -> None:
        self.launcher = launcher
        self.conversations = conversations
        self.ours, self.inspect = Tooljudge(), inspect
        self.contenders: list[Contender] = [self.ours, inspect, BareLoop()]
        self._done: dict[tuple[str, Size, float], Done] = {}

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.launcher.scratch))

    def warm_up(self, contender: Contender) -> None:
        self._once(contender, Size(2), 0)

    def done(self, contender: Contender, size: Size, latency: float = 0) -> Done:
        self.warm_up(contender)
        return self._once(contender, size, latency)

    def _once(self, contender: Contender, size: Size, latency: float) -> Done:
        key = (contender.name, size, latency)
        if key not in self._done:
            self._done[key] = self._do(contender, size, latency)
        return self._done[key]

    def _do(self, contender: Contender, size: Size, latency: float) -> Done:
        print(f"{contender.name}: {size.conversations:,} conversations", file=sys.stderr)
        folder = self.folder()
        with mock_server(latency) as server:
            cost = self.launcher.cost_of(contender.command(server.url, size, folder))
            tally = server.tally()
        counts = {kind: tally["kinds"].get(kind, 0) for kind in ("call", "answer", "verdict")}
        counts["full marks"] = contender.full_marks(self.launcher, folder)
        for what, count in counts.items():
            _require(f"{contender.name}, {what}", count, size.conversations)
        if tally["most_in_flight"] > size.concurrency:
            raise SystemExit(f"{contender.name} sent {tally['most_in_flight']} requests at once.")
        return Done(cost, tally["last"] - tally["first"], folder)


def cpu(bench: Bench) -> Iterator[Row]:
    large, small = Size(bench.conversations), Size(bench.conversations // 10)
    whole, marginal = [], []
    for contender in bench.contenders:
        more, less = (bench.done(contender, size).cost.cpu for size in (large, small))
        whole.append(1000 * more / large.requests)
        marginal.append(1000 * (more - less) / (large.requests - small.requests))
    yield _share("CPU a request, whole process", whole, "{:.2f} ms")
    yield _share("CPU for each further request", marginal, "{:.2f} ms", Fraction(1, 5))


def help_time(bench: Bench) -> Iterator[Row]:
    def seconds(contender: Tooljudge | Inspect) -> float:
        return bench.launcher.cost_of([contender.program, "--help"]).wall

    yield _share("`--help`", _medians(bench, seconds), "{:.2f} s", Fraction(1, 10))


def start(bench: Bench) -> Iterator[Row]:
    def seconds(contender: Tooljudge | Inspect) -> float:
        suite = {"suite": "core"} if contender is bench.ours else {}
        # No reply comes before the contender is stopped.
        with mock_server(latency=600) as server:
            command = contender.command(server.url, Size(1), bench.folder(), **suite)
            return bench.launcher.seconds_to_first_request(command, server)

    yield _share("Start to first request", _medians(bench, seconds), "{:.2f} s", Fraction(1, 2))


def memory(bench: Bench) -> Iterator[Row]:
    count = bench.conversations
    peaks = [bench.done(contender, Size(count)).cost.megabytes for contender in bench.contenders]
    yield _share("Peak memory", peaks, "{:.0f} MB", Fraction(3, 4))
    for more, size in {"trials": Size(count, 10), "distinct scenarios": Size(10 * count)}.items():
        peak = bench.done(bench.ours, size).cost.megabytes
        growth = peak / peaks[0]
        name = f"Peak memory, ten times the {more}"
        yield Row(name, [f"{peak:.0f} MB"], f"{growth:.2f} times", "at most 1.5", growth <= 1.5)


def throughput(bench: Bench) -> Iterator[Row]:
    # Whole waves of 64, without which no client could reach the ideal.
    size = Size(64 * math.ceil(bench.conversations / 64), concurrency=64)
    ideal = size.requests / size.concurrency * LATENCY
    run = bench.done(bench.ours, size, LATENCY)

    def row(span: str, seconds: float) -> Row:
        rate = f"{size.requests / seconds:.0f} requests/s"
        return Row(f"Throughput, {span}", [rate], f"{ideal / seconds:.1%} of the ideal")

    busy = row("first request to last reply", run.busy)
    yield busy._replace(target="at least 90%", holds=ideal / run.busy >= 0.9)
    yield row("whole process", run.cost.wall)


def scaling(bench: Bench) -> Iterator[Row]:
    launcher, ours = bench.launcher, bench.ours
    played = ours.store(bench.done(ours, Size(bench.conversations)).folder)
    sizes = [5 * bench.conversations, 50 * bench.conversations]
    seconds: dict[str, list[float]] = {"report": [], "export": []}
    for size in sizes:
        print(f"report and export: {size:,} conversations", file=sys.stderr)
        store = ours.store(bench.folder())
        stores.multiply(played, size // bench.conversations, store)
        report = [ours.program, "report", "--format", "json", "--db", store]
        seconds["report"].append(launcher.cost_of(report).cpu)
        (model,) = json.loads(launcher.stdout.read_bytes())["models"]
        _require("report, scores", model["rubrics"]["selection"]["n"], size)
        seconds["export"].append(launcher.cost_of([ours.program, "export", "--db", store]).cpu)
        with launcher.stdout.open("rb") as lines:
            _require("export, lines", sum(1 for _ in lines), size)
    for command, (less, more) in seconds.items():
        yield Row(
            f"`{command}` CPU at {sizes[0]:,} and {sizes[1]:,} conversations",
            [f"{less:.1f} s, {more:.1f} s"],
            f"{more / less:.1f} times",
            f"linear: at most {10 * LINEAR_SLACK:.0f}",
            more / less <= 10 * LINEAR_SLACK,
        )


def service(bench: Bench) -> Iterator[Row]:
    first, further = bench.conversations, 10 * bench.conversations
    with service_on_one_core(bench.folder()) as served:
        warm = served.load(first, 1)
        crowd = served.load(further, CALLERS)
    _require("the service, answers", warm.answered, first)
    rate, growth = further / crowd.wall, crowd.megabytes / warm.megabytes
    cpu = f"{crowd.cpu / further * 1000:.1f} ms of CPU each"
    yield Row("Service, one core", [f"{rate:.0f} requests/s"], cpu, "at least 200/s", rate >= 200)
    sizes = [f"{warm.megabytes:.0f} MB, then {crowd.megabytes:.0f} MB"]
    measure = f"Service memory, over {further:,} requests"
    yield Row(measure, sizes, f"{growth:.2f} times", "at most 1.2", growth <= 1.2)
    lost, answered = further - crowd.answered, [f"{crowd.answered:,} answered"]
    yield Row(f"Service, {CALLERS} callers at once", answered, f"{lost} lost", "0 lost", not lost)


MEASURES = {
    "cpu": cpu,
    "help": help_time,
    "start": start,
    "memory": memory,
    "throughput": throughput,
    "scaling": scaling,
    "service": service,
}


def _medians(bench: Bench, seconds: Callable[[Tooljudge | Inspect], float]) -> list[float]:
    """They take turns, so that a change in the machine's load meets both."""
    pair = (bench.ours, bench.inspect)
    for contender in pair:
        bench.warm_up(contender)
    rounds = [[seconds(contender) for contender in pair] for _ in range(REPEATS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def _share(measure: str, values: list[float], form: str, most: Fraction | None = None) -> Row:
    share = values[0] / values[1]
    row = Row(measure, [form.format(value) for value in values], f"1/{1 / share:.1f} of Inspect's")
    return row._replace(target=f"at most {most}", holds=share <= most) if most else row


def _require(what: str, count: int, wanted: int) -> None:
    if count != wanted:
        raise SystemExit(f"The job was not done in full. {what}: {count:,}, and not {wanted:,}.")
