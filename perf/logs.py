"""Times the path from logs to tests, on ten times the logs and on ten times the messages.

Run `python perf/logs.py`. It exits with 1 if ten times the input takes more than fifteen times
the CPU, which linear work does not and quadratic work does.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from tooljudge import Evaluator
from tooljudge.report.sections.listing import listed_lines

MOST_GROWTH = 15
NOISE_SECONDS = 0.1
SHAPES = {"logs": ((30, 2), (300, 2)), "messages": ((2, 25), (2, 250))}
"""Each is a number of logs and their number of turns. A turn has four messages."""
SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}}
TOOLS = [
    {"name": "get_order", "parameters": SCHEMA, "read_only": True},
    {"name": "cancel_order", "parameters": SCHEMA},
]


def conversation(number: int, turns: int) -> dict[str, object]:
    """Every other one ends by cancelling an order that nobody named."""
    messages: list[dict[str, object]] = []
    for turn in range(turns):
        order, is_last = f"o-{number + 100}{turn:03}", turn == turns - 1
        name = "cancel_order" if is_last or turn % 3 == 2 else "get_order"
        arguments = {"order_id": "o-999" if is_last and number % 2 else order}
        call = {"id": f"c{turn}", "function": {"name": name, "arguments": arguments}}
        messages += [
            {"role": "user", "content": f"Please see to order {order}."},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": f"c{turn}", "content": {"ref": f"r-{turn}"}},
            {"role": "assistant", "content": f"Done, as r-{turn}."},
        ]
    return {"id": f"log-{number}", "messages": messages, "tools": TOOLS}


def timings(logs: int, turns: int) -> dict[str, float]:
    with TemporaryDirectory() as name, Evaluator(Path(name, "logs.db")) as evaluator:
        file, labels, suite = (Path(name, one) for one in ("l.jsonl", "l.csv", "l.yaml"))
        file.write_text("\n".join(json.dumps(conversation(n, turns)) for n in range(logs)))
        labels.write_text("id,label\n" + "".join(f"log-{n},good\n" for n in range(0, logs, 2)))

        def draft(*, failed: bool = False, steps: bool = False) -> object:
            return evaluator.draft(suite, from_run=1, failed=failed, steps=steps, force=True)

        steps: dict[str, Callable[[], object]] = {
            "import": lambda: evaluator.import_files(file),
            "label": lambda: evaluator.import_labels(labels),
            "report": evaluator.render,
            "show --list": lambda: list(listed_lines(evaluator.results(), evaluator.conversation)),
            "draft": draft,
            "draft --failed": lambda: draft(failed=True),
            "draft --steps": lambda: draft(steps=True),
        }
        seconds = {}
        for step, work in steps.items():
            start = time.process_time()
            work()
            seconds[step] = time.process_time() - start
        return seconds


def main() -> int:
    timings(2, 2)
    failed = False
    for grown, sizes in SHAPES.items():
        small, large = (timings(*size) for size in sizes)
        for step, seconds in large.items():
            is_linear = seconds <= max(MOST_GROWTH * small[step], NOISE_SECONDS)
            failed |= not is_linear
            note = "" if is_linear else ", which is not linear"
            print(f"{step}, ten times the {grown}: {small[step]:.2f} s, then {seconds:.2f} s{note}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
