"""What was expected of a conversation, what the rules found, and what the judges said."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from textual.content import Content
from textual.widgets.option_list import Option

from tooljudge.analysis.failures import mistakes_of
from tooljudge.judge.causes import Mistake
from tooljudge.judge.verdict import Answer
from tooljudge.plaintext import shortened
from tooljudge.report.sections import numbers
from tooljudge.report.sections.transcript import bound_text, expectations, heading
from tooljudge.rubrics.assessment import in_rubric_order
from tooljudge.store.records import Conversation
from tooljudge.tui.text import ACCENT, BAD, MIDDLING, MUTED, line, tone
from tooljudge.tui.widgets.lines import Options
from tooljudge.tui.widgets.transcript import Highlight, finding_text

_MOST_CHARACTERS = 1500


class Item(NamedTuple):
    text: Content
    spot: Highlight | None = None
    rubric: str = ""
    is_fault: bool = False
    is_heading: bool = False


class Evidence(Options):
    ALLOW_MAXIMIZE = True

    def __init__(self, *, id: str) -> None:
        super().__init__("Evidence", id=id)
        self.items: list[Item] = []

    @property
    def current(self) -> Item | None:
        return None if self.highlighted is None else self.items[self.highlighted]

    def show(
        self, conversation: Conversation | None, titles: Mapping[str, str], rubric: str = ""
    ) -> None:
        """With `rubric`, the cursor starts on its score."""
        self.items = list(_items(conversation, titles)) if conversation else []
        options: list[Option | None] = []
        for before, item in pairwise([Item(Content()), *self.items]):
            if before.rubric and item.rubric not in ("", before.rubric):
                options.append(None)
            options.append(Option(item.text, disabled=item.is_heading))
        self.set_options(options)
        start = (at for at, item in enumerate(self.items) if rubric and item.rubric == rubric)
        self.highlighted = next(start, None)
        self.call_after_refresh(self._show_cursor)

    def _show_cursor(self) -> None:
        self.scroll_home(animate=False, immediate=True)
        if self.highlighted is not None:
            # At the top, so that its quotes show too, unless all is in view as it is.
            self.scroll_to_highlight()
            if self.scroll_y:
                self.scroll_to_highlight(top=True)

    def next_fault(self) -> bool:
        """Moves to the next finding or quote, wrapping at the end. False if there is none."""
        faults = [at for at, item in enumerate(self.items) if item.is_fault]
        if faults:
            here = -1 if self.highlighted is None else self.highlighted
            self.highlighted = next((at for at in faults if at > here), faults[0])
        return bool(faults)


def _items(conversation: Conversation, titles: Mapping[str, str]) -> Iterator[Item]:
    sections = {
        "Why it failed": [
            Item(_labelled(one.name, one.reason, BAD), spot_of(one))
            for one in mistakes_of(conversation)
            if one.found_by in ("person", "log")
        ],
        "Expected": list(_expected(conversation)),
        "Findings": [
            Item(finding_text(one), Highlight(one.message, one.quote, one.call), is_fault=True)
            for one in conversation.findings
        ],
        "More of the wrong state": list(_state(conversation)),
        "Scores": [
            item
            for rubric in in_rubric_order(conversation.result.scores)
            for item in _score(conversation, rubric, titles.get(rubric, rubric))
        ],
        "About": [Item(_labelled(p.label, p.text)) for p in heading(conversation).parts],
    }
    for at, (title, items) in enumerate(pair for pair in sections.items() if pair[1]):
        yield Item(("\n" if at else "") + line(title.upper(), f"bold {ACCENT}"), is_heading=True)
        yield from items


def spot_of(mistake: Mistake) -> Highlight | None:
    at = mistake.message
    return None if at is None else Highlight(at, mistake.quote, mistake.call)


def _labelled(label: str, text: str, style: str = "") -> Content:
    return line(f"{label}:", MUTED) + " " + line(shortened(text, _MOST_CHARACTERS), style)


def _expected(conversation: Conversation) -> Iterator[Item]:
    transcript = conversation.transcript
    for position, listed in expectations(transcript).items():
        turn = transcript.messages[position].turn or 0
        opening = f"turn {turn + 1} " if len(transcript.scenario.turns) > 1 else ""
        yield from (
            Item(_labelled(opening + one.what, one.text), Highlight(position)) for one in listed
        )


def _state(conversation: Conversation) -> Iterator[Item]:
    """A finding gives only the first few ways in which real tools left the wrong state."""
    transcript = conversation.transcript
    told = " ".join(one.detail for one in conversation.findings if one.check == "wrong_state")
    last = {reply.turn: position for position, reply in transcript.replies()}
    for turn, differences in transcript.state_differences.items():
        spot = Highlight(last[turn]) if turn in last else None
        rest = (one for one in differences if told and one not in told)
        yield from (Item(_labelled(f"turn {turn + 1}", one), spot) for one in rest)


def _answer(answer: Answer, rubric: str) -> Item:
    mark = line("✓", MUTED) if answer.passed else line("✗", BAD)
    passage = shortened(answer.passage, _MOST_CHARACTERS).splitlines()
    lines = [mark + " " + line(numbers.answer_text(answer)), *(line(x, "italic") for x in passage)]
    spot = None if answer.message is None else Highlight(answer.message)
    return Item(Content("\n").join(lines), spot, rubric, is_fault=not answer.passed)


def _score(conversation: Conversation, rubric: str, title: str) -> Iterator[Item]:
    score = conversation.result.scores[rubric]
    final = line(numbers.final_text(score), f"bold {tone(score.final)}")
    parts = line(numbers.score_parts(score), MIDDLING if score.disputed else MUTED)
    lines = [
        final + " " + line(title, "bold"),
        *filter(None, [parts, line(bound_text(score), MUTED)]),
    ]
    quotes = []
    for judge, verdicts in conversation.verdicts.items():
        if (verdict := verdicts.get(rubric)) is None or verdict.rules_alone:
            continue
        if verdict.score is None:
            lines.append(_labelled(f"{judge} gave no score", verdict.problem, MIDDLING))
        else:
            reason, style = (verdict.reason, "") if verdict.reason else ("no reason given", MUTED)
            lines.append(_labelled(f"{judge} gave {verdict.score}", reason, style))
        quotes += [
            Item(
                line(f"✗ {check.check}", BAD) + " " + line(f"“{check.quote[:300]}”", "italic"),
                None if check.message is None else Highlight(check.message, check.quote),
                rubric,
                is_fault=True,
            )
            for check in verdict.checks
            if not check.passed
        ]
        quotes += [_answer(answer, rubric) for answer in verdict.notable_answers]
        if not verdict.answers:
            lines += [_labelled("broken rule", rule, BAD) for rule in verdict.broken_rules]
    if (override := conversation.overrides.get(rubric)) and override.note:
        lines.append(_labelled("note", override.note))
    yield Item(Content("\n").join(lines), quotes[0].spot if quotes else None, rubric)
    yield from quotes
