"""Measures tooljudge against Inspect AI and a bare aiohttp loop, and prints a Markdown table.

It takes six to twelve minutes, and needs an idle machine. The exit status is 1 if a target is
missed. Each conversation is a call, an answer and a verdict from a mock in another process, at a
concurrency of 32. tooljudge stores and checks it all, Inspect uses `model_graded_qa` and its
default log, and the bare loop stores nothing. A job gives a figure only if it was done in full.

CPU is user and system time, and "each further request" is the difference from a job a tenth of the
size. Start-up times are medians of three, and memory is the largest resident set. For throughput a
reply takes 500 ms at a concurrency of 64. The service is pinned to one core, and scores logs by
the rules for 50 callers.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from contenders import INSPECT_VERSION, OPENAI_VERSION, Inspect
from measures import MEASURES, Bench, Row
from processes import HERE, Launcher

PAGE = HERE.parent / "docs" / "results.md"
_RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
# In a process of its own, because a child's peak memory starts at its parent's.
_HARDWARE = "from tooljudge.runs.plan import hardware; print(hardware())"


def main() -> None:
    options = _options()
    inspect = Inspect(options.inspect_env.resolve())
    if set(options.only or MEASURES) - {"throughput", "scaling", "service"}:
        print(f"Inspect AI's environment: {options.inspect_env}", file=sys.stderr)
        inspect.install()
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as scratch:
        launcher = Launcher(Path(scratch))
        hardware = launcher.output_of([sys.executable, "-P", "-c", _HARDWARE]).strip()
        bench = Bench(launcher, inspect, options.conversations)
        rows = []
        for name in options.only or MEASURES:
            for row in MEASURES[name](bench):
                print(f"{row.measure}: {'; '.join(row.figures)} ({row.result})", file=sys.stderr)
                rows.append(row)
    results = (
        f"{_table(rows)}\n"
        f"{options.conversations:,} conversations. {hardware}; load average {load:.1f} before.\n"
        f"Python {platform.python_version()}, tooljudge {version('tooljudge')}, "
        f"Inspect AI {INSPECT_VERSION} with openai {OPENAI_VERSION}, "
        f"aiohttp {version('aiohttp')}.\n"
    )
    print(results, end="")
    if options.write:
        page = _RESULTS.sub(lambda _: f"\n{results}\n", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8")
    sys.exit(any(row.holds is False for row in rows))


def _options() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(description=__doc__)
    whole_or_part = parser.add_mutually_exclusive_group()
    whole_or_part.add_argument("--only", action="append", choices=MEASURES, help="can be repeated")
    whole_or_part.add_argument("--write", action="store_true", help="update docs/results.md")
    parser.add_argument("--conversations", type=int, default=1000, metavar="N", help="default 1000")
    parser.add_argument(
        "--inspect-env",
        type=Path,
        default=cache / "tooljudge" / f"inspect-{INSPECT_VERSION}",
        metavar="FOLDER",
        help="where Inspect AI is installed on first use",
    )
    options = parser.parse_args()
    if options.conversations < 10:
        parser.error("--conversations must be at least 10")
    return options


def _table(rows: list[Row]) -> str:
    lines = [
        ["Measure", "tooljudge", "Inspect AI", "Bare aiohttp", "Result", "Target", "Holds"],
        ["---"] * 7,
    ]
    for row in rows:
        figures = [*row.figures, "", ""][:3]
        holds = {True: "yes", False: "no", None: ""}[row.holds]
        lines.append([row.measure, *figures, row.result, row.target, holds])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


if __name__ == "__main__":
    main()
