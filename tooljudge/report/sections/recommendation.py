"""What opens every report: the recommendation, the ranking and each model's commonest failures."""

from collections.abc import Iterator, Sequence

from tooljudge.analysis.footprint import memory_text
from tooljudge.analysis.ranking import Ranked
from tooljudge.analysis.recommendation import chance_text
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.schema import Failure, ModelReport, Report
from tooljudge.plaintext import counted
from tooljudge.report.document import (
    Block,
    Cell,
    Heading,
    Paragraph,
    Row,
    Table,
    bullets,
    section,
    table,
)
from tooljudge.report.sections import numbers
from tooljudge.report.sections.agreement import agreement_blocks

TIE, FILE, WITH_PROMPT, STOPPED = "=", "≥", "≈", "§"
_TO_READ = "To read one: tooljudge show --id ID"


def full_section(report: Report) -> list[Block]:
    rows: list[Row] = [
        [model.name, *map(_failure_cell, model.failures), *[""] * (3 - len(model.failures))]
        for model in _failing(report)
    ]
    return [
        Heading(2, "Which model to run"),
        *advice(report),
        ranking_table(report),
        *bullets(legend(report)),
        *agreement_blocks(report),
        *section(
            "Commonest failures",
            table(["Model", "First", "Second", "Third"], rows),
            f"With the number of conversations, and one example. {_TO_READ}",
            level=3,
        ),
    ]


def brief_recommendation(report: Report) -> list[Block]:
    """The same section, for a terminal of 80 columns."""
    lines = [
        f"{model.name}: " + " ".join(_failure_cell(one).bracketed for one in model.failures)
        for model in _failing(report)
    ]
    return [
        *advice(report),
        ranking_table(report),
        *([Paragraph(" ".join(notes))] if (notes := legend(report)) else []),
        *agreement_blocks(report),
        *([Paragraph(_TO_READ, lead="Commonest failures."), *bullets(lines)] if lines else []),
    ]


def advice(report: Report) -> list[Paragraph]:
    found = report.recommendation
    lead = f"Recommended: {found.model}." if found.model else "No recommendation."
    step = [Paragraph(found.next_step, lead="Next:")] if found.next_step else []
    return [Paragraph(found.reason, lead=lead), *step]


def ranking_table(report: Report) -> Table:
    """A column is left out if no model has a value in it. Memory is always shown."""
    rows = {model.name: row for row, model in enumerate(report.models)}
    protocols = {model.name: model.protocol for model in report.models}
    by_turns, has_rivals = _turns_decide(report.ranking), _has_rivals(report.ranking)
    header = [
        "Rank",
        "Model",
        "Protocol",
        report.measure,
        "Best?",
        "Ties",
        "Turns",
        "Memory",
        "Tok/s",
        "Time",
        "Cost",
    ]
    cells: list[Row] = [
        [
            f"{one.rank or '–'}{TIE if one.tied else ''}",
            Cell(one.model, anchor=numbers.score_anchor(rows[one.model])),
            protocols[one.model] if len(set(protocols.values())) > 1 else "",
            _success_cell(one),
            chance_text(one.chance_best) if has_rivals and one.chance_best is not None else "",
            _ties(one, report.ranking),
            _share(one.turn_accuracy) if by_turns else "",
            _memory(one),
            _speed(one),
            _duration(one.seconds_per_conversation),
            "" if one.cost_per_conversation is None else _dollars(one.cost_per_conversation),
        ]
        for one in report.ranking
    ]
    return next((one for one in table(header, cells) if isinstance(one, Table)), Table(header, []))


def legend(report: Report) -> list[str]:
    return [*_marks(report.ranking), *report.recommendation.notes]


def _marks(ranking: Sequence[Ranked]) -> Iterator[str]:
    if _has_rivals(ranking):
        has_gaps = any(one.success_rate.gaps for one in ranking)
        yield f"Best? is the chance of being the best{', if every gap fails' if has_gaps else ''}."
    if any(one.tied for one in ranking):
        yield f"Ties ({TIE}) are the ranks from which the paired data cannot separate a model."
    if any(one.success_rate.gaps for one in ranking):
        yield "With gaps, success runs from the worst case, which sets the rank, to the best."
    if any(one.stopped_early for one in ranking):
        yield f"{STOPPED} Stopped early, and compared only on what both models played."
    if _turns_decide(ranking):
        yield "Turns is the share of turns that were right. It orders models of equal success."
    if any(one.memory_source == "file" for one in ranking):
        yield f"{FILE} The least that it takes, as the server reported no usable figure."
    if any(one.speed_includes_prompt for one in ranking):
        yield f"{WITH_PROMPT} Over the whole reply, with the time to read the prompt."
    if any(one.cost_per_conversation is not None for one in ranking):
        yield "Time and cost are for one conversation."
    elif any(one.seconds_per_conversation is not None for one in ranking):
        yield "Time is for one conversation."


def _has_rivals(ranking: Sequence[Ranked]) -> bool:
    return sum(one.chance_best is not None for one in ranking) > 1


def _turns_decide(ranking: Sequence[Ranked]) -> bool:
    ranked = [one for one in ranking if one.rank]
    return len({one.success_rate.worst for one in ranked}) < len({one.rank for one in ranked})


def _failing(report: Report) -> list[ModelReport]:
    models = {model.name: model for model in report.models}
    return [models[one.model] for one in report.ranking if models[one.model].failures]


def _failure_cell(failure: Failure) -> Cell:
    conversation = failure.example.conversation
    detail = f"{failure.conversations:,}×, ID {conversation}"
    return Cell(failure.meaning, detail, anchor=numbers.conversation_anchor(conversation))


def _ties(one: Ranked, ranking: Sequence[Ranked]) -> str:
    ranks = sorted({other.rank or 0 for other in ranking if other.model in one.tied_with})
    # A span may cover its own rank, and no other that it is not tied with.
    spans: list[list[int]] = []
    apart = {other.rank for other in ranking} - {one.rank, *ranks}
    for rank in ranks:
        if spans and not apart & {*range(spans[-1][-1], rank)}:
            spans[-1][1:] = [rank]
        else:
            spans.append([rank])
    return ",".join("–".join(map(str, span)) for span in spans)


def _success_cell(one: Ranked) -> Cell:
    found, mark = one.success_rate, STOPPED if one.stopped_early else ""
    if found.gaps:
        return Cell(_share(found) + mark, counted(found.gaps, "gap"))
    cell = numbers.rate_cell(found)
    return Cell((cell.text or numbers.NOT_APPLICABLE) + mark, cell.detail)


def _share(found: Estimate) -> str:
    return numbers.extremes(found, points=True) or numbers.rate_cell(found).text


def _memory(one: Ranked) -> str:
    if not one.memory_bytes:
        return "unknown"
    return (FILE if one.memory_source == "file" else "") + memory_text(one.memory_bytes)


def _speed(one: Ranked) -> str:
    if (speed := one.tokens_per_second) is None:
        return ""
    mark = WITH_PROMPT if one.speed_includes_prompt else ""
    return f"{mark}{speed:.{1 if speed < 10 else 0}f}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds >= 120:
        return f"{seconds / 60:.1f} min"
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f} s"


def _dollars(cost: float) -> str:
    return "<$0.0001" if 0 < cost < 0.0001 else f"${cost:.{2 if cost >= 0.1 else 4}f}"
