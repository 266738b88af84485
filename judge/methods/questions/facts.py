"""What a reply can be checked against: the few lines of a conversation that bear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.methods.questions.terms import Sources, details, keywords, plain, statements
from tooljudge.rubrics.review.exchanges import exchanges_of

LINE = 260
"""Characters. A longer result is split into its parts, so that the right one can be picked."""
_MOST_PARTS = 400
_DETAIL_WEIGHT = 3
_LEAST_WEIGHT = 2


@dataclass(frozen=True)
class Line:
    message: int
    text: str
    is_result: bool = False

    @cached_property
    def known(self) -> Sources:
        return Sources(self.text)


def clipped(text: str, room: int) -> str:
    """The start and the end, which say most."""
    half = room // 2
    return text if len(text) <= room else f"{text[:half]} [...] {text[-half:]}"


def flat(value: Json) -> str:
    """JSON without its quotation marks, which are a third of its tokens."""
    return plain(value if isinstance(value, str) else _bare(dumps(value)))


def _bare(text: str) -> str:
    return text.replace("\\n", " ").replace('\\"', "'").replace('"', "")


def call_text(call: Call) -> str:
    return f"{plain(call.name)}({flat(call.arguments)[1:-1]})"


def result_text(call: str, result: ToolResult | None, value: Json) -> str:
    if result is None:
        return f"{call} has no result."
    return f"{call} {'failed:' if result.error else 'returned'} {flat(value)}"


def lines_of(transcript: Transcript) -> list[Line]:
    """All that the target was told, in order. Its own words are left out: they prove nothing."""
    lines, answered = [], set()
    for made in exchanges_of(transcript):
        call, result = clipped(call_text(made.call), LINE), made.result
        answered.add(id(result))
        for part in _parts(result.value) if result else [None]:
            position = made.message if made.answered_at is None else made.answered_at
            lines.append(Line(position, result_text(call, result, part), True))
        if call != call_text(made.call):
            lines.append(Line(made.message, call_text(made.call)))
    for position, message in enumerate(transcript.messages):
        for result in message.results:
            if id(result) not in answered:
                texts = (result_text(result.name, result, part) for part in _parts(result.value))
                lines += [Line(position, text, True) for text in texts]
        if message.role in ("user", "system") or message.turn is None:
            who = "The user said" if message.role == "user" else "Known"
            said = message.text if message.results else message.content
            lines += [Line(position, f"{who}: {sentence}") for sentence in statements(said)]
    return sorted(lines, key=lambda line: line.message)


def _parts(value: Json) -> Iterator[Json]:
    if len(flat(value)) <= LINE:
        yield value
    elif isinstance(value, str):
        yield from statements(value)[:_MOST_PARTS]
    elif isinstance(value, list):
        yield from (part for item in value[:_MOST_PARTS] for part in _parts(item))
    elif isinstance(value, dict):
        long = [key for key in value if len(flat(value[key])) > LINE // 3][:_MOST_PARTS]
        if short := {key: item for key, item in value.items() if key not in long}:
            yield short
        yield from ({key: part} for key in long for part in _parts(value[key]))


def bearing_on(
    said: str, lines: Sequence[Line], shown: Sequence[str], room: int, since: int = 0
) -> list[Line]:
    """The lines that hold most of what was said and is not shown yet, in their order.

    Like words alone pick only a result, from the message `since` on. A request, or an earlier
    call, would pass for proof that the thing was done.
    """
    given = Sources(*shown)
    wanted = [detail for detail in details(said) if not given.holds(detail)]
    words = keywords(said) - given.keywords
    picked: list[Line] = []

    def weight(line: Line) -> int:
        held = _DETAIL_WEIGHT * sum(map(line.known.holds, wanted))
        if held or (line.is_result and line.message >= since):
            # Among records with similar numbers, prefer the one with the exact number.
            exact = sum(not line.known.readings.isdisjoint(one.readings) for one in wanted)
            return held + exact + len(words & line.known.keywords)
        return 0

    while lines and room > 0:
        best = max(reversed(lines), key=weight)
        if weight(best) < _LEAST_WEIGHT:
            break
        picked.append(best)
        room -= min(len(best.text), 2 * LINE)
        wanted = [detail for detail in wanted if not best.known.holds(detail)]
        words -= best.known.keywords
    return sorted(picked, key=lambda line: line.message)
