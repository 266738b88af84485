"""What a report says where logs stand in for the right answers."""

from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.schema import Report
from tooljudge.plaintext import counted
from tooljudge.report.document import Block, Cell, Paragraph, Row, table
from tooljudge.report.sections import numbers


def agreement_blocks(report: Report) -> list[Block]:
    if not (found := report.agreement):
        return []
    kinds = {"repeat a step of a log": found.steps, "expect an unchecked write": found.unchecked}
    counts = " and ".join(f"{count:,} {what}" for what, count in kinds.items() if count)
    text = f"Of {counted(found.scenarios, 'scenario')}, {counts}. To differ need not be wrong."
    if found.models:
        text += (
            " The tool is compared where both called, and the values where the tool is the same."
            " Another harmless look-up shows here, but fails no scenario."
        )
    rows: list[Row] = [
        [one.model, *map(_share, (one.whether_to_call, one.tool, one.values))]
        for one in found.models
    ]
    header = ["Model", "Whether to call", "Which tool", "Which values"]
    return [Paragraph(text, lead="This is agreement with logs."), *table(header, rows)]


def _share(found: Estimate) -> Cell:
    return numbers.rate_cell(found).noting(f"n={found.n}") if found.n else Cell("")
