"""What opens every report: the recommendation and the ranking."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tooljudge.analysis.footprint import memory_text, misfits
from tooljudge.analysis.ranking import Ranked
from tooljudge.analysis.recommendation import chance_text
from tooljudge.analysis.summary.schema import Failure, Report
from tooljudge.report.document import Block, Cell, Paragraph, Ranking, Row, Table, table
from tooljudge.report.sections import numbers
from tooljudge.report.sections.scores import success_cell

CHANCE, _TURNS = "Chance of best", "Turns right"
_SPEED, _TIME, _COST = "Tokens/s", "Time each", "Cost each"
LEAST_NEEDED = (_SPEED, _TIME, _COST)
_SHORT_TITLES = {
    "adherence": "Adher",
    "selection": "Select",
    "extraction": "Extract",
    "graceful_failure": "Grace",
    "parallel": "Paral",
    "composite": "Compos",
    "planning": "Plan",
    "output": "Output",
}


def answer(report: Report) -> Paragraph:
    found = report.recommendation
    lead = f"Recommended: {found.model}." if found.model else "No recommendation."
    return Paragraph(found.reason, lead=lead)


def ranking_table(report: Report, *, marks_misfits: bool = True) -> Table:
    """A column is left out if no model has a value in it."""
    rows = {model.name: row for row, model in enumerate(report.models)}
    protocols = {model.name: model.protocol for model in report.models}
    too_large = _misfits(report) if marks_misfits else {}
    by_turns = _turns_decide(report.ranking)
    has_chance = _has_rivals(report.ranking) and not report.recommendation.could_be_overtaken
    header = ["Rank", "Model", "Protocol", report.measure, CHANCE, _TURNS, "Memory"]
    header += [_SPEED, _TIME, _COST]
    cells: list[Row] = [
        [
            _rank(one, report.ranking),
            Cell(one.model, anchor=numbers.score_anchor(rows[one.model])),
            protocols[one.model] if len(set(protocols.values())) > 1 else "",
            success_cell(report, one.model),
            chance_text(one.chance_best) if has_chance and one.chance_best is not None else "",
            numbers.rate_cell(one.turn_accuracy).text if by_turns else "",
            _memory_cell(one, too_large.get(one.model, "")),
            _speed(one),
            _duration(one.seconds_per_conversation),
            "" if one.cost_per_conversation is None else _dollars(one.cost_per_conversation),
        ]
        for one in report.ranking
    ]
    return next((one for one in table(header, cells) if isinstance(one, Table)), Table(header, []))


def scored_ranking(report: Report) -> Ranking:
    """The ranking and the scores in one table, for a terminal."""
    ranking = ranking_table(report, marks_misfits=False)
    models = {model.name: model for model in report.models}
    titles = [_SHORT_TITLES.get(key, numbers.heading(key)[:8]) for key in report.rubrics]
    rows = [
        [*row, *(_brief(numbers.score_cell(models[one.model].rubrics[k])) for k in report.rubrics)]
        for one, row in zip(report.ranking, ranking.rows, strict=True)
    ]
    spare = (_SPEED, CHANCE, _TIME, _COST)
    return Ranking([*ranking.header, *titles], rows, len(titles), spare)


def ranking_notes(report: Report) -> Iterator[str]:
    """What the cells of `scored_ranking` have no room to say."""
    names = defaultdict(list)
    for name, words in _misfits(report).items():
        names[words].append(name)
    for words, some in names.items():
        yield f"{words[0].upper()}{words[1:]}: {', '.join(some)}."
    texts = {numbers.score_cell(one).text for m in report.models for one in m.rubrics.values()}
    if meanings := [one for one in (numbers.UNSCORED, numbers.UNCHECKED) if one in texts]:
        yield f"? is {' or '.join(meanings)}."


def _misfits(report: Report) -> dict[str, str]:
    infos = {model.name: model.info for model in report.models}
    return misfits(infos, report.recommendation.max_memory_bytes)


def _brief(cell: Cell) -> str:
    return "?" if cell.text in (numbers.UNSCORED, numbers.UNCHECKED) else cell.text


def failures_table(report: Report) -> list[Block]:
    rows: list[Row] = [
        [model.name, *map(_failure_cell, model.failures), *[""] * (3 - len(model.failures))]
        for model in report.models
        if model.failures
    ]
    return table(["Model", "First", "Second", "Third"], rows)


def _failure_cell(failure: Failure) -> Cell:
    conversation = failure.example.conversation
    detail = f"{failure.conversations:,}×, ID {conversation}"
    return Cell(failure.meaning, detail, anchor=numbers.conversation_anchor(conversation))


def _rank(one: Ranked, ranking: Sequence[Ranked]) -> str:
    """Every place that it could hold, given the models that the data cannot separate it from."""
    if not one.rank:
        return "–"
    place = ranking.index(one) + 1
    ties = [at for at, other in enumerate(ranking, 1) if other.model in one.tied_with]
    first, last = place - sum(at < place for at in ties), place + sum(at > place for at in ties)
    return f"{first}–{last}" if ties else str(place)


def _has_rivals(ranking: Sequence[Ranked]) -> bool:
    return sum(one.chance_best is not None for one in ranking) > 1


def _turns_decide(ranking: Sequence[Ranked]) -> bool:
    ranked = [one for one in ranking if one.rank]
    rates = {one.success_rate.worst for one in ranked}
    return len(rates) < len({one.rank for one in ranked})


def memory(size: float | None, *, is_file: bool) -> str:
    """A model takes more once loaded than its file does."""
    return f"{'over ' if is_file else ''}{memory_text(size)}" if size else ""


def _memory_cell(one: Ranked, misfit: str) -> Cell:
    size = memory(one.memory_bytes, is_file=one.memory_source == "file")
    return Cell(size, misfit) if size else Cell(misfit)


def _speed(one: Ranked) -> str:
    """None is shown where it would count the time to read the prompt."""
    if (speed := one.tokens_per_second) is None or one.speed_includes_prompt:
        return ""
    return f"{speed:.{1 if speed < 10 else 0}f}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds >= 120:
        return f"{seconds / 60:.1f} min"
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f} s"


def _dollars(cost: float) -> str:
    return "<$0.0001" if 0 < cost < 0.0001 else f"${cost:.{2 if cost >= 0.1 else 4}f}"
