"""Model B against model A."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Label, Select

from tooljudge.analysis.comparison import Comparison, Flip
from tooljudge.analysis.statistics.paired import Difference
from tooljudge.report.sections import numbers
from tooljudge.report.sections.comparison import change_lines, headlines
from tooljudge.store.records import Conversation, Run
from tooljudge.tui import text
from tooljudge.tui.screens.page import ZOOM, Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import BAD, GOOD, MIDDLING, MUTED, VERDICT_STYLES, fitted, line
from tooljudge.tui.widgets.fields import Choice
from tooljudge.tui.widgets.lines import Reader, Rows
from tooljudge.tui.widgets.pair import TranscriptPair

_NOBODY = {"": "no model"}


class CompareScreen(Page):
    PAGE = "compare"
    ABOUT = (
        "B against A, paired on the scenarios that both played. The sides may come from "
        "different runs. Lost: A succeeds and B fails. Gained: the reverse. Both transcripts open "
        "at the failing side's first mistake. Intervals are 95%, "
        "before correction; ▼ and ▲ mark the differences that hold after it, whatever is unscored. "
        "≤ is at most."
    )
    AUTO_FOCUS = "#flips"
    BINDINGS = [
        Binding("a", "choose(0)", "Model A", tooltip="Choose the baseline"),
        Binding("b", "choose(1)", "Model B", tooltip="Choose the model on trial"),
        Binding("x", "swap", "Swap", tooltip="Swap A and B"),
        Binding("j", "step(1)", "Next", tooltip="The next scenario that flipped"),
        Binding("k", "step(-1)", "Previous", tooltip="The one before"),
        ZOOM,
    ]

    def __init__(self, session: Session, run: int) -> None:
        super().__init__(session, run)
        self.sides = (Choice(_NOBODY, id="side-a"), Choice(_NOBODY, id="side-b"))
        self.verdict = Reader(id="verdict")
        self.flips = Rows("Flips", _flip, id="flips")
        self.measures = Reader("A → B, the gap and its 95% interval", id="measures")
        self.pair = TranscriptPair()
        self.comparison: Comparison | None = None
        self._asked: tuple[str, str] = ("", "")
        self._seen: tuple[list[Run], int] | None = None

    def body(self) -> ComposeResult:
        with Horizontal(id="sides"):
            for letter, side in zip("AB", self.sides, strict=True):
                yield Label(letter)
                yield side
        yield self.verdict
        with Horizontal(id="differences"):
            yield self.flips
            yield self.measures
        yield self.pair

    def load(self) -> None:
        self.fetch("runs", self.evaluator.runs, self._show_runs)

    def _show_runs(self, runs: list[Run]) -> None:
        run = next((one for one in runs if one.id == self.run_id), None)
        if run is None or self._seen == (runs, self.session.overrides_made):
            return
        self._seen = (runs, self.session.overrides_made)
        self.tabs.show(run)
        room = max(self.app.size.width // 2 - 14, 20)
        offers = {
            f"{one.id}/{target.label}": (
                f"{text.model_name(target.label, room).plain.rstrip()} · run {one.id} "
                f"{one.setup.label}"
            ).rstrip()
            for one in reversed(runs)
            for target in one.setup.targets
        }
        pair = self._asked if all(self._asked) else _likely_pair(run, list(offers))
        for side, value in zip(self.sides, pair, strict=True):
            side.offer(offers or _NOBODY, value)
        self._compare()

    @on(Select.Changed)
    def _on_choice(self) -> None:
        if self._asked != (self.sides[0].chosen, self.sides[1].chosen):
            self._compare()
            self.flips.focus()

    def _compare(self) -> None:
        a, b = self._asked = (self.sides[0].chosen, self.sides[1].chosen)
        self.comparison = None
        self.flips.show([])
        self.measures.show([])
        self.on_rows_moved()
        if a == b:
            self.drop("comparison")
            hint = "A comparison takes two models. Press a or b to choose, or n to run another."
            self.verdict.hint(hint)
        else:
            self.verdict.hint("Comparing…")
            self.fetch("comparison", partial(self.evaluator.compare, a, b), self._show)

    def _show(self, found: Comparison) -> None:
        self.comparison = found
        style = f"bold reverse {VERDICT_STYLES.get(found.verdict, MIDDLING)}"
        counts = f"{found.paired:,} paired"
        if found.left_out:
            counts += f", {found.left_out:,} not paired"
        badge = Content.styled(f" {found.verdict.upper()} ", style)
        lines = [line(" ".join(change_lines(found)), MUTED)] if found.changes else []
        lines.append(Content(" ").join([badge, line(found.reason), line(f"{counts}.", MUTED)]))
        lines += [line(f"! {warning}", MIDDLING) for warning in found.warnings]
        self.verdict.show(lines)
        self.measures.show(partial(_measures, found), rewind=True)
        flips = [(True, one) for one in found.lost] + [(False, one) for one in found.gained]
        self.set_class(not flips, "unflipped")
        self.flips.show(flips, empty="No scenario flipped.")
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        found = self.comparison
        counts = f"{len(found.lost):,} lost, {len(found.gained):,} gained" if found else ""
        self.flips.border_subtitle = counts
        if self.flips.current is None:
            self.drop("pair")
            self.pair.clear()
            return
        _, flip = self.flips.current
        ids, read = (flip.a_conversation, flip.b_conversation), self.evaluator.conversation
        self.fetch("pair", lambda: [read(one) for one in ids], self._show_pair)

    def on_rows_chosen(self) -> None:
        self.pair.readers[1].focus()

    def _show_pair(self, pair: list[Conversation]) -> None:
        titles = [f"{letter} {one.result.model}" for letter, one in zip("AB", pair, strict=True)]
        self.pair.show(pair, titles)

    def action_choose(self, side: int) -> None:
        self.sides[side].drop_down()

    def action_swap(self) -> None:
        with self.prevent(Select.Changed):
            self.sides[1].value, self.sides[0].value = self._asked
        self._compare()

    def action_step(self, step: int) -> None:
        self.flips.action_move(step)


def _likely_pair(run: Run, offers: list[str]) -> tuple[str, str]:
    """The run's first two models, or else its one model against the same in another run."""
    own = [f"{run.id}/{target.label}" for target in run.setup.targets] or [""]
    if len(own) > 1:
        return own[0], own[1]
    others = [offer for offer in offers if offer != own[0]]
    same = [offer for offer in others if offer.partition("/")[2] == own[0].partition("/")[2]]
    return next(iter(same or others), own[0]), own[0]


def _flip(row: tuple[bool, Flip], width: int) -> Content:
    is_lost, flip = row
    direction = fitted("▼ lost", 9, BAD) if is_lost else fitted("▲ gained", 9, GOOD)
    name = line(numbers.scenario_name(flip.scenario, flip.variant))
    return direction + name + (" " + line(flip.finding.check, MUTED) if flip.finding else "")


def _measures(found: Comparison, width: int) -> list[Content]:
    names = 10 if width < 60 else 18
    gaps = headlines(found)
    gaps += [(text.rubric_name(key, names - 1), gap, False) for key, gap in found.rubrics.items()]
    rows = [_measure(name, gap, points, names) for name, gap, points in gaps]
    return [fitted(row.rstrip(), width) for row in rows]


def _measure(name: str, gap: Difference, points: bool, names: int) -> Content:
    a, b = numbers.sides(gap, points=points)
    cell = numbers.gap_cell(gap, points=points)
    mark, style = {"better": ("▲", GOOD), "worse": ("▼", BAD), None: ("", "")}[gap.finding]
    sides = Content.assemble(
        fitted(name, names - 1), fitted(a, 5, right=True), (" → ", MUTED), fitted(b, 5)
    )
    if extremes := numbers.gap_extremes(gap, points=points):
        return sides + " " + line(f"{mark}could be {extremes}", style or MIDDLING)
    return Content.assemble(
        sides,
        fitted(mark + cell.text, 7, f"bold {style}".strip(), right=True),
        " ",
        fitted(cell.detail, 17, MUTED),
        line(f"n={gap.n:,}" if names > 10 else "", MUTED),
    )
