"""Reports of stored runs. docs/reports.md describes each format."""

from tooljudge.analysis.figures.build import build_report
from tooljudge.analysis.figures.records import Report
from tooljudge.report.formats.chart import write_chart
from tooljudge.report.formats.readme import update_readme
from tooljudge.report.formats.registry import FORMATS, render, render_markdown, render_summary
from tooljudge.report.sections.audit import render_audit
from tooljudge.report.sections.comparison import render_comparison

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
