"""One line for a conversation, with its reason."""

from collections.abc import Callable, Iterable, Iterator

from tooljudge.analysis.failures import mistakes_of
from tooljudge.judge.causes import Mistake
from tooljudge.plaintext import one_line, shortened, table
from tooljudge.report.sections import numbers
from tooljudge.store.records import Conversation, Result

_LONGEST_REASON = 160
_LONGEST_NAME = 48


def outcome_word(result: Result) -> str:
    if result.succeeded is None:
        return "open" if result.is_open else numbers.UNSCORED
    return "succeeded" if result.succeeded else "failed"


def reason_text(mistake: Mistake) -> str:
    place = "" if mistake.message is None else f", message {mistake.message}"
    reason = shortened(one_line(mistake.reason), _LONGEST_REASON)
    return f"{mistake.cause}{place}: {reason}"


def listed_lines(
    results: Iterable[Result], read: Callable[[Result], Conversation], cause: str | None = None
) -> Iterator[str]:
    """With a `cause`, the reason given is that of the mistake which has it."""
    rows = []
    for result in results:
        if result.succeeded is False:
            mistakes = mistakes_of(read(result))
            first = next((one for one in mistakes if cause and one.is_called(cause)), mistakes[0])
            why = reason_text(first)
        elif result.fault:
            why = shortened(f"{result.fault.owner}: {result.fault.detail}", _LONGEST_REASON)
        else:
            why = "labelled good" if result.label else ""
        name = shortened(numbers.conversation_name(result), _LONGEST_NAME)
        rows.append([str(result.id), outcome_word(result), name, result.model, why])
    if len({row[3] for row in rows}) == 1:
        rows = [[*row[:3], row[4]] for row in rows]
    yield table(rows)
