"""One self-contained HTML file, without scripts, in which each score opens its transcripts."""

from collections.abc import Iterator
from typing import NamedTuple

from tooljudge.analysis.summary.schema import Report
from tooljudge.plaintext import printable
from tooljudge.report.document import Cell, Table, as_cell, as_item
from tooljudge.report.sections import frontier, numbers, transcript
from tooljudge.report.sections.pages import TITLE, report_page
from tooljudge.store import Store
from tooljudge.store.records import Result


class _Listing(NamedTuple):
    """The conversations behind one cell of the score table."""

    anchor: str
    title: str
    table: Table


class _TranscriptView(NamedTuple):
    anchor: str
    model_anchor: str
    heading: transcript.Passage
    messages: list[transcript.Passage]
    scores: list[transcript.Passage]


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
    return environment.get_template("report.html").render(
        blocks=report_page(report, full=full, title=title, chart=frontier.TITLE if chart else None),
        title=title or TITLE,
        chart=chart,
        frontier=frontier,
        listings=_listings(store, report),
        readings=_transcript_views(store, report),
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


def _has_transcript(result: Result) -> bool:
    return result.played or result.passed is False


def _line(result: Result, outcome: str | Cell) -> list[str | Cell]:
    name = numbers.conversation_name(result)
    anchor = numbers.conversation_anchor(result.id) if _has_transcript(result) else ""
    fault = [f"{result.fault.owner}: {result.fault.detail}"] if result.fault else []
    return [Cell(name, anchor=anchor), outcome, ", ".join([*dict.fromkeys(result.checks), *fault])]


def _transcript_views(store: Store, report: Report) -> Iterator[_TranscriptView]:
    for row, model in enumerate(report.models):
        for result in store.results(model.run, model.model):
            if _has_transcript(result):
                conversation = store.conversation(result)
                yield _TranscriptView(
                    numbers.conversation_anchor(result.id),
                    numbers.score_anchor(row),
                    transcript.heading(conversation),
                    list(transcript.messages(conversation)),
                    list(transcript.scores(conversation, report.rubrics)),
                )
