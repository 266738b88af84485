"""A person's word on a whole conversation, and the outcome that a log may carry."""

from typing import Literal

from tooljudge.conversations.base.record import Json, Record

Word = Literal["good", "bad"]
_SPELLINGS: dict[Word, str] = {
    "good": "good pass passed success succeeded correct ok yes true 1 1.0 1,0",
    "bad": "bad fail failed failure incorrect wrong no false 0 0.0 0,0",
}
_WORDS = {one: word for word, spellings in _SPELLINGS.items() for one in spellings.split()}
# tau-bench allows the same for rounding.
_FULL_REWARD = 1 - 1e-6


class Label(Record):
    word: Word
    message: int | None = None
    """The reply in which a bad conversation went wrong."""
    note: str = ""


def word_in(value: Json) -> Word | None:
    """None for a value that is no verdict, such as a topic."""
    return _WORDS.get(str(value).strip().lower())


def word_of_reward(reward: float | None) -> Word | None:
    return None if reward is None else "good" if reward >= _FULL_REWARD else "bad"
