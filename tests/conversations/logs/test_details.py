"""What a log says about its conversation."""

import pytest

from tooljudge.conversations.logs.reader import read_log

CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]


def test_a_log_keeps_its_id_time_tags_and_metadata():
    said = {
        "id": "c-7",
        "Timestamp": 1770112800000,
        "tags": "eu, beta",
        "metadata": {"plan": "pro"},
    }
    log = read_log({"request": {"messages": CHAT}, "user_id": "u1", **said})
    assert (log.logged_id, log.time, log.scenario.tags, log.metadata) == (
        "c-7",
        "2026-02-03T10:00:00+00:00",
        ("eu", "beta"),
        {"user_id": "u1", "plan": "pro"},
    )


def test_the_row_number_in_an_export_is_not_the_logs_id():
    line = {"scenario": "s", "findings": [], "id": 12, "messages": CHAT}
    assert (read_log(line).logged_id, read_log(line | {"logged_id": "c"}).logged_id) == ("", "c")


@pytest.mark.parametrize("key", ["label", "reward"])
@pytest.mark.parametrize(
    ("written", "reward"),
    [("0", 0), (0, 0), (False, 0), (" Bad", 0), ("1.0", 1), (True, 1), ("PASS", 1), ("n/a", None)],
)
def test_an_outcome_is_read_however_it_is_typed_or_else_named(key, written, reward):
    warnings = []
    log = read_log({"messages": CHAT, key: written}, warn=warnings.append)
    assert (log.label.word == "good" if log.label else log.reward) == reward
    assert len(warnings) == (reward is None)


def test_a_rating_is_no_verdict():
    assert read_log({"messages": CHAT, "label": 2}).label is None
