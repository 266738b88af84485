"""Verifies a verdict: its fields, its consistency and its quotes."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from conversations.base.record import Json
from judge.verdict import CheckAnswer, Verdict
from rubrics.definitions.rubric import Rubric

MIN_QUOTE = 8
"""In letters and digits. A wide character, such as a Chinese one, counts as two."""

# What copying may change: spacing, the prose marker, kinds of quotation mark and JSON escapes.
_PIECE = re.compile(
    r"""(?P<noise>\\+[nrt]|[\s>\\"'“”‘’](?<!\\)|\\+(?!\\*u[0-9a-fA-F]{4}))"""
    r"|\\+u(?P<code>[0-9a-fA-F]{4})|.",
    re.DOTALL,
)
_SCORE = re.compile(r"\s*([0-5])(?:\.0)?\s*(?:/\s*5\s*)?")
_POSITION = re.compile(r"\s*\[?([0-9]{1,6})\]?\s*")


def read_verdict(rubric: Rubric, answer: Json, bodies: Sequence[str]) -> Verdict:
    """Raises ValueError with words that tell the judge what to put right."""
    if not isinstance(answer, dict):
        raise ValueError("there is no verdict for this rubric")
    score = _score(answer.get("score"))
    given = answer.get("checks")
    passed = {name: _passed(name, given) for name in rubric.checks}
    failed = [name for name, good in passed.items() if not good]
    if failed and score == 5:
        raise ValueError(f'the score is 5, but {failed[0]} is "no"')
    if not failed and score < 5:
        raise ValueError(f'the score is {score}, but every check is "yes", which means 5')
    checks = tuple(
        _met(name) if good else _proof(name, answer, bodies) for name, good in passed.items()
    )
    reason = answer.get("reason")
    if not isinstance(reason, str):
        raise ValueError("the reason is missing")
    return Verdict(rubric=rubric.id, score=score, reason=reason.strip(), checks=checks)


def find_quote(quote: str, text: str) -> str | None:
    """The passage of `text` that `quote` copies, in the text's own spelling."""
    quote = quote.strip()
    if quote and quote in text:
        return quote
    wanted, _ = _essence(quote)
    essence, spans = _essence(text)
    start = essence.find(wanted) if wanted else -1
    if start < 0:
        return None
    return text[spans[start][0] : spans[start + len(wanted) - 1][1]]


def is_telling(quote: str, text: str) -> bool:
    """A short quote counts only as a whole line, name or value: "the" proves nothing."""
    letters = [character for character in quote if character.isalnum()]
    wide = sum(unicodedata.east_asian_width(character) == "W" for character in letters)
    if len(letters) + wide >= MIN_QUOTE:
        return True
    core = quote.strip("\"'> ")
    if not core:
        return False
    if any(line.strip("\"'> ") == core for line in text.splitlines()):
        return True
    if not letters:
        return False
    name_or_value = f'"{core}"' in text or f" {core}(" in text or '":' in core
    figure = len(core) > 1 and any(letter.isdigit() for letter in letters)
    return name_or_value or (figure and _stands_alone(core, text))


def _stands_alone(core: str, text: str) -> bool:
    return re.search(rf"(?<![#0-9A-Za-z]){re.escape(core)}(?![0-9A-Za-z])", text) is not None


def _essence(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The characters that a copy must keep, and where each stands."""
    pieces = [piece for piece in _PIECE.finditer(text) if not piece["noise"]]
    kept = (chr(int(piece["code"], 16)) if piece["code"] else piece[0] for piece in pieces)
    return "".join(kept), [piece.span() for piece in pieces]


def _score(value: Json) -> int:
    if match := _SCORE.fullmatch(str(value)):
        return int(match[1])
    raise ValueError("the score must be a whole number from 0 to 5")


def _passed(name: str, checks: Json) -> bool:
    answer = checks.get(name) if isinstance(checks, dict) else None
    word = str(answer).strip().lower()
    if word not in ("yes", "no", "true", "false"):
        raise ValueError(f'the check {name} must be "yes" or "no"')
    return word in ("yes", "true")


@cache
def _met(name: str) -> CheckAnswer:
    return CheckAnswer(check=name, passed=True)


def _proof(name: str, answer: Json, bodies: Sequence[str]) -> CheckAnswer:
    problem = f'{name} is "no" without evidence: give a message number and a quote'
    entries = answer.get("evidence")
    for entry in entries if isinstance(entries, list) else [entries]:
        if not isinstance(entry, dict) or entry.get("check") != name:
            continue
        number, quote = _POSITION.fullmatch(str(entry.get("message"))), entry.get("quote")
        if not number or (position := int(number[1])) >= len(bodies):
            problem = f"the message for {name} must be a number from 0 to {len(bodies) - 1}"
        elif not isinstance(quote, str) or not (found := find_quote(quote, bodies[position])):
            problem = f"the quote for {name} is not in message {position}: copy it exactly"
        elif not is_telling(found, bodies[position]):
            problem = f"the quote for {name} is too short to show anything"
        else:
            plain = found.replace("\n> ", "\n").removeprefix("> ")
            return CheckAnswer(check=name, passed=False, message=position, quote=plain)
    raise ValueError(problem)
