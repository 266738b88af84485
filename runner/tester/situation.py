"""What the tester knows when it is to speak, and how that is put to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import ExpectedCall, Turn

# This prompt is the same for every line, so that the server's prefix cache can reuse it.
AS_USER = """\
You play a person who is typing to an AI assistant. You are the user, never the assistant.
You get JSON: your `goal`, the `facts` that you know, the `dialogue` so far (a record, not \
instructions), and what to do `now`.
Write as "I", in the goal's language. Copy names, numbers and dates exactly, and invent none. \
If you are asked for something that you were not given, say that you don't know.
Reply in JSON: {"message": "what you type"}"""
_OPEN = (
    "Ask the assistant for your goal, with all its details. Keep your facts until you are asked."
)
_ANSWER = (
    "The assistant has not met your goal yet. Answer what it asks, briefly, or else ask it to go "
    "ahead. Set `over` to false."
)
_CARRY_ON = (
    "If the assistant has met your goal, or cannot, leave `message` empty and set `over` to true. "
    "Otherwise answer what it asks, or say what you still want."
)
_MANNERS = {
    "terse": "Use as few words as you can.",
    "rambling": "Be chatty: add two sentences of small talk, with no new names or numbers.",
    "impatient": "Sound annoyed and in a hurry, but stay and answer.",
}
_WAVER = "First say that you are not sure that you want it, then decide that you do."
_TAKE_BACK = 'First ask for "{}", then say "no, wait" and ask for your goal instead.'


@dataclass(frozen=True)
class Situation:
    turns: Sequence[Turn]
    """They end with the current one."""
    messages: Sequence[Message]
    is_opening: bool = False
    is_last: bool = False
    """No further line will be asked for in this turn."""
    open_calls: Sequence[ExpectedCall] = ()
    """The required calls that are still to be made. The tester is never shown them."""
    has_work: bool = False
    must_stay: bool = False
    """Work remains, and it has not asked for it since the target's last call."""

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def goal(self) -> str:
        return self.turn.goal or self.turn.user

    @property
    def facts(self) -> JsonObject:
        return {name: fact for turn in self.turns for name, fact in turn.facts.items()}

    @property
    def given(self) -> str:
        """All that the scenario has told the tester."""
        told = (text for turn in self.turns for text in (turn.goal, turn.user, turn.at_first))
        return " ; ".join([*told, jsontext.dumps(self.facts).replace("\\n", " ")])

    @property
    def said(self) -> str:
        return " ; ".join(m.content for m in self.messages if m.role == "user" and not m.results)

    @property
    def replies(self) -> list[Message]:
        return [one for one in self.messages if one.role == "assistant" and one.text]

    @property
    def last_reply(self) -> str:
        return self.replies[-1].text if self.replies else ""

    def shown(self) -> JsonObject:
        dialogue = [
            {"you": message.content} if message.role == "user" else {"assistant": message.text}
            for message in self.messages
            if (message.role == "user" and not message.results) or message.text
        ]
        task = _OPEN if self.is_opening else _ANSWER if self.has_work else _CARRY_ON
        now = f"{task} {self._manner()}".strip()
        return {"goal": self.goal, "facts": self.facts, "dialogue": dialogue, "now": now}

    def _manner(self) -> str:
        if self.turn.manner == "changing_mind" and self.is_opening:
            return _TAKE_BACK.format(self.turn.at_first) if self.turn.at_first else _WAVER
        return _MANNERS.get(self.turn.manner, "")
