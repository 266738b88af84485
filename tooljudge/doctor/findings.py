"""What the doctor finds out about one model."""

from typing import Literal, Self

from tooljudge.conversations.base.record import Record
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.templates import Check

Status = Literal["ok", "limited", "broken", "unknown", "absent"]

TITLES: dict[Check, str] = {
    "tools": "Tools reach the model",
    "system": "The system prompt reaches it",
    "calls": "Earlier calls survive",
    "results": "Results survive",
    "parser": "The server reads its calls",
    "parallel": "Parallel calls",
    "thinking": "Thinking switch",
    "logprobs": "Logprobs",
    "schema": "Schema keywords",
}


class Finding(Record):
    check: Check
    status: Status
    evidence: str
    fix: str = ""

    @classmethod
    def of(cls, check: Check, status: Status, evidence: str, fix: str = "") -> Self:
        """A flaw with no fix of its own is given the template's fix by the examination."""
        return cls(check=check, status=status, evidence=evidence, fix=fix)


class Examination(Record):
    model: str
    info: ModelInfo
    findings: tuple[Finding, ...]
    requests: int
    made_the_call: bool | None = None
    """Whether the model answered a plain request with the right call. None if nothing shows."""

    @property
    def broken(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.status == "broken")

    @property
    def verdict(self) -> str:
        if self.broken:
            return "The set-up is broken. Scores with native tools would not be the model's own."
        unknown = {finding.check for finding in self.findings if finding.status == "unknown"}
        if unknown & {"tools", "calls", "results"}:
            return "Nothing was found broken, but too little showed to call the set-up sound."
        sound = "The set-up is sound" + (" as far as could be told" if "parser" in unknown else "")
        if self.made_the_call is None:
            return f"{sound}."
        if self.made_the_call:
            return f"{sound}, and the model made the call that it was asked for."
        return f"{sound}. The model saw its tools and still missed a plain call, so it looks weak."
