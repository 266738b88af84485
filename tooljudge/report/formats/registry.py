"""A report, a comparison or an audit, in each of its formats."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from tooljudge.analysis.comparison import Comparison
from tooljudge.analysis.summary.build import build_report
from tooljudge.analysis.summary.schema import Report
from tooljudge.authoring.drafts.outcome import Drafted
from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Record
from tooljudge.conversations.base.secrets import Masker
from tooljudge.judge.audit.result import Audit, LabelAudit
from tooljudge.plaintext import json_text
from tooljudge.report.document import Block
from tooljudge.report.formats.html import to_html
from tooljudge.report.formats.junit import to_junit
from tooljudge.report.formats.markdown import to_markdown, to_narrow_markdown
from tooljudge.report.formats.spreadsheet import to_csv
from tooljudge.report.sections.audit import audit_page
from tooljudge.report.sections.comparison import comparison_page
from tooljudge.report.sections.draft import draft_blocks
from tooljudge.report.sections.label_audit import label_audit_page
from tooljudge.report.sections.logs import brief_causes
from tooljudge.report.sections.pages import full_report, summary
from tooljudge.report.sections.recommendation import brief_recommendation
from tooljudge.store import Store
from tooljudge.store.sharing import MaskedStore

R = TypeVar("R", bound=Record)
FORMATS = ("md", "json", "csv", "html", "junit")


def render(
    store: Store,
    run_ids: Sequence[int] = (),
    format: str = "md",
    *,
    chart: str | None = None,
    asked: Config | None = None,
) -> str:
    """`chart` is the path, seen from the report, of an image for the Markdown to link."""
    format = format.lower()
    if format not in FORMATS:
        raise InputError(f"A report has no format {format!r}", f"Choose {', '.join(FORMATS)}.")
    store = MaskedStore(store)
    report = store.masked(build_report(store, run_ids, asked))
    if format == "csv":
        return to_csv(report)
    # These two also show each conversation's fault, which an older store may hold a key in.
    if format == "html":
        return store.masked(to_html(store, report))
    if format == "junit":
        return store.masked(to_junit(store, report))
    return _markdown_or_json(report, partial(full_report, chart=chart), format, "A report")


def render_summary(report: Report) -> str:
    """The short Markdown that `run` prints."""
    opening = brief_causes(report.logs) if report.logs else brief_recommendation(report)
    return f"{to_narrow_markdown(opening)}\n{to_markdown(summary(report))}"


def render_comparison(comparison: Comparison, format: str = "md") -> str:
    return _markdown_or_json(comparison, comparison_page, format, "A comparison")


def render_audit(audit: Audit | LabelAudit, format: str = "md") -> str:
    if isinstance(audit, LabelAudit):
        return _markdown_or_json(Masker()(audit), label_audit_page, format, "An audit")
    return _markdown_or_json(Masker()(audit), audit_page, format, "An audit")


def render_draft(drafted: Drafted) -> str:
    return to_markdown(draft_blocks(drafted))


def _markdown_or_json(subject: R, page: Callable[[R], list[Block]], format: str, what: str) -> str:
    if format.lower() == "json":
        return json_text(subject.model_dump_json(indent=2))
    if format.lower() == "md":
        return to_markdown(page(subject))
    raise InputError(f"{what} has no format {format!r}", "Choose md or json.")
