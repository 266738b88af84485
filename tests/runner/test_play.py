import json

import pytest

from tests.support.endpoints import dead_url, reaching
from tests.support.server import MockServer, Raw, calling, completion, in_turn
from tests.support.weather import CHAIN, PAIR, scenario, step
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Tool
from tooljudge.rubrics.rules import assess
from tooljudge.runner.follow_ups import GO_AHEAD, MOST_FOLLOW_UPS
from tooljudge.runner.play import SPARE_REPLIES, PlayOptions, play
from tooljudge.runner.protocols.chat_format import sendable_names
from tooljudge.runner.protocols.instructions import instructions
from tooljudge.runner.tester import Tester

OSLO, LIMA = ("weather", {"city": "Oslo"}), ("weather", {"city": "Lima"})
ONE = {"calls": [step("weather", "Oslo")]}


class Memory(dict):
    recall = dict.get
    keep = dict.__setitem__


async def played(script, *replies, ollama=False, **options):
    """The transcript, and the messages of each request."""
    with MockServer(in_turn(*replies), ["m"], ollama=ollama) as server:
        async with reaching(server.url) as target:
            transcript = await play(script, target, PlayOptions(**options))
    return transcript, [body["messages"] for body in server.requests]


async def played_with_tester(script, replies, lines, plays=1):
    answers = [line if isinstance(line, str) else json.dumps(line) for line in lines]
    with MockServer(in_turn(*answers)) as server:
        async with reaching(server.url) as model:
            tester = Tester(model, Memory())
            transcripts = [(await played(script, *replies, tester=tester))[0] for _ in range(plays)]
    return transcripts[-1], server.requests


def fenced(call_id, name, arguments):
    call = {"id": call_id, "function": name, "parameters": arguments}
    return f"```function_call\n{json.dumps(call)}\n```"


def user_lines(transcript):
    return [message.content for message in transcript.messages if message.role == "user"]


async def test_native_results_come_back_out_of_order_under_their_ids():
    _, requests = await played(scenario(PAIR), calling(OSLO, LIMA), "4 and 21.")
    assert requests[1][2:] == [
        {"role": "tool", "tool_call_id": "call00001", "content": '{"degrees": 21}'},
        {"role": "tool", "tool_call_id": "call00000", "content": '{"degrees": 4}'},
    ]
    assert requests[1][1]["content"] == ""


async def test_prompted_results_come_in_one_user_message():
    reply = f"```thinking\nBoth.\n```\n{fenced('a', *OSLO)}\n{fenced('b', *LIMA)}"
    script = scenario(PAIR, system="Be brief.")
    transcript, requests = await played(script, reply, "4 and 21.", protocol="prompted")
    assert [message["role"] for message in requests[1]] == ["system", "user", "assistant", "user"]
    assert requests[1][0]["content"].endswith("Be brief.")
    assert requests[1][3]["content"].count("```function_output") == 2
    assert transcript.messages[2].content == reply
    assert assess(transcript).findings == ()


async def test_a_prompted_model_may_reuse_its_id():
    replies = fenced("1", "find_trip", {"city": "Oslo"}), fenced("1", "cancel", {"trip_id": "t-7"})
    transcript, requests = await played(scenario(CHAIN), *replies, "Done.", protocol="prompted")
    assert '"id": "1"' in requests[2][-1]["content"]
    assert assess(transcript).findings == ()


async def test_missing_and_repeated_ids_are_replaced():
    first, second = calling(OSLO, LIMA), calling(("find_trip", {"city": "Oslo"}))
    first["tool_calls"][1]["id"] = ""
    transcript, _ = await played(scenario(PAIR), first, second, "4 and 21.")
    ids = [call.id for message in transcript.messages for call in message.calls]
    assert len(set(ids)) == 3 and all(len(one) == 9 and one.isalnum() for one in ids)


async def test_tools_reject_unknown_names_bad_arguments_and_wrong_ids():
    calls = calling(("sun", {}), ("weather", {"city": 4}), ("cancel", {"trip_id": "t-8"}))
    transcript, _ = await played(scenario(ONE), calls, "Sorry.")
    errors = [result.value["name"] for message in transcript.messages for result in message.results]
    assert errors == ["UnknownTool", "InvalidArguments", "NotFound"]


async def test_broken_arguments_are_kept_and_never_sent_back():
    broken = calling(("weather", '{"city": "Os'))
    transcript, requests = await played(scenario(ONE), broken, calling(OSLO), "4.")
    assert transcript.messages[1].received["tool_calls"] == broken["tool_calls"]
    assert "tool_calls" not in requests[1][1] and "UnreadableCall" in requests[1][2]["content"]
    assert (assess(transcript).passed, assess(transcript).well_formed) == (False, False)


async def test_a_late_result_follows_the_next_reply():
    script = scenario({"calls": [step("weather", "Pune")], "mentions": ["33"]})
    pune = calling(("weather", {"city": "Pune"}))
    transcript, requests = await played(script, pune, "One moment.", "33 degrees.")
    assert "pending" in requests[1][-1]["content"]
    assert requests[2][-1]["role"] == "user" and "33" in requests[2][-1]["content"]
    assert assess(transcript).passed


async def test_a_made_up_result_is_not_sent_back():
    invented = (
        fenced("a", *OSLO) + '\n```function_output\n{"id": "a", "result": 99}\n```\nIt is 99.'
    )
    transcript, requests = await played(scenario(ONE), invented, "4.", protocol="prompted")
    assert "99" not in json.dumps(requests[1])
    assert "fabricated_result" in [finding.check for finding in assess(transcript).findings]


def written(name, city="Oslo"):
    return f'<tool_call>{{"name": "{name}", "arguments": {{"city": "{city}"}}}}</tool_call>'


@pytest.mark.parametrize("returned", [{"content": ""}, calling(OSLO)], ids=["swallowed", "renamed"])
async def test_what_the_model_wrote_is_scored_where_the_server_changed_it(returned):
    reply = {**returned, "raw": written("weather_now")}
    transcript, _ = await played(scenario(ONE), reply, "Sorry.", ollama=True)
    message = transcript.messages[1]
    assert (message.content, message.well_formed) == (written("weather_now"), True)
    assert message.rewritten.startswith("The server returned")
    assert [f.check for f in assess(transcript).findings] == ["unknown_tool", "missing_call"]


async def test_an_empty_reply_shows_what_the_server_swallowed():
    reply = {"content": "", "raw": "<|tool_call|>[]"}
    transcript, _ = await played(scenario(ONE), reply, ollama=True)
    assert transcript.messages[1].content == "<|tool_call|>[]"
    assert [f.check for f in assess(transcript).findings] == ["empty_reply", "missing_call"]


async def test_a_character_lost_in_the_raw_text_is_no_rewrite():
    reply = {
        **calling(("weather", {"city": "Kraków"})),
        "raw": written("weather", "Krak\ufffd\ufffdw"),
    }
    message = (await played(scenario(ONE), reply, "Sorry.", ollama=True))[0].messages[1]
    assert (message.calls[0].arguments, message.rewritten) == ({"city": "Kraków"}, "")


@pytest.mark.parametrize("place", ["Kraków", "Krak\ufffd\ufffdw"])
async def test_a_call_drafted_in_a_thought_without_its_tags_is_no_call(place):
    thought = f"Kraków, perhaps:\n{written('weather', 'Lima')}\nNo."
    raw = f"\n{thought.replace('Kraków', place)}\n\n"
    asking = {"content": "Which city?", "thinking": thought, "raw": raw + "Which city?"}
    message = (await played(scenario(ONE), asking, "Sorry.", ollama=True))[0].messages[1]
    assert (message.calls, message.text, message.problems) == ((), "Which city?", ())
    acting = {**calling(OSLO), "thinking": thought, "raw": raw + written("weather_now")}
    message = (await played(scenario(ONE), acting, "Sorry.", ollama=True))[0].messages[1]
    assert ([call.name for call in message.calls], message.text) == (["weather_now"], "")


async def test_a_call_that_the_server_rejects_is_neither_an_outage_nor_a_pass():
    refusal = Raw({"error": "error parsing tool call: raw='{\"city\": Os', err=bad"}, 500)
    transcript, requests = await played(scenario({"kind": "refusal"}), refusal)
    assert (transcript.fault, len(requests), assess(transcript).passed) == (None, 1, False)
    assert transcript.messages[1].content == '{"city": Os'


async def test_an_outage_is_the_servers_fault():
    async with reaching(dead_url()) as target:
        assert (await play(scenario(ONE), target, PlayOptions())).fault.owner == "server"


async def test_a_target_that_never_stops_calling_is_capped():
    cities = [calling(("weather", {"city": f"Town {n}"})) for n in range(30)]
    transcript, requests = await played(scenario(ONE), *cities)
    assert (transcript.capped_turns, transcript.fault) == ((0,), None)
    assert len(requests) == SPARE_REPLIES + 1


async def test_like_calls_that_each_do_a_step_are_no_loop():
    thrice = scenario({"calls": [step("news", "Oslo")] * 3})
    transcript, _ = await played(thrice, *[calling(("news", {"city": "Oslo"}))] * 3, "Done.")
    assert (transcript.capped_turns, assess(transcript).passed) == ((), True)


@pytest.mark.parametrize("later", [5, 6])
async def test_a_look_up_that_a_later_turn_expects_again_gets_that_turns_result(later):
    turns = [{"calls": [step("weather", "Oslo", result=degrees)]} for degrees in (5, later)]
    transcript, _ = await played(scenario(*turns), calling(OSLO), "So.", calling(OSLO), "So.")
    given = [result.value for message in transcript.messages for result in message.results]
    assert given == [5, later]


async def test_calls_that_run_on_until_the_tokens_end_are_not_answered():
    runaway = Raw(completion(calling(*[OSLO] * 50), "length"))
    transcript, requests = await played(scenario(ONE), runaway)
    assert (len(requests), transcript.fault, assess(transcript).passed) == (1, None, False)


async def test_a_whole_call_is_answered_though_the_talk_after_it_is_cut_off():
    chatty = Raw(completion(fenced("a", *OSLO) + "\nThis will", "length"))
    transcript, _ = await played(scenario(ONE), chatty, "4.", protocol="prompted")
    assert assess(transcript).passed


@pytest.mark.parametrize(("finish", "owner"), [("length", None), ("stop", "server")])
async def test_a_full_context_is_the_targets_only_if_it_ran_on(finish, owner):
    full = Raw({"error": {"type": "exceed_context_size_error", "message": "too long"}}, 400)
    talk = scenario({"kind": "talk"}, {"kind": "talk"})
    transcript, _ = await played(talk, Raw(completion("La la la", finish)), full)
    assert (transcript.fault and transcript.fault.owner) == owner
    assert transcript.capped_turns == (() if owner else (0,))


async def test_names_that_servers_refuse_travel_under_an_alias():
    dotted = scenario({"calls": [{"name": "maps.route"}]}, tools=[{"name": "maps.route"}])
    transcript, _ = await played(dotted, calling(("maps_route", {})), "Done.")
    assert assess(transcript).findings == ()
    assert sendable_names(["a.b", "a_b", "x" * 70]) == {"a.b": "a_b_2", "x" * 70: "x" * 64}


async def test_without_a_tester_questions_get_fixed_lines():
    script = scenario({"user": "Weather?", "reply": "In Oslo.", "expect": ONE})
    transcript, _ = await played(script, "Where?")
    assert user_lines(transcript) == ["Weather?", "In Oslo.", GO_AHEAD]


async def test_a_goal_alone_cannot_be_played_without_a_tester():
    transcript, requests = await played(scenario({"goal": "Ask."}), "Hi.")
    assert (transcript.fault.owner, requests) == ("scenario", [])


GOAL = {"goal": "Learn the weather.", "facts": {"city": "Oslo"}}


async def test_the_tester_writes_and_answers_without_seeing_what_is_expected():
    script = scenario({**GOAL, "expect": {**ONE, "answer": "SECRET"}})
    replies = calling(("find_trip", {"city": "Oslo"})), "Where?", calling(OSLO), "4."
    lines = {"message": "<think>Hm.</think>Is it cold?"}, {"message": "Oslo.", "over": True}
    transcript, asked = await played_with_tester(script, replies, lines, plays=2)
    assert user_lines(transcript) == ["Is it cold?", "Oslo."]
    assert assess(transcript).passed
    assert len(asked) == 2, "the same situation gets the same reply, unasked"
    assert not any(word in json.dumps(asked) for word in ("SECRET", "t-7", "find_trip"))


async def test_a_tester_that_never_stops_is_capped():
    lines = [{"message": "More.", "over": False}]
    transcript, _ = await played_with_tester(scenario(GOAL), ["Here."], lines)
    assert len(user_lines(transcript)) == 1 + MOST_FOLLOW_UPS
    assert str(transcript.ended) == "tester: it reached its cap"


async def test_serving_a_talkative_tester_is_no_loop():
    replies = [calling(OSLO), "4."] * (1 + MOST_FOLLOW_UPS)
    lines = [{"message": "And now?", "over": False}]
    transcript, _ = await played_with_tester(scenario(GOAL), replies, lines)
    assert (transcript.capped_turns, len(list(transcript.replies()))) == ((), len(replies))


@pytest.mark.parametrize("line", [{"message": " "}, "Hello"])
async def test_a_tester_that_stays_out_of_role_voids_the_conversation(line):
    transcript, asked = await played_with_tester(scenario(GOAL), ["Here."], [line])
    assert transcript.fault.owner == "tester" and 1 < len(asked) <= 3


async def test_the_tester_plays_a_tool_without_results():
    script = scenario({"calls": [step("news", "Oslo")]})
    lines = [{"error": False, "result": {"headline": "Snow"}}]
    replies = calling(("news", {"city": "Oslo"})), "Snow."
    transcript, _ = await played_with_tester(script, replies, lines)
    assert transcript.messages[2].results[0].value == {"headline": "Snow"}


def test_a_users_prompt_is_sandboxed_and_tool_text_is_not_a_template():
    tool = Tool(name="t", description="{{ 7 * 7 }} <b>")
    assert "{{ 7 * 7 }} <b>" in instructions([tool], "{{ tools | tojson }}")
    for template in ("{{ tols }}", "{{ tools.__class__.__mro__ }}", "{% for %}"):
        with pytest.raises(InputError, match="cannot be rendered"):
            instructions([tool], template)


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "steps"),
        ("{{ 'a' * 10 ** 10 }}", "too large"),
        ("{{ 'a'.center(10 ** 10) }}", "too large"),
        ("{{ lipsum(10 ** 9) }}", "undefined"),
        ("{{ tools.clear() }}", "unsafe"),
    ],
)
def test_a_users_prompt_cannot_run_away(template, problem):
    with pytest.raises(InputError, match=problem):
        instructions([], template)


def test_the_limits_leave_room_for_a_prompt_with_many_tools():
    tools = [Tool(name=f"t{number}", description="word " * 200) for number in range(500)]
    template = "{% for t in tools %}{{ loop.index }}. {{ t.name ~ ':' ~ t|tojson }}\n{% endfor %}"
    assert instructions(tools, template).splitlines()[-1].startswith('500. t499:{"name"')
