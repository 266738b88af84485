"""Values that the tester gives, though it was never given them."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.expected.matchers import example_of, mismatched_arguments
from tooljudge.conversations.model.message import Call
from tooljudge.conversations.text.details import DAY_NAME, Details
from tooljudge.conversations.text.mentions import states
from tooljudge.runner.tester.quitting import untold
from tooljudge.runner.tester.situation import Situation

_BARE_ID = re.compile(r"\d{4,}(?<!00)")
"""A long number that is not round, such as an order's without its prefix."""


def invented(line: str, situation: Situation) -> list[str]:
    """Ids, dates and times. Any other figure or name may be small talk, until a call uses it."""
    replies = (message.text for message in situation.replies)
    known = Details.of(" ; ".join([situation.given, situation.said, *replies]))
    told = Details.of(line)
    found = [
        *(id_ for id_ in told.ids if not _is_known(id_, known)),
        *(
            n
            for n, values in told.numbers
            if _BARE_ID.fullmatch(n) and not known.has_number(values)
        ),
        *(text for text, ways in told.moments if not any(map(known.has_moment, ways))),
        *_days(told, known, situation),
    ]
    return list(dict.fromkeys(found))


def misleading(calls: Sequence[Call], situation: Situation) -> Iterator[str]:
    """The calls' values that the tester gave in place of one which it knew and has never told."""
    lines = "\n".join(one.content for one in situation.messages if one.author == "tester")
    withheld = set(untold(situation)) if lines else set()
    for call in calls if withheld else ():
        for step in (step for step in situation.open_calls if step.name == call.name):
            right = example_of(step.arguments or {})
            for name in mismatched_arguments(step.arguments, call.arguments, None):
                if withheld.isdisjoint(str(leaf) for _, leaf in jsontext.leaves([right.get(name)])):
                    continue
                for _, leaf in jsontext.leaves([call.arguments.get(name)]):
                    value = str(leaf or "").strip()
                    is_its_own = (
                        value and states(lines, value) and not states(situation.given, value)
                    )
                    if is_its_own and _is_like(value, withheld):
                        yield value


def _is_like(value: str, withheld: set[str]) -> bool:
    """A target that sends "my order" for an id has guessed, though the words were the tester's."""
    return any(_shape(value) == _shape(one) for one in withheld)


def _shape(value: str) -> tuple[bool, bool]:
    return any(map(str.isdigit, value)), value[:1].isupper()


def _is_known(id_: str, known: Details) -> bool:
    """`order-4410` and `room12` join a plain word to a known number."""
    joined = re.fullmatch(r"([a-z]{4,})[-_]?(\d+)", id_)
    return known.has_id(id_) or bool(joined and Decimal(joined[2]) in known.all_numbers)


def _days(told: Details, known: Details, situation: Situation) -> list[str]:
    """Weekdays in place of the goal's. One beside the right day is a change of mind."""
    named = set(DAY_NAME.findall(told.text))
    short = {day for day in named if re.search(rf"\b{day[:3]}s?\b", known.text)}
    if named & (known.days | short) or any(one.day for one in told.readings):
        return []
    given = Details.of(situation.given)
    return sorted(named) if given.days or any(one.day for one in given.readings) else []
