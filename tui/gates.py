"""The gates that a run was started with, and how they came out."""

from collections.abc import Sequence

from textual.content import Content

from tooljudge.analysis.gates import Gate, GateOutcome
from tooljudge.analysis.summary.schema import Report
from tooljudge.config.keys import GATES
from tooljudge.evaluator import Evaluator
from tooljudge.report.sections.numbers import conversation_name
from tooljudge.store.records import Run
from tooljudge.tui.text import BAD, GOOD, MIDDLING, MUTED, line

_WORST_FIRST: dict[GateOutcome, str] = {"failed": BAD, "undecided": MIDDLING, "passed": GOOD}


def gates_of(evaluator: Evaluator, run: Run, report: Report | None = None) -> list[Gate]:
    """A run has no gate results until it has ended."""
    asked = {key: run.setup.config[key] for key in GATES if key in run.setup.config}
    return evaluator.gates(report or run.id, **asked) if asked and run.status != "running" else []


def gate_summary(gates: Sequence[Gate]) -> Content:
    """The worst outcome, and the gates that have it."""
    for outcome, style in _WORST_FIRST.items():
        if options := dict.fromkeys(one.option for one in gates if one.outcome == outcome):
            return line(f"Gates {outcome}:", f"bold {style}") + " " + line(", ".join(options))
    return Content()


def gate_lines(gates: Sequence[Gate]) -> list[Content]:
    return [
        Content(" ").join(
            [
                line(f"{gate.option} {outcome}:", style),
                line(f"{gate.model} {gate.reason}"),
                line(", ".join(conversation_name(one.place) for one in gate.culprits), MUTED),
            ]
        )
        for outcome, style in _WORST_FIRST.items()
        for gate in gates
        if gate.outcome == outcome
    ]
