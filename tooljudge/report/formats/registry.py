"""A report in each of its formats."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from conversations.base.errors import InputError
from tooljudge.analysis.figures.build import build_report
from tooljudge.analysis.figures.records import Report
from tooljudge.report.escaping import json_text
from tooljudge.report.formats.markdown import to_markdown
from tooljudge.report.formats.spreadsheet import to_csv
from tooljudge.report.sections.pages import full_report, summary

if TYPE_CHECKING:
    from tooljudge.store import Store

FORMATS = ("md", "json", "csv", "html", "junit")


def render(
    store: "Store", run_ids: Sequence[int] = (), format: str = "md", *, chart: str | None = None
) -> str:
    """`chart` is the path, seen from the report, of an image for the Markdown to link."""
    format = format.lower()
    if format not in FORMATS:
        raise InputError(f"A report has no format {format!r}", f"Choose {', '.join(FORMATS)}.")
    report = build_report(store, run_ids)
    if format == "json":
        return json_text(report)
    if format == "csv":
        return to_csv(report)
    # These two are imported on use, to keep Jinja and XML out of every run's start-up.
    if format == "html":
        from tooljudge.report.formats.html import to_html

        return to_html(store, report)
    if format == "junit":
        from tooljudge.report.formats.junit import to_junit

        return to_junit(store, report)
    return render_markdown(report, chart=chart)


def render_markdown(report: Report, *, chart: str | None = None) -> str:
    return to_markdown(full_report(report, chart))


def render_summary(report: Report) -> str:
    """The short Markdown that `run` prints."""
    return to_markdown(summary(report))
