"""A logged conversation, with what is known of whether it went right."""

from collections.abc import Sequence
from dataclasses import dataclass

from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.causes import Mistake, mistakes_in
from tooljudge.judge.success import succeeded
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.rules import assess
from tooljudge.store.records import Conversation


@dataclass(frozen=True)
class Source:
    log: Transcript
    findings: tuple[Finding, ...]
    mistakes: tuple[Mistake, ...]
    """Empty unless it failed."""
    is_approved: bool
    """By a reward, a judge, a person or a suite's expectations."""
    is_labelled: bool = False
    number: int | None = None
    """Its id in the store."""

    @property
    def fault(self) -> str:
        """Why it is no example of what is right. Empty if nothing shows that."""
        if self.is_approved and self.is_labelled:
            return ""
        if self.findings:
            return f"{self.findings[0].check}: {self.findings[0].detail}"
        if self.log.fault:
            return f"it was cut off: {self.log.fault.detail}"
        if self.mistakes and self.mistakes[0].found_by == "log":
            return f"its reward is {self.log.reward:g}"
        if self.mistakes:
            return f"{self.mistakes[0].kind}: {self.mistakes[0].reason.rstrip('.')}"
        return "it failed in the exported run" if self.log.failed_earlier else ""

    @property
    def origin(self) -> str:
        return f"conversation {self.number}" if self.number else self.log.source


def stored_source(one: Conversation, mistakes: Sequence[Mistake]) -> Source:
    result = one.result
    is_approved = bool(result.succeeded) and not result.is_distrusted
    is_labelled = one.label is not None
    return Source(
        one.transcript, one.findings, tuple(mistakes), is_approved, is_labelled, result.id
    )


def unstored_source(log: Transcript) -> Source:
    """Of a log that no judge has read."""
    found, label = assess(log), log.label
    outcome = succeeded(
        found.passed,
        {},
        provably_failed=found.provably_failed,
        to_read=found.to_read,
        unscored=bool(log.fault),
        label=label.word if label else None,
        reward=None if log.fault else log.reward,
    )
    mistakes = mistakes_in(log, found.findings, {}, {}, {}, label) if outcome is False else []
    return Source(log, found.findings, tuple(mistakes), bool(outcome), label is not None)
