import pytest

from tests.support.server import Raw, completion, in_turn
from tests.support.targets import ANSWER, RIGHT

SOUND = "{{ tools }} <tool_call>{{ message.tool_calls }}"
WRITTEN = '<tool_call>{"name": "get_weather", "arguments": {"city": "Oslo"}}</tool_call>'


def run(cli, template, counts, first=RIGHT):
    props = {"default_generation_settings": {"n_ctx": 8192}, "chat_template": template}
    replies = (
        Raw(completion(m, prompt_tokens=n)) for m, n in zip((first, ANSWER), counts, strict=True)
    )
    server = cli.serve(in_turn(*replies), ["m"], routes={"/props": props})
    done = cli.run("m", "--tag", "north")
    assert len(server.requests) == 2
    return done


@pytest.mark.parametrize(
    "first", [RIGHT, WRITTEN.replace('"city"', "city"), WRITTEN.replace("}}", "},}")]
)
def test_a_sound_setup_gets_no_warning_even_for_a_broken_call(cli, first):
    assert "wrongly set up" not in run(cli, SOUND, (90, 130), first).err


@pytest.mark.parametrize(
    ("setup", "sign"),
    [
        (("{{ tools }}", (90, 130)), "never shows its earlier calls"),
        ((SOUND, (5, 45)), "too few tokens to hold its tools"),
        ((SOUND, (90, 91)), "grow too little"),
        ((SOUND, (90, 130), WRITTEN), "does not read calls in the form"),
    ],
)
def test_a_run_warns_once_without_a_request_of_its_own(cli, setup, sign):
    assert run(cli, *setup).err.count(sign) == 1
    assert sign in cli.ok("report").out
