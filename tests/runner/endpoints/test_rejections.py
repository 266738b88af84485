import json

import pytest

from tests.support.endpoints import WEATHER, asked, saying
from tests.support.server import MockServer, Raw, completion
from tooljudge.runner.endpoints.base import EndpointError

WRITTEN = '<function=get_weather>{"city": "Oslo"}</function>'
GROQ = {
    "error": {
        "message": "Failed to call a function. Please adjust your prompt.",
        "code": "tool_use_failed",
        "failed_generation": WRITTEN,
    }
}
PARSERS = [
    "XML syntax error on line 5: element <parameter> closed by </function>",
    "XML syntax error on line 110: unexpected EOF",
    "failed to parse XML: XML syntax error on line 1: element <template> closed by </arg_value>",
    "expected element type <function> but have <parameter>",
    "tool 'load_config' not found",
    'tool "x" not found',
    "tool get_wether not found",
    "unknown function: get_wether",
    "failed to parse JSON: invalid character 'x' looking for beginning of value",
    "invalid character ']' after object key:value pair",
    "unexpected end of JSON input",
    "error parsing tool call: raw='{\"file\": the schema's]', err=invalid character",
    "could not decode the function arguments",
    "invalid tool call: missing name",
    "The model produced output that does not match the expected peg-native format",
    "Output does not match the expected Hermes 2 Pro format",
    'unexpected tokens remaining in message header: Some("to=functions.web")',
    "Unexpected token 12606 while expecting start token 200006",
    "openai_harmony.HarmonyError: Unknown role: final",
    "mismatched arg_key and arg_value counts: 2 keys, 1 values",
    'incomplete GLM tool call: required argument "file" is missing for tool "x"',
    "empty function name",
    "empty Glimmer function name",
    'undeclared Glimmer function "get_wether"',
    'Glimmer recipient "a" does not match ATEM invoke "b"',
    "parse Glimmer call to load_config: missing ATEM invoke wrapper",
    'parse Glimmer call to read_body: unterminated ATEM parameter "x"',
    "empty Laguna tool call name",
    "failed to parse Laguna JSON tool call arguments: unexpected end of JSON input",
    "json: cannot unmarshal array into Go value of type api.ToolCallFunction",
    "Malformed JSON error",
]
OUTAGES = [
    "llama runner process has terminated: exit status 2",
    "an error was encountered while running the model: unexpected EOF",
    "context deadline exceeded",
    "failed to parse JSON response from upstream",
    "error unmarshalling llm prediction response: unexpected end of JSON input",
    "failed to parse grammar",
    "Unable to generate parser for this template",
    'template: :3: function "json" not defined',
    "openai_harmony.HarmonyError: error downloading or loading vocab file",
    "CUDA error: out of memory",
]


@pytest.mark.parametrize("ollama", [True, False])
async def test_a_call_parsers_error_is_the_models_and_is_not_asked_for_again(ollama):
    with MockServer(models=["m"], ollama=ollama) as server:
        for number, words in enumerate(PARSERS, 1):
            server.handler = lambda body, words=words: Raw({"error": words}, 500)
            reply = await asked(server.url, saying(tools=[WEATHER]))
            assert (reply.rejected, len(server.requests)) == (words, number)


@pytest.mark.parametrize("words", OUTAGES)
async def test_a_servers_own_failure_is_never_the_models(words):
    with (
        MockServer(lambda body: Raw({"error": words}, 500)) as server,
        pytest.raises(EndpointError),
    ):
        await asked(server.url, saying(tools=[WEATHER]), attempts=1)


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        (Raw(GROQ, 400), "m"),
        (Raw({"error": {"message": "Provider", "metadata": {"raw": json.dumps(GROQ)}}}, 400), "m"),
        (Raw(GROQ, 400), "litellm:groq/llama-3.3-70b-versatile"),
        (Raw(GROQ, 400), "litellm:openai/m"),
    ],
)
async def test_the_text_that_groq_rejected_is_kept_through_any_gateway(answer, name):
    with MockServer(lambda body: answer) as server:
        reply = await asked(server.url, saying(tools=[WEATHER]), name=name)
    assert (reply.raw_text, len(server.requests)) == (WRITTEN, 1)


async def test_geminis_malformed_call_is_a_rejected_one():
    ending = "function_call_filter: MALFORMED_FUNCTION_CALL"
    with MockServer(lambda body: Raw(completion({}, ending))) as server:
        assert (await asked(server.url)).rejected == ending


def test_a_rejected_call_fails_and_its_text_is_scored(cli):
    def groq(body):
        return Raw(GROQ, 400) if len(body["messages"]) == 1 else "There is drizzle."

    cli.serve(groq)
    assert cli.run("m", "--tag", "north").status == 0
    [line] = cli.export()
    assert line["passed"] is False
    assert {one["check"] for one in line["findings"]} == {"rejected_call", "malformed_call"}
