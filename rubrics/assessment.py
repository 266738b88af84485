"""What the rules make of a transcript."""

from collections.abc import Iterable

from tooljudge.conversations.base.record import JsonObject, Record

RULES_VERSION = 3
"""Goes up with any change that scores a stored transcript differently."""
RUBRIC_IDS = (
    "adherence",
    "selection",
    "extraction",
    "graceful_failure",
    "parallel",
    "composite",
    "planning",
    "output",
)
ERROR_KINDS = (
    "wrong tool",
    "wrong argument",
    "needless refusal",
    "needless call",
    "broken format",
    "unfinished",
    "wrong answer",
)
FAILURE_RUBRIC = "graceful_failure"
WORDING_RUBRICS = (FAILURE_RUBRIC, "output")
"""The rules cannot fully score these rubrics, because they depend on the reply's wording."""
MEASURES = (
    "tool_selection",
    "parameter_selection",
    "call_number",
    "call_order",
    "task_success",
    "progress",
    "optimal_path",
)


class Finding(Record):
    check: str
    message: int
    """A position in the transcript's messages. For an omission, the reply that fell short."""
    detail: str
    call: int | None = None
    """Which of that message's calls."""
    quote: str = ""
    """A name or value to highlight in the message."""
    proven: bool = True
    """False for a suspicion, which lowers the rules' score but never caps the judge's."""


class Assessment(Record):
    rubrics: tuple[str, ...] = ()
    """Those that apply. The others are N/A."""
    findings: tuple[Finding, ...] = ()
    passed: bool | None = None
    """The rules' verdict. None without expectations, or if a fault came before any failure."""
    passed_coerced: bool | None = None
    """With each argument read as the type that its schema wants."""
    provably_failed: bool = False
    """A finding that fails it is proven, and no mere suspicion."""
    to_read: tuple[str, ...] = ()
    """The rubrics on which it needs a judge's or a person's word before it can succeed: that of
    each suspicion which failed it, and FAILURE_RUBRIC where the point of a turn is what is said."""
    well_formed: bool = True
    scores: dict[str, int] = {}
    """Holds only the rubrics that the rules can score."""
    unread: tuple[str, ...] = WORDING_RUBRICS
    """The rubrics whose score is only an upper bound until somebody reads the wording."""
    caps: dict[str, int] = {}
    """The highest final score that the proven findings leave."""
    measures: dict[str, float] = {}
    """Those of MEASURES that apply, as fractions."""
    turns: tuple[bool | None, ...] = ()
    """Whether each turn was right. None where it expects nothing, or a fault left it open."""
    error_kinds: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    """Checks that could not run, for lack of tool definitions."""
    benchmark: JsonObject = {}
    """The benchmark scorer's values for this case, from which its metrics are summed."""


class Metric(Record):
    benchmark: str
    mode: str
    slice: str
    name: str
    value: float
    n: int
    """How many cases or dialogues it covers."""
    low: float | None = None
    high: float | None = None


def in_rubric_order(rubrics: Iterable[str]) -> list[str]:
    """The built-in rubrics in their usual order, then a user's own."""
    given = set(rubrics)
    return [one for one in RUBRIC_IDS if one in given] + sorted(given.difference(RUBRIC_IDS))
