"""How often a model lost marks on each rubric, in what way, and in which typical conversation."""

from collections import Counter, defaultdict
from statistics import median_high

from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.analysis.summary.examples import place_of
from tooljudge.analysis.summary.schema import Mistakes, Typical
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.model.message import Message
from tooljudge.judge.causes import charged
from tooljudge.judge.verdict import FAILING_SCORE, Score
from tooljudge.plaintext import one_line, shortened
from tooljudge.rubrics.assessment import in_rubric_order
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.store import Store
from tooljudge.store.records import Conversation, Result

BY_JUDGE, BY_PERSON, BY_RULES = "judge", "person", "rules"
"""The causes that are not the name of a check."""
_OF_THE_ROUTE = ("graceful_failure", "parallel", "composite", "planning")
"""These rubrics ask whether steps were taken, so any mistake that loses a step is theirs."""
_CANDIDATES = 8
_LONGEST_TEXT = 400


class MistakeCounter:
    """Reads plain conversations as they stream past, and keeps a few ids of each kind."""

    def __init__(self) -> None:
        self._scored: Counter[str] = Counter()
        self._knock_on: Counter[str] = Counter()
        self._scores: dict[str, dict[str, Counter[float]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        self._candidates: dict[tuple[str, str, float], list[int]] = defaultdict(list)

    def add(self, result: Result) -> None:
        if result.variant or not result.played:
            return
        for rubric, score in result.scores.items():
            if score.final is None:
                continue
            self._scored[rubric] += 1
            if score.final == TOP_SCORE:
                continue
            if not (cause := _cause(result, rubric, score)):
                self._knock_on[rubric] += 1
                continue
            self._scores[rubric][cause][score.final] += 1
            if len(kept := self._candidates[rubric, cause, score.final]) < _CANDIDATES:
                kept.append(result.id)

    def mistakes(self, store: Store, judges: list[str]) -> dict[str, Mistakes]:
        """The typical conversation has the commonest cause, and that cause's median score."""
        found, quoted = {}, Counter[int]()
        for rubric in in_rubric_order(self._scored):
            causes = self._scores[rubric]
            scores = sum(causes.values(), Counter[float]())
            found[rubric] = Mistakes(
                conversations=self._scored[rubric],
                wrong=scores.total(),
                serious=sum(n for score, n in scores.items() if score <= FAILING_SCORE),
                knock_on=self._knock_on[rubric],
            )
            if not causes:
                continue
            cause = max(causes, key=lambda name: causes[name].total())
            candidates = self._candidates[rubric, cause, median_high(causes[cause].elements())]
            # One mistake lowers several rubrics, and another example tells the reader more.
            chosen = min(candidates, key=quoted.__getitem__)
            quoted[chosen] += 1
            found[rubric] = found[rubric].replace(
                cause=cause,
                with_cause=causes[cause].total(),
                typical=_typical(store.conversation(chosen), rubric, cause, judges),
            )
        return found


def _cause(result: Result, rubric: str, score: Score) -> str:
    """Empty where the score fell only through a mistake that belongs to another rubric."""
    if score.override is not None:
        return BY_PERSON
    checks = [CHECKS[name] for name in result.checks if name in CHECKS]
    if bearing := [one for one in checks if rubric in one.effects.ceilings]:
        return min(bearing, key=lambda one: one.effects.ceilings[rubric]).name
    by_rules = score.rules is not None and score.rules < TOP_SCORE
    if by_rules and checks and rubric in _OF_THE_ROUTE:
        return next((one for one in checks if one.effects.fails), checks[0]).name
    if score.judge is not None and score.judge < TOP_SCORE:
        return BY_JUDGE
    return BY_RULES if by_rules and not checks else ""


def _typical(conversation: Conversation, rubric: str, cause: str, judges: list[str]) -> Typical:
    messages = conversation.transcript.messages
    at: int | None = None
    call: int | None = None
    quote = reason = ""
    verdicts = (conversation.verdicts.get(judge, {}).get(rubric) for judge in judges)
    scored = [one for one in verdicts if one and one.score is not None and not one.rules_alone]
    if finding := next((one for one in conversation.findings if one.check == cause), None):
        at, call, reason = finding.message, finding.call, finding.detail
    elif cause == BY_PERSON:
        reason = conversation.overrides[rubric].note
    elif cause == BY_JUDGE and scored:
        verdict = min(scored, key=lambda one: one.score or 0)
        mistake = charged(conversation.transcript, verdict)
        at, call, quote, reason = mistake.message, mistake.call, mistake.quote, verdict.reason
        if noes := [one for one in verdict.answers if one.name == mistake.name and not one.passed]:
            reason = f"No, to “{noes[0].question}”"
    replies = [position for position, _ in conversation.transcript.replies()]
    at = at if at in replies else max(replies, default=0)
    said, called = _own_words(messages[at], call, quote) if replies else ("", "")
    turn = [one for one in messages[:at] if one.turn == messages[at].turn]
    asked = next((one for one in turn if one.role == "user" and not one.results), None)
    return Typical(
        place=place_of(conversation.result),
        message=at,
        asked=_short(asked.content if asked else ""),
        said=_short(said),
        called=_short(called),
        reason=_short(reason),
    )


def _own_words(reply: Message, call: int | None, quote: str) -> tuple[str, str]:
    """What the reply said, or else what it called."""
    if quote.strip() and one_line(quote) in one_line(reply.text):
        return quote, ""
    if reply.problems and reply.content.strip():
        return reply.content, ""
    calls = reply.calls if call is None else reply.calls[call : call + 1]
    called = " and ".join(f"{one.name}({dumps(one.arguments)})" for one in calls)
    return "" if called else reply.text, called


def _short(text: str) -> str:
    return shortened(one_line(text), _LONGEST_TEXT)
