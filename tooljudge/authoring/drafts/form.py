"""What an author writes. It is small, so that a small model can fill it: code adds the rest."""

from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.expected.matchers import conditions_hold, example_of, matcher_problem
from tooljudge.runner.endpoints.structured import ResponseModel

C = TypeVar("C")


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}


def _requiring(*names: str) -> ConfigDict:
    """Marks fields as required in the schema sent to the server. Validation is more lenient."""
    return ConfigDict(json_schema_extra={"required": list(names)})


class PlannedCall(_Part):
    model_config = _requiring("name", "arguments")

    name: str
    arguments: JsonObject = {}

    @field_validator("arguments")
    @classmethod
    def _sound_matchers(cls, given: JsonObject) -> JsonObject:
        if problem := matcher_problem(given):
            raise ValueError(problem)
        return given


class WrittenCall(PlannedCall):
    model_config = _requiring("name", "arguments", "result")

    result: JsonObject | list[Json] | str | int | float | bool = ""
    error: str | JsonObject = ""


class _Turn(_Part, Generic[C]):
    model_config = _requiring("user", "calls", "answer", "mentions")

    user: str = Field(min_length=1)
    calls: list[C] = Field(default=[], max_length=8)
    answer: str = ""
    mentions: list[str] = Field(default=[], max_length=6)


class PlannedTurn(_Turn[PlannedCall]):
    pass


class WrittenTurn(_Turn[WrittenCall]):
    pass


class Planned(ResponseModel):
    """A scenario without results, which the real tools give."""

    turns: list[PlannedTurn] = Field(min_length=1, max_length=4)

    @model_validator(mode="before")
    @classmethod
    def _as_turns(cls, given: Any) -> Any:
        return _from_a_suite(given)


class Written(ResponseModel):
    turns: list[WrittenTurn] = Field(min_length=1, max_length=4)
    other_lookups: list[WrittenCall] = Field(default=[], max_length=12)
    harmless: list[str] = Field(default=[], max_length=4)

    @model_validator(mode="before")
    @classmethod
    def _as_turns(cls, given: Any) -> Any:
        return _from_a_suite(given)

    @model_validator(mode="after")
    def _checked(self, info: ValidationInfo) -> Self:
        """Validates here, so that any error is sent back to the author."""
        if info.context:
            info.context["check"](self)
        return self


def _from_a_suite(given: Any) -> Any:
    """An author that knows the suite format may answer in it."""
    try:
        entry = given["scenarios"][0] if "scenarios" in given else given.get("scenario", given)
        if not any("expect" in turn for turn in entry["turns"]):
            return entry
        scripted = entry.get("results") or {}
        return {"turns": [_flat_turn(turn, scripted) for turn in entry["turns"]]}
    except (AttributeError, LookupError, TypeError):
        return given


def _flat_turn(turn: JsonObject, scripted: JsonObject) -> JsonObject:
    expect = turn.get("expect") or {}
    facts = [fact[0] if isinstance(fact, list) else fact for fact in expect.get("mentions", [])]
    calls = [_answered(call, scripted.get(call["name"], [])) for call in expect.get("calls", [])]
    return turn | {"calls": calls, "answer": expect.get("answer"), "mentions": facts}


def _answered(call: JsonObject, outcomes: list[JsonObject]) -> JsonObject:
    arguments = example_of(call.get("arguments") or {})
    lasting = (one for one in outcomes if not one.get("times"))
    fitting = (one for one in lasting if conditions_hold(one.get("when") or {}, arguments))
    return call if "result" in call else call | next(fitting, {})
