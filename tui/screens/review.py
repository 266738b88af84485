"""Reading conversations beside their evidence, labelling them and overriding scores."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from textual import on
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.widgets import Input, OptionList, Select

from tooljudge.analysis.failures import mistakes_of
from tooljudge.evaluator import Evaluator
from tooljudge.report.sections.listing import reason_text
from tooljudge.report.sections.numbers import AT_MOST, conversation_name
from tooljudge.report.sections.transcript import bare_passages, render_conversation
from tooljudge.store.reader import Listed
from tooljudge.store.records import Conversation, Override, Result, Run
from tooljudge.tui import text
from tooljudge.tui.filters import PLAIN, QUEUE, SAMPLE, STATES, Filter, ReviewEntry, entries
from tooljudge.tui.messages import Overriding
from tooljudge.tui.screens.page import DISPUTES, ZOOM, Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import ACCENT, MIDDLING, MUTED, fitted, line
from tooljudge.tui.widgets.evidence import Evidence, spot_of
from tooljudge.tui.widgets.fields import Choice, text_field
from tooljudge.tui.widgets.lines import Reader, Rows
from tooljudge.tui.widgets.transcript import Highlight, transcript_blocks

_TYPING_SECONDS = 0.25
_ROWS_AROUND = 40
_ROOM_FOR_REASONS = 70
_LONGEST_LEAD = 64
_ANY = {"model": "Any model", "rubric": "Any rubric", "tag": "Any tag", "variant": "Any form"}


class RunListing(NamedTuple):
    run: Run
    listing: list[Listed]
    tags: list[str]
    variants: list[str]


class Change(NamedTuple):
    conversation: int
    rubric: str
    before: Override | None


def _run_listing(evaluator: Evaluator, run: int) -> RunListing:
    listing = evaluator.listing(run)
    tags = set[str]().union(*{listed.tags for listed in listing})
    variants = sorted({listed.variant for listed in listing} - {""})
    return RunListing(evaluator.stored_run(run), listing, sorted(tags), variants)


class ReviewScreen(Page):
    PAGE = "review"
    ABOUT = (
        "Conversations, worst first: ✓ succeeded, ✗ failed, ? open, ○ unscored, then the chosen "
        "rubric's score or else the lowest, with ≤ for at most, ! for a dispute and * for an "
        "override. "
        "Moving through the evidence highlights each quote. A key from 0 to 5 overrides "
        "the score under the evidence's cursor; in the dispute queue it also moves on. The "
        "judge's value is kept. g and x label the whole conversation good or bad, which decides "
        "its outcome. L offers a sample to label, with every verdict hidden."
    )
    AUTO_FOCUS = "#list"
    BINDINGS = [
        Binding("j", "step(1)", "Next", show=False, tooltip="The next conversation"),
        Binding("k", "step(-1)", "Previous", show=False, tooltip="The one before"),
        Binding("e", "finding", "Quote", tooltip="Jump to the next finding or quote"),
        Binding("f", "state", "Filter", tooltip="Failed, disputed, open and so on"),
        Binding("t", "choose('tag')", "Tag", show=False, tooltip="Filter by tag"),
        Binding("m", "choose('model')", "Model", show=False, tooltip="Filter by model"),
        Binding("b", "choose('rubric')", "Rubric", show=False, tooltip="Filter by rubric"),
        Binding("slash", "search", "Search", tooltip="Search the messages and scenario names"),
        DISPUTES,
        Binding("0", "override(0)", "Score", key_display="0-5", tooltip="Override this score"),
        *(Binding(str(score), f"override({score})", show=False) for score in range(1, 6)),
        Binding("g", "label('good')", "Good", show=False, tooltip="Label it good"),
        Binding("x", "label('bad')", "Bad", show=False, tooltip="Label it bad"),
        Binding("backspace", "label(None)", "Unlabel", show=False, tooltip="Take its label back"),
        Binding(
            "L", "sample", "Sample", show=False, tooltip="Label a sample, with verdicts hidden"
        ),
        Binding("u", "undo", "Undo", tooltip="Undo the last override"),
        Binding("delete", "override(None)", "Clear", show=False, tooltip="Take an override back"),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the conversation as text"),
        Binding("f5", "reload", "Reload", show=False, tooltip="List what has been played since"),
        replace(ZOOM, show=False),
        Binding("escape", "leave", show=False),
    ]

    def __init__(self, session: Session, run: int, wanted: Filter | None = None) -> None:
        super().__init__(session, run)
        self.wanted = wanted or Filter()
        self.choices = {"state": Choice(STATES, self.wanted.state, id="state-filter")}
        self.choices |= {key: Choice({"": label}, id=key) for key, label in _ANY.items()}
        self.search = text_field("/ search", id="search")
        self.list = Rows("Conversations", self._row, id="list")
        self.transcript = Reader("Transcript", id="transcript")
        self.evidence = Evidence(id="evidence")
        self.conversation: Conversation | None = None
        self._run = run
        self._run_listing: RunListing | None = None
        self._shown: ReviewEntry | None = None
        self._changes: list[Change] = []
        self._rescored: dict[int, Result] = {}
        """Newer than their rows in the loaded listing."""
        self._reasons: dict[int, str] = {}
        """Of the failed conversations that have been near the cursor."""

    def body(self) -> ComposeResult:
        with Horizontal(id="filters"):
            yield from self.choices.values()
            yield self.search
        with Container(id="panes"):
            yield self.list
            with Horizontal(id="reading"):
                yield self.transcript
                yield self.evidence

    def on_mount(self) -> None:
        self.list.empty = "Loading…"
        self.action_reload()

    def job_changed(self) -> None:
        self.action_reload()

    def action_reload(self) -> None:
        self.fetch("listing", partial(_run_listing, self.evaluator, self._run), self._show_listing)

    def _show_listing(self, loaded: RunListing) -> None:
        self._run_listing, self._rescored, self._reasons = loaded, {}, {}
        self.set_class(loaded.run.setup.kind == "import", "logs")
        self.tabs.show(loaded.run)
        self.choices["variant"].display = bool(loaded.variants)
        self.narrow_to(self.wanted, keep_place=True)

    def narrow_to(self, wanted: Filter, *, keep_place: bool = False, after: float = 0) -> None:
        self.wanted = wanted
        if (loaded := self._run_listing) is None:
            return
        offers = {
            "model": {target.label: target.label for target in loaded.run.setup.targets},
            "rubric": {key: text.rubric_name(key, 20) for key in self._titles},
            "tag": {tag: tag for tag in loaded.tags},
            "variant": {variant: variant for variant in [PLAIN, *loaded.variants]},
        }
        for key, choice in self.choices.items():
            labels = STATES if key == "state" else {"": _ANY[key], **offers[key]}
            choice.offer(labels, getattr(wanted, key))
            choice.set_class(bool(choice.chosen), "narrowed")
        if self.search.value.strip() != wanted.search:
            with self.search.prevent(Input.Changed):
                self.search.value = wanted.search
        rescored = dict(self._rescored)
        place = self._shown if keep_place else None

        def query() -> tuple[list[ReviewEntry], int]:
            listing = [_updated(listed, rescored) for listed in loaded.listing]
            found = self.evaluator.search(loaded.run.id, wanted.search) if wanted.search else ()
            shown = entries(listing, wanted, found)
            same = (at for at, entry in enumerate(shown) if _key(entry) == _key(place))
            asked = (at for at, entry in enumerate(shown) if entry.listed.id == wanted.conversation)
            if wanted.state == SAMPLE:
                asked = (at for at, entry in enumerate(shown) if not entry.listed.label)
            return shown, next(same if place else asked, 0)

        self.fetch("entries", query, self._show_entries, after=after)

    def _show_entries(self, found: tuple[list[ReviewEntry], int]) -> None:
        is_queue = self.wanted.state == QUEUE
        self.list.border_title = "Disputes, widest first" if is_queue else "Worst first"
        if self._is_blind:
            self.list.border_title = "Sample, with verdicts hidden: g good, x bad"
        self.evidence.display = not self._is_blind
        self.list.show(*found, empty="No dispute is left." if is_queue else "Nothing matches.")
        self.on_rows_moved()

    @property
    def _is_blind(self) -> bool:
        return self.wanted.state == SAMPLE

    @property
    def _titles(self) -> dict[str, str]:
        rubrics = self._run_listing.run.setup.rubrics if self._run_listing else ()
        return {rubric.id: rubric.title for rubric in rubrics}

    def _row(self, entry: ReviewEntry, width: int) -> Content:
        entry = entry._replace(listed=_updated(entry.listed, self._rescored))
        listed = entry.listed
        if self._is_blind:
            return fitted(line(listed.label or "·", ACCENT), 5) + line(conversation_name(listed))
        reason = "labelled good" if listed.label == "good" else self._reasons.get(listed.id)
        if width < _ROOM_FOR_REASONS or not (self._reasons or reason):
            return self._scored_row(entry, width)
        room = min(width * 3 // 5, _LONGEST_LEAD)
        return fitted(self._scored_row(entry, room), room) + " " + line(reason or "", MUTED)

    def _scored_row(self, entry: ReviewEntry, width: int) -> Content:
        listed, scores, score = entry.listed, entry.scores, entry.lowest
        is_overridden = any(one.override is not None for one in scores)
        # A judge that has not passed its check gives no score to show.
        is_unchecked = any(one.distrusted for one in scores)
        dispute = line("!" if entry.is_disputed else "", MIDDLING)
        flag = line("*", ACCENT) if is_overridden else dispute
        # Any score that is unread could turn out the lowest.
        bound = AT_MOST if score and any(one.upper_bound for one in scores) else ""
        number = line("–" if score is None else f"{bound}{score:g}", f"bold {text.tone(score)}")
        number = line("?", MUTED) if is_unchecked else number
        name = line(conversation_name(listed))
        lead = text.outcome(listed)[0] + " " + fitted(number + flag, 4)
        if self.wanted.state == QUEUE:
            name = line(text.rubric_name(entry.rubric, 11), ACCENT) + " " + name
        labels = (
            [target.label for target in self._run_listing.run.setup.targets]
            if self._run_listing
            else []
        )
        if self.wanted.model or len(labels) < 2:
            return lead + name
        models = text.widest(labels, (width - 6) * 2 // 5)
        model = text.model_name(listed.model, models, MUTED)
        return lead + fitted(name, width - 8 - models) + " " + model

    def on_rows_moved(self) -> None:
        entry, count = self.list.current, len(self.list.rows)
        self.list.border_subtitle = f"{self.list.cursor + 1:,} of {count:,}" if count else ""
        if entry:
            query = partial(self.evaluator.conversation, entry.listed.id)
            show = partial(self._show, entry, entry.rubric)
            self.fetch("conversation", query, show, failed=self._unreadable)
            self._load_reasons()
        else:
            self.drop("conversation")
            self._clear(self.list.empty)

    def _load_reasons(self) -> None:
        """Only for the rows in view, since each takes the whole conversation to be read."""
        at = self.list.cursor
        near = self.list.rows[max(0, at - _ROWS_AROUND) : at + _ROWS_AROUND]
        listed = (_updated(entry.listed, self._rescored) for entry in near)
        due = {one.id for one in listed if one.succeeded is False} - self._reasons.keys()

        def query() -> dict[int, str]:
            found = {id: mistakes_of(self.evaluator.conversation(id)) for id in due}
            return {id: reason_text(mistakes[0]) for id, mistakes in found.items() if mistakes}

        def show(reasons: dict[int, str]) -> None:
            self._reasons |= reasons
            self.list.refresh()

        if due and not self._is_blind:
            # A conversation that cannot be read says so when it is opened.
            self.fetch("reasons", query, show, failed=lambda _: None)

    def _unreadable(self, reason: str) -> None:
        self.complain("conversation", reason)
        self._clear("This conversation cannot be read.")

    def _clear(self, reason: str) -> None:
        self.conversation = self._shown = None
        self.transcript.border_title, self.transcript.border_subtitle = "Transcript", ""
        self.transcript.hint(reason)
        self.evidence.show(None, {})
        self.evidence.border_subtitle = ""

    def on_rows_chosen(self) -> None:
        self.transcript.focus()

    def _show(self, entry: ReviewEntry, rubric: str, conversation: Conversation) -> None:
        is_new = entry is not self._shown
        self.conversation, self._shown, result = conversation, entry, conversation.result
        self.transcript.border_title = text.outcome(result) + " " + line(conversation_name(result))
        self.transcript.border_subtitle = text.signed(result, self.transcript.size.width)
        if self._is_blind:
            self.transcript.border_title = line(conversation_name(result))
            self.evidence.show(None, {})
            bare = replace(conversation, assessment=None, result=replace(result, fault=None))
            self.transcript.show(transcript_blocks(bare), rewind=is_new)
            return
        with self.evidence.prevent(OptionList.OptionHighlighted):
            self.evidence.show(conversation, self._titles, rubric)
        self._jump(rewind=is_new)

    @on(OptionList.OptionHighlighted, "#evidence")
    @on(OptionList.OptionSelected, "#evidence")
    def _on_evidence(self) -> None:
        self._jump(rewind=False)

    def _jump(self, *, rewind: bool) -> None:
        if self.conversation is None:
            return
        item = self.evidence.current
        rubric, spot = (item.rubric, item.spot) if item else ("", None)
        self.evidence.border_subtitle = line(rubric and f"0-5 sets {text.rubric_name(rubric, 16)}")
        if spot is None and rewind and self.wanted.search:
            spot = _first_match(self.conversation, self.wanted.search)
        if spot is None and item is None:
            spot = next(filter(None, map(spot_of, mistakes_of(self.conversation))), None)
        self.transcript.show(transcript_blocks(self.conversation, spot), rewind=rewind)

    def action_step(self, step: int) -> None:
        self.list.action_move(step)

    def action_finding(self) -> None:
        if not self.evidence.next_fault():
            self.notify("This conversation has no findings.")

    def action_state(self) -> None:
        states = [state for state in STATES if state not in (QUEUE, SAMPLE)]
        at = states.index(self.wanted.state) if self.wanted.state in states else -1
        self.narrow_to(replace(self.wanted, state=states[(at + 1) % len(states)]))

    def action_sample(self) -> None:
        self.narrow_to(replace(self.wanted, state="" if self._is_blind else SAMPLE))

    def action_label(self, word: str | None) -> None:
        # A key must never label a conversation that is not yet on the screen.
        if not self.conversation or not self._shown or self._shown is not self.list.current:
            return
        before = self.conversation.label
        kept = (before.message, before.note) if before and before.word == word else (None, "")
        work = partial(self.evaluator.label, self.conversation.result.id, word, *kept)
        self.app.post_message(Overriding(self.session.write(work), partial(self._written, "")))
        if self._is_blind and word:
            if self.list.cursor == len(self.list.rows) - 1:
                self.notify("That was the last conversation in the sample.")
            self.list.action_move(1)

    def action_choose(self, key: str) -> None:
        self.choices[key].drop_down()

    def action_search(self) -> None:
        self.search.focus()

    def action_leave(self) -> None:
        if not self.search.has_focus:
            raise SkipAction  # The key goes on to the application.
        self.search.clear()
        self.list.focus()

    @on(Select.Changed)
    def _on_choice(self, event: Select.Changed) -> None:
        key = next(key for key, choice in self.choices.items() if choice is event.select)
        # A choice also reports the value that it starts with.
        if self._run_listing and self.choices[key].chosen != getattr(self.wanted, key):
            self.narrow_to(
                replace(self.wanted, conversation=None, **{key: self.choices[key].chosen})
            )
            self.list.focus()

    @on(Input.Changed)
    def _on_typing(self, event: Input.Changed) -> None:
        if (search := event.value.strip()) != self.wanted.search:
            self.narrow_to(replace(self.wanted, search=search), after=_TYPING_SECONDS)

    @on(Input.Submitted)
    def _on_search(self) -> None:
        self.list.focus()

    def action_copy(self) -> None:
        if self.conversation and self._run_listing and not self._is_blind:
            rubrics = self._run_listing.run.setup.rubrics
            self.app.copy_to_clipboard(render_conversation(self.conversation, rubrics))
            self.notify("Sent to the terminal's clipboard.")

    def action_override(self, score: int | None) -> None:
        # A key must never score a conversation that is not yet on the screen.
        if not self.conversation or not self._shown or self._shown is not self.list.current:
            return
        item = self.evidence.current
        if item is None or not item.rubric:
            self.notify("Choose a score in the Evidence pane first, or press d for the disputes.")
            return
        before = self.conversation.overrides.get(item.rubric)
        change = Change(self.conversation.result.id, item.rubric, before)
        self._changes.append(change)
        self._write(change, score, before.note if before else "")
        if self.wanted.state == QUEUE and item.rubric == self._shown.rubric and score is not None:
            if self.list.cursor == len(self.list.rows) - 1:
                self.notify("That was the last dispute in the queue.")
            self.list.action_move(1)

    def action_undo(self) -> None:
        if not self._changes:
            self.notify("There is no override to undo.")
            return
        change = self._changes.pop()
        score, note = (change.before.score, change.before.note) if change.before else (None, "")
        self._write(change, score, note)
        places = ((change.conversation, change.rubric), (change.conversation, ""))
        found = (at for at, entry in enumerate(self.list.rows) if _key(entry) in places)
        self.list.go_to(next(found, self.list.cursor))

    def _write(self, change: Change, score: int | None, note: str) -> None:
        work = partial(self.evaluator.override, change.conversation, change.rubric, score, note)
        written = partial(self._written, change.rubric)
        self.app.post_message(Overriding(self.session.write(work), written))

    def _written(self, rubric: str, result: Result) -> None:
        self._rescored[result.id] = result
        self._reasons.pop(result.id, None)
        self.list.refresh()
        if self.is_running and (entry := self.list.current) and entry.listed.id == result.id:
            rubric = entry.rubric if self.wanted.state == QUEUE else rubric
            query = partial(self.evaluator.conversation, result.id)
            self.fetch("conversation", query, partial(self._show, entry, rubric))
            self._load_reasons()


def _key(entry: ReviewEntry | None) -> tuple[int, str] | None:
    return entry and (entry.listed.id, entry.rubric)


def _updated(listed: Listed, rescored: dict[int, Result]) -> Listed:
    if (result := rescored.get(listed.id)) is None:
        return listed
    has_gaps = any(score.final is None for score in result.scores.values())
    unscored = listed.unscored and has_gaps
    return listed._replace(
        scores=result.scores, unscored=unscored, succeeded=result.succeeded, label=result.label
    )


def _first_match(conversation: Conversation, words: str) -> Highlight | None:
    for position, passage in enumerate(bare_passages(conversation.transcript)):
        if any(words.casefold() in part.text.casefold() for part in passage.parts):
            return Highlight(position, words)
    return None
