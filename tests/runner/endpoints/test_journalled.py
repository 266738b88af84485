import asyncio

from tests.support.endpoints import reaching, saying
from tests.support.server import MockServer, Raw, in_turn
from tooljudge.runner.endpoints.base import Refused, Reply
from tooljudge.runner.endpoints.journalled import Journalled


class Notebook(dict):
    recall = dict.get
    keep = dict.__setitem__


async def test_a_kept_reply_is_recalled_for_the_same_scope_and_request_only():
    journal = Notebook()
    asks = [("a", saying()), ("a", saying(affinity="x")), ("b", saying()), ("a", saying("else"))]
    with MockServer(in_turn("1", "2", "3")) as server:
        async with reaching(server.url) as model:
            replies = [await Journalled(model, journal, scope).complete(r) for scope, r in asks]
    assert [reply.message["content"] for reply in replies] == ["1", "1", "2", "3"]
    assert replies[0] == replies[1]


async def test_identical_requests_in_flight_share_a_reply_but_not_a_failure():
    with MockServer(in_turn(Raw("no", 400), "fine")) as server:
        async with reaching(server.url) as model:
            journalled = Journalled(model, Notebook(), "a")
            results = await asyncio.gather(
                *(journalled.complete(saying()) for _ in range(4)), return_exceptions=True
            )
    assert [type(result) for result in results] == [Refused, Reply, Reply, Reply]
    assert len(server.requests) == 2
