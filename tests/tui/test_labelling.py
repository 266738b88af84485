"""Reading logs by their reasons, and labelling them."""

import json
from pathlib import Path

from tests.support.shop_logs import log
from tooljudge import Evaluator
from tooljudge.tui.widgets.lines import MARK


def import_logs():
    logs = [log("fine"), log("invented", "o-999"), log("unrewarded", reward=0)]
    Path("logs.jsonl").write_text("\n".join(map(json.dumps, logs)))
    with Evaluator() as evaluator:
        evaluator.import_files("logs.jsonl")


async def test_the_list_gives_reasons_and_a_log_opens_at_its_failure(drive, store):
    import_logs()
    async with drive() as user:
        await user.press("r")
        assert "ungrounded_argument:cancel_order, message 3" in user.text()
        lines = user.screen.transcript.lines
        marked = [t.plain[s.start : s.end] for t in lines for s in t.spans if s.style == MARK]
        assert marked == ["o-999"]
        await user.press("g")
        assert store.result(2).succeeded and "labelled good" in user.text()
        await user.press("backspace")
        assert store.result(2).succeeded is False


async def test_a_sample_hides_every_verdict_and_goes_on_where_it_was_left(drive, store):
    import_logs()
    async with drive() as user:
        await user.press("r", "L")
        order = [entry.listed.id for entry in user.screen.list.rows]
        for key in "xg":
            assert not any(word in user.text() for word in ("✗", "ungrounded", "reward is", "≤"))
            await user.press(key)
    assert [store.result(id).label for id in order] == ["bad", "good", None]
    async with drive() as user:
        await user.press("r", "L")
        assert user.screen.list.current.listed.id == order[2]
