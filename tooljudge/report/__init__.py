"""Reports of stored runs. docs/reports.md describes each format."""

from tooljudge.analysis.summary.build import build_report
from tooljudge.analysis.summary.schema import Report
from tooljudge.report.formats.chart import chart_svg
from tooljudge.report.formats.readme import update_readme
from tooljudge.report.formats.registry import (
    FORMATS,
    render,
    render_audit,
    render_comparison,
    render_draft,
    render_summary,
)

__all__ = [
    "FORMATS",
    "Report",
    "build_report",
    "chart_svg",
    "render",
    "render_audit",
    "render_comparison",
    "render_draft",
    "render_summary",
    "update_readme",
]
