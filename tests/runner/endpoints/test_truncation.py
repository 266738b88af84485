import pytest

from tests.support.endpoints import asked, saying
from tests.support.server import MockServer, Raw, completion
from tooljudge.runner.endpoints.base import ContextExceeded, Request
from tooljudge.runner.endpoints.truncation import TruncationWatch


def conversation(turns, text="some plain words " * 24):
    """About a hundred tokens a message."""
    messages = [{"role": "user", "content": f"{turn} {text}"} for turn in range(turns)]
    return Request(messages=messages, affinity="one")


def first_flagged(count, lengths=range(1, 40)):
    watch = TruncationWatch()
    for turns in lengths:
        try:
            watch.check(conversation(turns), count(turns))
        except ContextExceeded:
            return turns
    return None


@pytest.mark.parametrize("constant", [None, 0, 1, 10, 42, 100, 123, 500, 1000, 1024, 1234])
def test_a_count_that_is_always_the_same_proves_nothing(constant):
    assert first_flagged(lambda turns: constant) is None


@pytest.mark.parametrize("a_message", [1, 10, 71, 103, 400])
def test_a_count_that_keeps_growing_proves_nothing(a_message):
    assert first_flagged(lambda turns: turns * a_message) is None


@pytest.mark.parametrize(
    ("count", "turn"),
    [
        (lambda turns: min(turns * 103, 515), 6),
        (lambda turns: turns * 103 if turns <= 5 else 17, 6),
        (lambda turns: turns * 103 if turns <= 30 else 2048, 31),
    ],
)
def test_a_count_that_stalls_or_falls_is_caught_at_once(count, turn):
    assert first_flagged(count) == turn


def test_a_lone_long_request_is_caught_once_the_server_has_counted_properly():
    watch = TruncationWatch()
    watch.check(conversation(1), 103)
    with pytest.raises(ContextExceeded, match="17 prompt tokens where about 10"):
        watch.check(conversation(10).replace(affinity="other"), 17)


def test_a_server_that_counts_words_is_not_taken_to_cut_dense_text():
    watch = TruncationWatch()
    for turns in range(1, 30):
        request = conversation(
            turns, "a few words " * 9 if turns < 3 else '{"order":"o-204"}, ' * 40
        )
        watch.check(request, sum(len(message["content"].split()) for message in request.messages))
    with pytest.raises(ContextExceeded):
        watch.check(conversation(30), 301)


def test_another_conversation_may_be_shorter_and_padding_is_few_tokens():
    watch = TruncationWatch()
    watch.check(conversation(5), 515)
    watch.check(conversation(6, "brief " * 20), 131)
    watch.check(saying("-" * 20_000), 333)
    with pytest.raises(ContextExceeded):
        watch.check(saying("ab " * 7000), 333)


async def test_a_count_at_a_context_size_voids_the_reply_and_names_the_setting():
    with (
        MockServer(lambda body: Raw(completion("hi", prompt_tokens=2048))) as server,
        pytest.raises(ContextExceeded, match="OLLAMA_CONTEXT_LENGTH"),
    ):
        await asked(server.url, conversation(30))
