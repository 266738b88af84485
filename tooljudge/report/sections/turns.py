"""Accuracy for whole conversations, by turn and by behaviour."""

from collections.abc import Sequence

from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.schema import Report, TurnAccuracy
from tooljudge.report.document import Block, Row, table
from tooljudge.report.sections.numbers import rate_cell


def named_estimates(accuracy: TurnAccuracy | None) -> dict[str, Estimate]:
    """Each accuracy under the name that it has in CSV and JUnit."""
    if accuracy is None:
        return {}
    return {
        "accuracy/conversations": accuracy.conversations,
        "accuracy/turns": accuracy.turns,
        **{f"accuracy/turn/{number}": one for number, one in accuracy.by_turn.items()},
        **{f"accuracy/behaviour/{tag}": one for tag, one in accuracy.by_behaviour.items()},
    }


def by_turn(report: Report) -> list[Block]:
    found = {model.name: model.accuracy for model in report.models if model.accuracy}
    turns = sorted({number for one in found.values() for number in one.by_turn})
    tags = sorted({tag for one in found.values() for tag in one.by_behaviour})
    each = found.values()
    rows = [
        _row("Whole conversations", [one.conversations for one in each]),
        _row("All turns", [one.turns for one in each]),
        *(_row(f"Turn {number}", [one.by_turn.get(number) for one in each]) for number in turns),
    ]
    behaviours = [_row(tag, [one.by_behaviour.get(tag) for one in each]) for tag in tags]
    return [
        *table(["Accuracy", "Scenarios", *found], rows, keys=2),
        *table(["Behaviour", "Scenarios", *found], behaviours, keys=2),
    ]


def _row(name: str, estimates: Sequence[Estimate | None]) -> Row:
    counts = sorted({one.n for one in estimates if one})
    scenarios = "–".join(dict.fromkeys(map(str, counts[:1] + counts[-1:])))
    return [name, scenarios, *map(rate_cell, estimates)]
