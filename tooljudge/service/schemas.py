"""The bodies of requests and responses, from which the OpenAPI document is made."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tooljudge.conversations.base.record import JsonObject, Record
from tooljudge.conversations.model.transcript import Owner, Protocol
from tooljudge.judge.verdict import Score
from tooljudge.rubrics.assessment import Finding
from tooljudge.service import limits


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


Names = Annotated[
    list[Annotated[str, Field(max_length=500)]], Field(max_length=1000), BeforeValidator(_listed)
]
Status = Literal["queued", "running", "done", "incomplete", "failed"]


class Problem(Record):
    detail: str


class Health(Record):
    status: Literal["ok"]
    version: str


class Choices(Record):
    models: list[str]
    judges: list[str]
    suites: list[str]


class Log(BaseModel):
    """OpenAI's chat format. A log in any other format that `import` reads is taken too."""

    model_config = ConfigDict(extra="allow")

    messages: list[JsonObject] | None = None
    tools: list[JsonObject] | None = None
    expect: JsonObject | list[JsonObject | None] | None = Field(
        default=None, description="Expectations for the last turn, or for each."
    )
    judge: Names | None = Field(default=None, description="As the query's `judge`.")


class ExportLine(BaseModel):
    """A line of `tooljudge export`. One that was only scored has 0 for `run` and `id`."""

    model_config = ConfigDict(extra="allow")

    run: int
    id: int
    model: str
    suite: str
    scenario: str
    trial: int
    protocol: Protocol
    played: bool
    stopped_early: bool
    passed: bool | None
    succeeded: bool | None
    fault: Owner | None
    fault_detail: str | None
    tools: list[JsonObject] | None
    messages: list[JsonObject]
    findings: list[Finding]
    skipped_checks: list[str]
    measures: dict[str, float]
    scores: dict[str, Score]
    verdicts: dict[str, dict[str, JsonObject]]
    warnings: list[str] = Field(default=[], description="What a log held that was left out.")


class RunRequest(Record):
    """Whatever is left out is as the operator configured it."""

    models: Annotated[Names, Field(min_length=1)] | None = None
    judges: Names | None = Field(default=None, description="Empty for the rules alone.")
    suites: Annotated[Names, Field(min_length=1)] | None = None
    tags: Names | None = None
    scenarios: Names | None = None
    limit: int | None = Field(default=None, ge=1, le=10**9)
    trials: int | None = Field(default=None, ge=1, le=limits.TRIALS)
    label: str | None = Field(default=None, max_length=200)


class RunState(Record):
    id: int
    status: Status
    label: str = ""
    created: str = ""
    models: list[str] = []
    judges: list[str] = []
    planned: int = 0
    played: int = 0
    unscored: int = 0
    notices: list[str] = Field(default=[], description="Those since the service started.")
    error: str | None = Field(default=None, description="What stopped the run.")
