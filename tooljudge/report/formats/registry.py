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
from tooljudge.report.formats.markdown import to_markdown
from tooljudge.report.formats.spreadsheet import to_csv
from tooljudge.report.formats.text import to_text
from tooljudge.report.sections.audit import audit_page
from tooljudge.report.sections.comparison import comparison_page
from tooljudge.report.sections.draft import draft_blocks
from tooljudge.report.sections.label_audit import label_audit_page
from tooljudge.report.sections.pages import report_page
from tooljudge.report.sections.summary import summary
from tooljudge.store import Store
from tooljudge.store.sharing import MaskedStore

R = TypeVar("R", bound=Record)
FORMATS = ("md", "json", "csv", "html", "junit")
_MOST_LINES = 25


def render(
    store: Store,
    run_ids: Sequence[int] = (),
    format: str = "md",
    *,
    full: bool = False,
    title: str | None = None,
    chart: str | None = None,
    asked: Config | None = None,
    advise: Callable[[str], None] | None = None,
) -> str:
    """`chart` is the path, seen from the report, of an image for the Markdown to link.

    `advise` is given each warning with its remedy, which a page for others leaves out.
    """
    format = format.lower()
    if format not in FORMATS:
        raise InputError(f"A report has no format {format!r}", f"Choose {', '.join(FORMATS)}.")
    store = MaskedStore(store)
    report = store.masked(build_report(store, run_ids, asked))
    if advise and format in ("md", "html") and not full:
        for warning, remedy in report.remedies.items():
            advise(f"{warning} {remedy}")
    if format == "csv":
        return to_csv(report)
    # These two also show each conversation's fault, which an older store may hold a key in.
    if format == "html":
        return store.masked(to_html(store, report, full=full, title=title))
    if format == "junit":
        return store.masked(to_junit(store, report))
    page = partial(report_page, full=full, title=title, chart=chart)
    return _written(report, page, format, "A report")


def render_summary(report: Report, store: str = "") -> str:
    """What `run` prints. `store` is added to each command that reads the store."""
    found = summary(report, store)
    # Stderr has a line for the run and one for each model, and shares the screen.
    room = _MOST_LINES - 1 - len(report.models)
    shown = to_text(found.blocks(extras=0))
    for count in range(1, len(found.extras) + 1):
        if (longer := to_text(found.blocks(count))).count("\n") > room:
            break
        shown = longer
    return shown


def render_comparison(comparison: Comparison, format: str = "md") -> str:
    return _written(comparison, comparison_page, format, "A comparison")


def render_audit(audit: Audit | LabelAudit, format: str = "md") -> str:
    if isinstance(audit, LabelAudit):
        return _written(Masker()(audit), label_audit_page, format, "An audit")
    return _written(Masker()(audit), audit_page, format, "An audit")


def render_draft(drafted: Drafted) -> str:
    return to_text(draft_blocks(drafted))


def _written(subject: R, page: Callable[[R], list[Block]], format: str, what: str) -> str:
    if format.lower() == "json":
        return json_text(subject.model_dump_json(indent=2))
    if format.lower() == "md":
        return to_markdown(page(subject))
    if format.lower() == "text":
        return to_text(page(subject))
    raise InputError(f"{what} has no format {format!r}", "Choose text, md or json.")
