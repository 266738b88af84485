"""A streamed response gives what the finished one gives, or an error that says why not."""

import json

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.logs.reader import read_log

ASK = {"role": "user", "content": "Are B-1 and B-2 free?"}
ONE, TWO = {"bike_id": "B-1"}, {"bike_id": "B-2"}
HEAD, TAIL = '{"bike_id": ', ('"B-1"}', '"B-2"}')


def chunk(finish=None, index=0, **delta):
    return {"model": "m", "choices": [{"index": index, "delta": delta, "finish_reason": finish}]}


def piece(index, arguments, id=None, name=None):
    function = {"name": name, "arguments": arguments}
    return chunk(tool_calls=[{"index": index, "id": id, "function": function}])


def ollama(done=False, **message):
    return {"model": "m", "message": {"role": "assistant", "content": ""} | message, "done": done}


def events(chunks, end="\n"):
    lines = [": waiting", *(f"data: {json.dumps(one, ensure_ascii=False)}" for one in chunks)]
    return (2 * end).join([*lines, "data: [DONE]", ""])


def json_lines(chunks):
    return "".join(json.dumps(one) + "\n" for one in chunks)


def reply_to(response):
    log = read_log({"request": {"messages": [ASK], "stream": True}, "response": response})
    (_, reply) = log.messages
    return reply


WORDS = [
    {"choices": []},
    chunk(role="assistant", reasoning_content="Look"),
    chunk(reasoning_content=" twice."),
    chunk(content="One\u2028"),
    chunk(index=1, content="Another answer."),
    chunk(content="moment."),
]
END = [chunk("tool_calls"), {"choices": [], "usage": {"total_tokens": 9}}]
CALLS = {
    "interleaved": [
        piece(0, "", "a", "get_bike"),
        piece(1, HEAD, "b", "get_bike"),
        piece(0, HEAD + TAIL[0]),
        piece(1, TAIL[1]),
    ],
    "one index": [piece(0, HEAD + tail, tail, "get_bike") for tail in TAIL],
    "no index or id": [
        one for tail in TAIL for one in (piece(None, "", name="get_bike"), piece(None, HEAD + tail))
    ],
    "names repeated": [
        piece(at, text, f"c{at}", "get_bike") for at in (0, 1) for text in (HEAD, TAIL[at], "")
    ],
}
STREAMS = {name: [*WORDS, *calls, *END] for name, calls in CALLS.items()}
STREAMS["ollama"] = [
    ollama(thinking="Look"),
    ollama(thinking=" twice."),
    ollama(content="One\u2028"),
    ollama(content="moment."),
    *(ollama(tool_calls=[{"function": {"name": "get_bike", "arguments": a}}]) for a in (ONE, TWO)),
    ollama(done=True),
]
FORMS = [
    list,
    events,
    json_lines,
    lambda chunks: events(chunks, "\r\n"),
    lambda chunks: {"status": 200, "body": events(chunks)},
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("stream", STREAMS)
def test_a_stream_is_one_reply(stream, form):
    reply = reply_to(form(STREAMS[stream]))
    assert (reply.text, reply.reasoning) == ("One\u2028moment.", "Look twice.")
    assert [(call.name, call.arguments) for call in reply.calls] == [
        ("get_bike", ONE),
        ("get_bike", TWO),
    ]


def test_a_stream_keeps_its_model_and_its_token_limit():
    stream = [ollama(content="It is"), ollama(done=True) | {"done_reason": "length"}]
    log = read_log({"request": {"messages": [ASK]}, "response": json_lines(stream)})
    assert (log.model, log.messages[1].truncated) == ("m", True)


def test_a_last_chunk_with_the_whole_message_counts_once():
    last = chunk("stop")
    last["choices"][0]["message"] = {"role": "assistant", "content": "Yes."}
    assert reply_to([chunk(content="Yes."), last]).text == "Yes."


@pytest.mark.parametrize(
    "response",
    [
        events(WORDS),
        chunk(content="One"),
        json_lines(STREAMS["ollama"][:-1]),
        json_lines(STREAMS["ollama"]).replace("moment.", 'mo"ment.'),
        events([*WORDS, {"error": {"message": "overloaded"}}, chunk("error")]),
    ],
)
def test_a_stream_with_a_part_missing_is_refused(response):
    with pytest.raises(InputError, match="not whole"):
        reply_to(response)


@pytest.mark.parametrize("form", [list, events])
@pytest.mark.parametrize(
    "stream",
    [
        [{"type": "message_start", "message": {"role": "assistant", "content": []}}, {"type": "x"}],
        [{"type": "response.created"}, {"type": "response.output_text.delta", "delta": "Yes"}],
        [{"candidates": [{"content": {"parts": [{"text": text}]}}]} for text in ("Ye", "s.")],
        [{"messageStart": {"role": "assistant"}}, {"contentBlockDelta": {"delta": {"text": "Y"}}}],
    ],
)
def test_a_stream_of_another_api_is_named_as_one(stream, form):
    with pytest.raises(InputError, match="the response is a stream"):
        reply_to(form(stream))


@pytest.mark.parametrize("text", ['{"delta": 1}\n{"done": false}', "id: B-1\nfree: yes", ":) Yes."])
def test_a_reply_that_only_looks_like_a_stream_stays_text(text):
    assert reply_to(text).content == text
