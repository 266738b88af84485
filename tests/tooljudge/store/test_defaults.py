"""Records are stored without their defaults, so a changed default rewrites what users stored."""

from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, TypeAdapter

from tooljudge.config.options import Config
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.judge.audit.result import Audit, LabelAudit
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.runner.endpoints.base import Reply
from tooljudge.store.records import Setup

# A Reply is kept in the journal, and a Config within the Setup.
STORED = (Setup, Config, Scenario, Transcript, Assessment, Verdict, Audit, LabelAudit, Reply)
PINNED = Path(__file__).with_name("defaults.txt")


def records_within(annotation, found):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if annotation not in found:
            found.add(annotation)
            annotation.model_rebuild()
            for field in annotation.model_fields.values():
                records_within(field.annotation, found)
    else:
        for argument in get_args(annotation):
            records_within(argument, found)


def default_of(field):
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    # A nested record's own defaults have their own lines.
    return TypeAdapter(Any).dump_json(default, exclude_defaults=True).decode()


def stored_defaults():
    found = set()
    for root in STORED:
        records_within(root, found)
    return {
        f"{record.__name__}.{name} = {default_of(field)}"
        for record in found
        for name, field in record.model_fields.items()
    }


def test_no_stored_field_changes_its_default_or_goes():
    changed = set(PINNED.read_text(encoding="utf-8").splitlines()) - stored_defaults()
    assert not changed, "Stores rely on these. Put them back, or migrate the stores."


def test_every_stored_field_is_pinned():
    new = stored_defaults() - set(PINNED.read_text(encoding="utf-8").splitlines())
    assert not new, f"Add to {PINNED.name}:\n" + "\n".join(sorted(new))
