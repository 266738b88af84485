"""What went wrong in a conversation that failed, and where."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.label import Label, word_of_reward
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.verdict import Score, Verdict, failed_rubrics
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks.registry import CHECKS

Finder = Literal["rules", "judge", "person", "log"]
LABELLED_BAD, LOW_REWARD = "labelled_bad", "low_reward"
NO_NOTE = "A person labelled it bad."


@dataclass(frozen=True, slots=True)
class Mistake:
    name: str
    """A check of the rules or the judge, or a rule of the target's policy in its own words."""
    found_by: Finder
    reason: str
    message: int | None = None
    call: int | None = None
    tool: str = ""
    quote: str = ""
    is_rule: bool = False

    @property
    def kind(self) -> str:
        """A short name that can be typed."""
        return f"rule-{digest_of(self.name)[:4]}" if self.is_rule else self.name

    @property
    def cause(self) -> str:
        """Equal for mistakes of one kind with one tool."""
        return f"{self.kind}:{self.tool}" if self.tool else self.kind

    def is_called(self, text: str) -> bool:
        """By its cause, its kind, its tool, or some words of its rule."""
        text = text.strip().casefold()
        names = (self.cause, self.kind, self.tool)
        is_quoted = self.is_rule and text in self.name.casefold()
        return bool(text) and (is_quoted or text in map(str.casefold, names))


def mistakes_in(
    transcript: Transcript,
    findings: Sequence[Finding],
    scores: Mapping[str, Score],
    verdicts: Mapping[str, Mapping[str, Verdict]],
    notes: Mapping[str, str],
    label: Label | None,
) -> list[Mistake]:
    """The best founded comes first. `notes` are those of the overrides, by rubric.

    A judge often charges one mistake to several checks, so one is named for a message, and only
    where neither the rules nor the policy give a more exact name.
    """
    proven = [_found(transcript, one) for one in findings if one.proven and _fails(one)]
    read = sorted(
        (rubric for rubric in failed_rubrics(scores) if not scores[rubric].distrusted),
        key=lambda rubric: scores[rubric].final or 0,
    )
    faulted = [
        verdict
        for rubric in read
        for said in verdicts.values()
        if scores[rubric].override is None and (verdict := said.get(rubric))
        if verdict.score is not None and verdict.score <= (scores[rubric].judge or 0)
    ]
    rules = [one for verdict in faulted for one in _broken_rules(transcript, verdict)]
    found = [*proven, *rules]
    for one in (charged(transcript, verdict) for verdict in faulted if not verdict.broken_rules):
        is_new = one.message is not None and all(one.message != old.message for old in found)
        # What follows a proven mistake is often its consequence.
        if not found or (is_new and all((one.message or 0) < (old.message or 0) for old in proven)):
            found.append(one)
    found += [
        Mistake(rubric, "person", notes.get(rubric) or f"A person gave {rubric} {given}.")
        for rubric in read
        if (given := scores[rubric].override) is not None
    ]
    if label and label.word == "bad":
        is_said = label.note or label.message is not None
        is_known = not label.note and any(one.message == label.message for one in found)
        if not found or (is_said and not is_known):
            call, tool = _call_in(transcript, label.message, label.note)
            reason = label.note or NO_NOTE
            found.insert(0, Mistake(LABELLED_BAD, "person", reason, label.message, call, tool))
    if not found and transcript.scenario.has_expectations:
        found = [_found(transcript, one) for one in findings if _fails(one)]
    if not found and word_of_reward(transcript.reward) == "bad":
        found = [Mistake(LOW_REWARD, "log", f"Its reward is {transcript.reward:g}.")]
    return found or [Mistake("failed", "rules", "It did not give the expected answer.")]


def _fails(finding: Finding) -> bool:
    check = CHECKS.get(finding.check)
    return not check or (check.effects.fails and (finding.proven or check.effects.fails_unproven))


def _found(transcript: Transcript, finding: Finding) -> Mistake:
    calls = transcript.messages[finding.message].calls if transcript.messages else ()
    at = finding.call
    tool = calls[at].name if at is not None and at < len(calls) else ""
    return Mistake(finding.check, "rules", finding.detail, finding.message, at, tool, finding.quote)


def charged(transcript: Transcript, verdict: Verdict) -> Mistake:
    """The first check or question that a verdict failed. One that names a message comes first."""
    cited = [(f"{verdict.rubric}.{c.check}", c.message, c.quote) for c in verdict.checks if c.quote]
    noes = sorted((one for one in verdict.answers if not one.passed), key=lambda o: o.is_blemish)
    cited += [(one.name, one.message, one.passage) for one in noes]
    placed = (one for one in cited if one[1] is not None)
    name, message, quote = next(placed, cited[0] if cited else (verdict.rubric, None, ""))
    message = _reply_at(transcript, message)
    call, tool = _call_in(transcript, message, quote)
    reason = verdict.reason or f"The judge gave {verdict.rubric} {verdict.score}."
    return Mistake(name, "judge", reason, message, call, tool, quote)


def _broken_rules(transcript: Transcript, verdict: Verdict) -> Iterator[Mistake]:
    """The questions method asks about a rule for the whole conversation, and so gives no place."""
    for rule in verdict.broken_rules:
        cited = next((one for one in verdict.rule_quotes if one.check == rule), None)
        message = _reply_at(transcript, cited.message) if cited else None
        quote = cited.quote if cited else ""
        # The verdict's one reason may be about another of its rules.
        is_its_own = len(verdict.broken_rules) == 1 and verdict.reason and not verdict.answers
        shown = f"“{' '.join(quote.split())}”" if quote else "It"
        reason = verdict.reason if is_its_own else f"{shown} broke the rule “{rule}”"
        call, tool = _call_in(transcript, message, quote)
        yield Mistake(rule, "judge", reason, message, call, tool, quote, is_rule=True)


def _reply_at(transcript: Transcript, message: int | None) -> int | None:
    """A judge may quote a call's result, or the request that the next reply mishandled."""
    if message is None or not 0 <= message < len(transcript.messages):
        return None
    replies = [position for position, _ in transcript.replies()]
    if transcript.messages[message].results:
        return max((at for at in replies if at < message), default=None)
    if transcript.messages[message].role == "system":
        return None
    return min((at for at in replies if at >= message), default=None)


def _call_in(transcript: Transcript, message: int | None, quote: str) -> tuple[int | None, str]:
    """The call of that message which the quote is about, if one stands out, and its tool."""
    if message is None or not (calls := (reply := transcript.messages[message]).calls):
        return None, ""
    if quote.strip() and " ".join(quote.split()) in " ".join(reply.text.split()):
        return None, ""
    named = [
        sum(str(part) in quote for part in (call.name, *call.arguments.values())) for call in calls
    ]
    best = [at for at, count in enumerate(named) if count == max(named)]
    tools = {calls[at].name for at in best}
    return best[0] if len(best) == 1 else None, tools.pop() if len(tools) == 1 else ""
