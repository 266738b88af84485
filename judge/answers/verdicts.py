"""The judge's reply, as one pydantic model for each set of rubrics.

Validation takes the transcript's message bodies and its policy's rules as its context, under
`bodies` and `rules`. The words of each error tell the judge what to put right.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
    create_model,
    model_validator,
)
from typing_extensions import TypedDict

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.judge.answers.evidence import find_quote, is_telling
from tooljudge.judge.prompt.request import correction
from tooljudge.judge.verdict import CheckAnswer, Verdict
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.structured import ResponseModel

# These limits stop a small judge from rambling, but a longer text is still accepted.
# Ollama crashes on lengths in the thousands.
Reason = Annotated[str, Field(json_schema_extra={"maxLength": 300})]
Quote = Annotated[str, Field(json_schema_extra={"maxLength": 160})]
_FURTHER_RULES = 3
"""Entries of evidence beyond one for each check, since several rules may be broken."""


def _yes_or_no(value: Json) -> str:
    word = str(value).strip().lower()
    return {"true": "yes", "false": "no"}.get(word, word)


def _number_in(pattern: str, value: Json) -> str | None:
    match = re.fullmatch(pattern, str(value).strip())
    return match[1] if match else None


YesOrNo = Annotated[Literal["yes", "no"], BeforeValidator(_yes_or_no)]
Position = Annotated[int, BeforeValidator(partial(_number_in, r"\[?([0-9]{1,6})\]?"))]
Points = Annotated[
    int, Field(ge=0, le=5), BeforeValidator(partial(_number_in, r"([0-9])(?:\.0)?\s*(?:/\s*5)?"))
]


class Evidence(BaseModel):
    check: str
    message: Position
    quote: Quote
    rule: int = 0


class RubricAnswer(BaseModel):
    checks: dict[str, YesOrNo]
    evidence: Any = []
    """A list of Evidence. Only what a failed check rests on is validated."""
    reason: Reason
    score: Points

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        failed = [name for name, said in self.checks.items() if said == "no"]
        if failed and self.score == 5:
            raise ValueError(f'the score is 5, but {failed[0]} is "no"')
        if not failed and self.score < 5:
            raise ValueError(f'the score is {self.score}, but every check is "yes", which means 5')
        return self

    def proof(
        self, name: str, bodies: Sequence[str], entries: Sequence[JsonObject] | None = None
    ) -> CheckAnswer:
        """Raises ValueError for a failed check that has no true quote."""
        if self.checks[name] == "yes":
            return CheckAnswer(check=name, passed=True)
        problem = f'{name} is "no" without evidence: give a message number and a quote'
        for entry in self._entries(name) if entries is None else entries:
            try:
                quote = entry["quote"] if isinstance(entry.get("quote"), str) else ""
                at = Evidence.model_validate({**entry, "quote": quote, "rule": 0}).message
                body = bodies[at]
            except (ValidationError, IndexError):
                problem = f"the message for {name} must be a number from 0 to {len(bodies) - 1}"
                continue
            if not (found := find_quote(quote, body)):
                problem = f"the quote for {name} is not in message {at}: copy it exactly"
            elif not is_telling(found, body):
                problem = f"the quote for {name} is too short to show anything"
            else:
                plain = found.replace("\n> ", "\n").removeprefix("> ")
                return CheckAnswer(check=name, passed=False, message=at, quote=plain)
        raise ValueError(problem)

    def broken_rules(self, rules: Sequence[str]) -> tuple[str, ...]:
        """A number that no rule has names none, and the verdict stands without it."""
        numbers = {number for number, _, _ in self._citations()}
        return tuple(rule for number, rule in enumerate(rules, 1) if number in numbers)

    def rule_quotes(self, rules: Sequence[str], bodies: Sequence[str]) -> Iterator[CheckAnswer]:
        for number, name, entry in self._citations():
            if 0 < number <= len(rules):
                with suppress(ValueError):
                    yield self.proof(name, bodies, [entry]).replace(check=rules[number - 1])

    def _citations(self) -> Iterator[tuple[int, str, JsonObject]]:
        """The number of the rule that each piece of evidence names, with its check."""
        for name in (name for name, said in self.checks.items() if said == "no"):
            for entry in self._entries(name):
                number = _number_in(r"(?i)(?:rule|r)? ?([0-9]{1,6})", entry.get("rule"))
                yield int(number or 0), name, entry

    def _entries(self, name: str) -> list[JsonObject]:
        entries: list[Json] = self.evidence if isinstance(self.evidence, list) else [self.evidence]
        return [one for one in entries if isinstance(one, dict) and one.get("check") == name]


class NoVerdict(ValueError):
    """No rubric has a valid verdict."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(correction(problems))
        self.problems = problems


class Verdicts(ResponseModel):
    # Each field is validated into a Verdict, so that one bad rubric loses no other.

    @property
    def verdicts(self) -> list[Verdict]:
        return [getattr(self, name) for name in type(self).model_fields]

    @model_validator(mode="after")
    def _has_a_score(self) -> Self:
        if all(verdict.score is None for verdict in self.verdicts):
            raise NoVerdict({verdict.rubric: verdict.problem for verdict in self.verdicts})
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: Any) -> JsonObject:
        def strict(node: JsonObject) -> JsonObject:
            """Closed, and without the references and titles that would lengthen a prompt."""
            node = {**handler.resolve_ref_schema(node), **node}
            kept = {key: node[key] for key in node.keys() - {"$ref", "title", "default"}}
            if "items" in kept:
                kept["items"] = strict(kept["items"])
            if "properties" in kept:
                fields = {name: strict(each) for name, each in kept["properties"].items()}
                kept.update(properties=fields, required=list(fields), additionalProperties=False)
            return kept

        return {"title": cls.__name__, **strict(handler(core_schema))}


def reply_model(rubrics: Sequence[Rubric]) -> type[Verdicts]:
    return _reply_model(tuple((rubric.id, tuple(rubric.checks)) for rubric in rubrics))


@lru_cache(maxsize=512)
def _reply_model(shape: tuple[tuple[str, tuple[str, ...]], ...]) -> type[Verdicts]:
    # A rubric may have the name of one of pydantic's attributes, so its id is an alias.
    fields: dict[str, Any] = {
        f"rubric_{rubric}": (
            Annotated[Any, _as_verdict(rubric, checks)],
            Field(None, alias=rubric, validate_default=True),
        )
        for rubric, checks in shape
    }
    return create_model("Verdicts", __base__=Verdicts, **fields)


def _as_verdict(rubric: str, checks: tuple[str, ...]) -> PlainValidator:
    form = _answer_model(checks)
    return PlainValidator(partial(_verdict, rubric, checks), json_schema_input_type=form)


@lru_cache(maxsize=512)
def _answer_model(checks: tuple[str, ...]) -> type[RubricAnswer]:
    entry = Evidence.model_json_schema()
    entry["properties"]["check"]["enum"] = list(checks)
    most = len(checks) + _FURTHER_RULES
    listed = WithJsonSchema({"type": "array", "items": entry, "maxItems": most})
    return create_model(
        "RubricAnswer",
        __base__=RubricAnswer,
        checks=TypedDict("Checks", dict.fromkeys(checks, YesOrNo)),  # type: ignore[operator]
        evidence=(Annotated[Any, listed], []),
    )


def _verdict(rubric: str, checks: tuple[str, ...], value: Json, info: ValidationInfo) -> Verdict:
    assert info.context
    try:
        answer = _answer_model(checks).model_validate(value)
        proofs = tuple(answer.proof(name, info.context["bodies"]) for name in checks)
    except ValidationError as error:
        return Verdict(rubric=rubric, problem=_advice(error, checks))
    except ValueError as error:
        return Verdict(rubric=rubric, problem=str(error))
    rules = info.context.get("rules", ())
    return Verdict(
        rubric=rubric,
        score=answer.score,
        reason=answer.reason.strip(),
        checks=proofs,
        broken_rules=answer.broken_rules(rules),
        rule_quotes=tuple(answer.rule_quotes(rules, info.context["bodies"])),
    )


def _advice(error: ValidationError, checks: tuple[str, ...]) -> str:
    """About the score if that is wrong, else about the first fault."""
    first = min(error.errors(), key=lambda item: item["loc"] != ("score",))
    match first["loc"]:
        case ("score",):
            return "the score must be a whole number from 0 to 5"
        case ("checks", *name):
            return f'the check {(name or checks)[0]} must be "yes" or "no"'
        case ("reason",):
            return "the reason is missing"
    return str(first.get("ctx", {}).get("error", "there is no verdict for this rubric"))
