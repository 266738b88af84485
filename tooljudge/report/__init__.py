"""Reports of stored runs. docs/reports.md describes each format."""

from tooljudge.report.audit import render_audit
from tooljudge.report.build import build_report
from tooljudge.report.chart import write_chart
from tooljudge.report.comparison import render_comparison
from tooljudge.report.formats import FORMATS, render, render_markdown, render_summary
from tooljudge.report.readme import update_readme
from tooljudge.report.records import Report

__all__ = [
    "FORMATS",
    "Report",
    "build_report",
    "render",
    "render_audit",
    "render_comparison",
    "render_markdown",
    "render_summary",
    "update_readme",
    "write_chart",
]
