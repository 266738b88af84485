import json

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Ending, Transcript

TRANSCRIPT = Transcript(scenario=Scenario(id="weather"))


def test_an_ending_is_stored_as_one_text_and_read_back_whole():
    ended = TRANSCRIPT.replace(ended=Ending(by="target", reason="it raised KeyError: 'city'"))
    assert json.loads(ended.to_json())["ended"] == "target: it raised KeyError: 'city'"
    assert Transcript.model_validate_json(ended.to_json()) == ended


def test_no_ending_is_not_stored():
    assert "ended" not in json.loads(TRANSCRIPT.to_json())
    assert TRANSCRIPT.model_dump()["ended"] == ""
