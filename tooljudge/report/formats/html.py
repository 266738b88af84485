"""One self-contained HTML file, without scripts, in which scores and cells open transcripts."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from tooljudge.analysis.failures import mistakes_of
from tooljudge.analysis.grid import Entrant, Grid, GridRow, Outcome, build_grid
from tooljudge.analysis.summary.schema import Report
from tooljudge.plaintext import printable
from tooljudge.report.document import Cell, Heading, Table, as_cell, as_item
from tooljudge.report.sections import frontier, numbers, transcript
from tooljudge.report.sections import grid as words
from tooljudge.report.sections.listing import reason_text
from tooljudge.report.sections.pages import EACH_MODEL, METHOD, TITLE, report_page
from tooljudge.store import Store
from tooljudge.store.records import Result


class _Listing(NamedTuple):
    """The conversations behind one cell of the score table."""

    anchor: str
    title: str
    table: Table


class _Pane(NamedTuple):
    """One conversation. The page holds each once, and its style sheet shows two at a time."""

    anchor: str
    title: str
    outcome: Outcome
    rival: int | None
    """The place in its scenario of the pane that opens beside it, counted from 1."""
    model_anchor: str
    why: str
    heading: transcript.Passage
    messages: list[transcript.Passage]
    scores: list[transcript.Passage]


class _ScenarioView(NamedTuple):
    title: str
    panes: list[_Pane]
    next_disagreement: str
    """An anchor, if one follows."""


def to_html(store: Store, report: Report, *, full: bool = False, title: str | None = None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("tooljudge.report.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "cell": as_cell,
        "item": as_item,
        "kind": lambda block: type(block).__name__,
    }
    chart = frontier.frontier_of(report)
    blocks = report_page(report, full=full, title=title, chart=frontier.TITLE if chart else None)
    entrants = [Entrant(model.name, model.run, model.model) for model in report.models]
    grid = build_grid(store, entrants, report.recommendation.max_memory_bytes)
    # Logs that share no scenario would give a grid with one cell in each row.
    is_shared = any(sum(bool(cell.trials) for cell in row.cells) > 1 for row in grid.rows)
    later = (Heading(2, EACH_MODEL), Heading(2, METHOD))
    place = next(at for at, block in enumerate(blocks) if block in later)
    return environment.get_template("report.html").render(
        blocks=blocks,
        title=title or TITLE,
        chart=chart,
        frontier=frontier,
        grid=grid,
        grid_at=place if is_shared or not report.logs else None,
        words=words,
        with_suite=words.has_several_suites(grid.rows),
        anchor=numbers.conversation_anchor,
        most_panes=max((len(row.trials) for row in grid.rows), default=0),
        listings=_listings(store, report),
        views=_scenario_views(store, report, grid),
    )


def _listings(store: Store, report: Report) -> Iterator[_Listing]:
    for row, model in enumerate(report.models):
        ranked: dict[str, list[tuple[float, list[str | Cell]]]] = {"": []}
        for result in store.results(model.run, model.model):
            is_good = result.succeeded is not False
            ranked[""].append((is_good, _line(result, transcript.outcome_text(result))))
            for rubric, score in result.scores.items() if not result.variant else ():
                cell = Cell(
                    numbers.final_text(score), numbers.score_parts(score), score=score.final
                )
                rank = float("inf") if score.final is None else score.final
                ranked.setdefault(rubric, []).append((rank, _line(result, cell)))
        for rubric, lines in ranked.items():
            lines.sort(key=lambda line: line[0])
            header = ["Conversation", "Score" if rubric else "Outcome", "Findings"]
            yield _Listing(
                numbers.score_anchor(row, rubric),
                f"{model.name}: {report.rubrics[rubric] if rubric else 'every conversation'}",
                Table(header, [cells for _, cells in lines]),
            )


def _line(result: Result, outcome: str | Cell) -> list[str | Cell]:
    name = numbers.conversation_name(result)
    anchor = numbers.conversation_anchor(result.id)
    fault = [f"{result.fault.owner}: {result.fault.detail}"] if result.fault else []
    return [Cell(name, anchor=anchor), outcome, ", ".join([*dict.fromkeys(result.checks), *fault])]


def _scenario_views(store: Store, report: Report, grid: Grid) -> Iterator[_ScenarioView]:
    with_suite = words.has_several_suites(grid.rows)
    ahead = deque(grid.disagreements)
    for row in grid.rows:
        if ahead and ahead[0] is row:
            ahead.popleft()
        failed = next(one for one in ahead[0].trials if one.outcome == "failed") if ahead else None
        yield _ScenarioView(
            words.row_name(row, with_suite=with_suite),
            list(_panes(store, report, grid, row)),
            numbers.conversation_anchor(failed.conversation) if failed else "",
        )


def _panes(store: Store, report: Report, grid: Grid, row: GridRow) -> Iterator[_Pane]:
    places = {trial: place for place, trial in enumerate(row.trials, 1)}
    for trial in places:
        conversation = store.conversation(trial.conversation)
        yield _Pane(
            numbers.conversation_anchor(trial.conversation),
            words.trial_name(grid, row, trial),
            trial.outcome,
            next((places[rival] for rival in row.rivals(trial)), None),
            numbers.score_anchor(trial.column),
            next(map(reason_text, mistakes_of(conversation)), ""),
            transcript.heading(conversation),
            list(transcript.messages(conversation)),
            list(transcript.scores(conversation, report.rubrics)),
        )
