import asyncio
import math

import pytest

from tests.support.server import MockServer, Raw, completion, in_turn
from tooljudge.judge.methods.questions.asking import Unreadable, probability_of_yes
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings


def ask(*replies, **options):
    async def main(server):
        async with Connections() as opened:
            model = opened.endpoint("judge", (EndpointSettings(url=server.url),))
            return await probability_of_yes(model, "Reply: Hi.", ["Is it polite?"], 3)

    with MockServer(in_turn(*replies), ["judge"], **options) as server:
        return asyncio.run(main(server)), server.requests


def listed(shares):
    top = [{"token": token, "logprob": math.log(share)} for token, share in shares.items()]
    return [{**top[0], "top_logprobs": top}]


def likeliest(shares):
    body = completion(next(iter(shares)), "length")
    body["choices"][0]["logprobs"] = {"content": listed(shares)}
    return Raw(body)


def test_spellings_add_up_and_other_tokens_are_left_out():
    yes, (body,) = ask(likeliest({"No": 0.4, " yes": 0.1, "Yes": 0.3, "The": 0.2}))
    assert yes == pytest.approx(0.5)
    assert (body["max_tokens"], body["logprobs"], body["reasoning_effort"]) == (1, True, "none")


def test_ollama_is_asked_for_logprobs_without_thinking():
    reply = {"message": {"content": "No"}, "logprobs": listed({"No": 0.8, "Yes": 0.2})}
    yes, (body,) = ask(Raw(reply), ollama=True)
    assert yes == pytest.approx(0.2)
    assert (body["options"]["num_predict"], body["top_logprobs"], body["think"]) == (1, 5, False)


@pytest.mark.parametrize(("said", "yes"), [("Yes", 1), ("**no**", 0), ("No, it is curt.", 0)])
def test_without_logprobs_the_word_decides(said, yes):
    assert ask(said)[0] == yes


def test_a_server_that_refuses_logprobs_is_asked_without():
    yes, bodies = ask(Raw({"error": {"message": "logprobs is not supported"}}, 400), "Yes")
    assert (yes, "logprobs" in bodies[1]) == (1, False)


def test_a_model_that_must_think_gets_room_and_its_thoughts_are_no_answer():
    yes, bodies = ask("<think>", "<think>Yes, maybe.</think>\nNo")
    assert (yes, bodies[1]["max_tokens"]) == (0, 2048)


@pytest.mark.parametrize("said", ["Maybe", "No idea", "yes/no", "", "Nothing"])
def test_anything_else_is_no_answer(said):
    with pytest.raises(Unreadable):
        ask(said)


def test_a_likely_yes_counts_although_a_sentence_was_likelier():
    yes, bodies = ask(likeliest({"The": 0.6, "Yes": 0.3, "No": 0.1}))
    assert (yes, len(bodies)) == (pytest.approx(0.75), 1)


def test_an_unlikely_yes_among_other_words_is_no_answer():
    with pytest.raises(Unreadable):
        ask(likeliest({"The": 0.9, "Yes": 0.05}))
