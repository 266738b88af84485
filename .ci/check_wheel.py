"""Checks an installed wheel: the export of its real run, and that its terminal interface opens."""

import asyncio
import json
import sys
from pathlib import Path

from tooljudge import Evaluator
from tooljudge.tui.app import TooljudgeApp


async def open_interface() -> None:
    async with TooljudgeApp(Evaluator().store.path).run_test() as pilot:
        await pilot.pause()


lines = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
assert len(lines) == 2, lines
judge_replied = False
for line in lines:
    assert line["passed"] is not None and line["fault"] in (None, "judge"), line["fault_detail"]
    assert any(message["role"] == "assistant" for message in line["messages"])
    assert line["scores"]["selection"]["rules"] is not None
    verdicts = [verdict for judge in line["verdicts"].values() for verdict in judge.values()]
    assert verdicts, "the judge was never asked"
    assert all(one["score"] is not None or one["problem"] for one in verdicts), verdicts
    judge_replied |= any(one["score"] is not None or one["raw"] for one in verdicts)
assert judge_replied, lines
asyncio.run(open_interface())
print("The wheel played, judged and reported a real run.")
