"""Choosing what to run."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Input, Label, Select

from tooljudge.analysis.summary.families import build_order
from tooljudge.config.keys import OPTIONS, VariantName
from tooljudge.conversations.suite.loader import Suite, bundled_suites
from tooljudge.plaintext import counted
from tooljudge.rubrics.benchmarks.registry import BENCHMARKS
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runs.forecast import Forecast
from tooljudge.store.records import Run
from tooljudge.tui.messages import Start
from tooljudge.tui.screens.page import Page
from tooljudge.tui.session import Session
from tooljudge.tui.text import ACCENT, BAD, MUTED, fitted, line, model_name, prose, widest
from tooljudge.tui.widgets.fields import Checklist, ChecklistItem, Choice, labelled, text_field
from tooljudge.tui.widgets.lines import Reader
from tooljudge.tui.widgets.settings import Settings

_DEFAULT_SUITE = OPTIONS["suites"].usual
_TYPING_SECONDS = 0.2
_TICK_CELLS = 5
_NEW_RUN = {"": "a new run"}
_BENCHMARKS = [f"{name}:{part}" for name, one in BENCHMARKS.items() for part in one.parts]


class LaunchScreen(Page):
    PAGE = "launch"
    ABOUT = (
        "Tick models with Space; a family's line ticks all its builds. Tab moves on. With no tag "
        "ticked, every scenario is played. A model that you add by name, such as NAME@URL or "
        "litellm:PROVIDER/NAME, can also be the judge or the tester. System, Must pass and Forbid "
        "take several, with commas between. Add to plays the ticked models with an earlier run's "
        "scenarios, settings and judge. Nothing is played or stored until you start."
    )
    AUTO_FOCUS = "#models"
    BINDINGS = [
        Binding("ctrl+r", "start", "Start", priority=True, tooltip="Start the run in the plan"),
        Binding("a", "address", "Address", tooltip="Use another server, or ask this one again"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.address = text_field(id="address")
        self.add_to = Choice(_NEW_RUN, id="add-to")
        self.models = Checklist("Models", id="models")
        self.suites = Checklist("Suites", id="suites")
        self.tags = Checklist("Tags", id="tags")
        self.variants = Checklist("Variants", id="variants")
        self.settings = Settings()
        self.plan = Reader("Plan", id="plan")
        self.start = Button("Start", "primary", id="start", compact=True, disabled=True)
        self._base_url: str | None = None
        self._served: list[ModelInfo] = []
        self._named: list[str] = []
        self._suites: dict[str, Suite | None] = dict.fromkeys([*bundled_suites(), *_BENCHMARKS])
        """None until it is read."""
        self._planned: dict[str, Any] | None = None

    def body(self) -> ComposeResult:
        yield labelled("Server", self.address, Label("Add to"), self.add_to, self.start)
        with Horizontal(id="form"):
            with Vertical():
                with Horizontal(id="choices"):
                    with Vertical(id="who"):
                        yield self.models
                        yield text_field("+ a model by name", id="more-models")
                        yield self.variants
                    with Vertical(id="what"):
                        yield self.suites
                        yield self.tags
                        yield text_field("+ a suite's path", id="more-suites")
                yield self.plan
            yield self.settings

    def on_mount(self) -> None:
        self.variants.offer([ChecklistItem(name, line(name)) for name in get_args(VariantName)])
        self._show_suites([_DEFAULT_SUITE], {})
        self._connect()

    def load(self) -> None:
        self.fetch("runs", self.evaluator.runs, self._offer_runs)
        if "models" in self.problems:
            self._connect()

    def _offer_runs(self, runs: list[Run]) -> None:
        played = (run for run in reversed(runs) if run.setup.kind == "run")
        self.add_to.offer(_NEW_RUN | {str(run.id): _run_name(run) for run in played})

    @on(Select.Changed, "#add-to")
    def _keep_the_runs_settings(self) -> None:
        for field in (self.query_one("#what"), self.variants, *self.settings.fields.values()):
            field.disabled = bool(self.add_to.chosen)

    def on_resize(self) -> None:
        self.call_after_refresh(self._offer_models)
        self.call_after_refresh(self._offer_suites)

    def action_address(self) -> None:
        self.address.focus()

    @on(Input.Submitted, "#address")
    def _connect(self) -> None:
        url = self._base_url = self.address.value.strip() or None
        self._served = []
        self._offer_models()
        self._replan()
        self.models.border_subtitle = "asking the server…"
        self.fetch("address", self.evaluator.address, self._show_default, failed=lambda _: None)
        query = partial(self.evaluator.models, base_url=url)
        self.fetch("models", query, self._show_models, failed=self._unreachable)

    @on(Input.Blurred, "#address")
    def _left_address(self) -> None:
        if (self.address.value.strip() or None) != self._base_url:
            self._connect()

    def _show_default(self, address: str) -> None:
        self.address.placeholder = line(address).plain

    def _unreachable(self, reason: str) -> None:
        self.models.border_subtitle = ""
        self.complain("models", f"{reason}\nType another address, or press Enter to ask again.")
        self.address.focus()

    def _show_models(self, served: list[ModelInfo]) -> None:
        self._served = sorted(served, key=lambda info: (build_order(info), info.name))
        self.models.border_subtitle = counted(len(served), "model")
        if not served:
            self.complain("models", "The server lists no models. Pull one, or add one by name.")
        elif self.address.has_focus:
            self.models.focus()
        self._offer_models()
        self._replan()

    def _offer_models(self, also: str | None = None) -> None:
        listed = [info.name for info in self._served]
        room = self.models.size.width - _TICK_CELLS
        facts = _facts(self._served, roomy=room > 50)
        names = widest(listed, max(room - max(map(len, facts), default=0) + 1, 12))
        ticks = [
            ChecklistItem(info.name, model_name(info.name, names) + fact, info.family or "other")
            for info, fact in zip(self._served, facts, strict=True)
        ]
        ticks += [
            ChecklistItem(name, line(name), "by name") for name in self._named if name not in listed
        ]
        self.models.offer(ticks, [also] if also else [])
        self.settings.offer_models([tick.value for tick in ticks])

    @on(Input.Submitted, "#more-models")
    def _add_model(self, event: Input.Submitted) -> None:
        if name := event.value.strip():
            self._named = list(dict.fromkeys([*self._named, name]))
            event.input.clear()
            self._offer_models(name)
            self._replan()

    @on(Input.Submitted, "#more-suites")
    def _add_suite(self, event: Input.Submitted) -> None:
        def added(suites: dict[str, Suite]) -> None:
            event.input.clear()
            self._show_suites(list(suites), suites)

        if source := event.value.strip():
            self.fetch("suite", partial(self.evaluator.suites, source), added)
        else:
            self.complain("suite", "")

    def _show_suites(self, also: list[str], suites: dict[str, Suite]) -> None:
        self._suites |= suites
        self._offer_suites(also)
        self._read_suites()

    def _offer_suites(self, also: Sequence[str] = ()) -> None:
        room, ticks = self.suites.size.width - _TICK_CELLS, []
        for source, suite in self._suites.items():
            count = f" {len(suite.scenarios)}" if suite else ""
            name = suite.name if suite else source
            label = model_name(name, widest([name], max(room - len(count), 8)))
            ticks.append(ChecklistItem(source, label + Content.styled(count, MUTED)))
        self.suites.offer(ticks, also)

    @on(Checklist.Changed, "#suites")
    def _read_suites(self) -> None:
        """Reads only the ticked suites, as a large one takes seconds."""
        unread = [source for source in self.suites.chosen if not self._suites[source]]
        for source in self._suites.keys() - unread:
            self.complain(f"suite {source}", "")
        for source in unread:
            if not self.is_fetching(topic := f"suite {source}"):
                query = partial(self.evaluator.suites, source)
                self.fetch(topic, query, partial(self._show_suites, []))
        self.tags.border_subtitle = "reading…" if unread else ""
        suites = filter(None, map(self._suites.get, self.suites.chosen))
        chosen = (one for suite in suites for one in suite.scenarios)
        counts = Counter(tag for scenario in chosen for tag in set(scenario.tags))
        self.tags.offer(
            [ChecklistItem(tag, _with_count(tag, n)) for tag, n in sorted(counts.items())]
        )
        self._replan()

    def _options(self) -> dict[str, Any]:
        common = {
            "models": self.models.chosen,
            "base_url": self._base_url,
            "execute_tools": bool(self.settings.real_tools.chosen),
        }
        if self.add_to.chosen:
            return common | {"add_to": int(self.add_to.chosen)}
        return {
            **common,
            "suites": self.suites.chosen,
            "tags": self.tags.chosen,
            "variants": self.variants.chosen,
            **self.settings.options,
        }

    @on(Checklist.Changed, "#models, #tags, #variants")
    @on(Select.Changed)
    @on(Input.Changed, "#settings Input")
    def _replan(self) -> None:
        self._planned, self.start.disabled = None, True
        options = self._options()
        if lacking := [noun for noun in ("model", "suite") if options.get(f"{noun}s") == []]:
            self.drop("plan")
            self.plan.hint(f"Tick a {lacking[0]} with Space or the mouse.")
            return
        self.plan.hint("Checking the models and counting the requests…")
        self.fetch(
            "plan",
            partial(self.evaluator.forecast, **options),
            partial(self._show_plan, options),
            failed=lambda reason: self.plan.show([prose(reason, BAD)]),
            after=_TYPING_SECONDS,
        )

    def _show_plan(self, options: dict[str, Any], forecast: Forecast) -> None:
        self._planned, self.start.disabled = options, False
        costs = [load.cost for load in forecast.loads if load.cost]
        size = (
            f"{counted(forecast.conversations, 'conversation')}, "
            f"about {counted(forecast.requests, 'request')}"
        )
        if costs:
            size += f", roughly ${max(sum(costs), 0.01):.2f} where prices are known"
        names = widest([load.model for load in forecast.loads], 40)
        loads = [
            fitted(load.role, 7, MUTED)
            + model_name(load.model, names)
            + fitted(counted(load.requests, "request"), 17, MUTED, right=True)
            for load in forecast.loads
        ]
        lines = [
            line(size, "bold"),
            line(f"$ {forecast.command}{self.session.db_option}", ACCENT),
            *(line(notice, MUTED) for notice in forecast.notices),
            *loads,
            line(forecast.timing, MUTED),
        ]
        self.plan.show(lines, rewind=True)

    @on(Button.Pressed, "#start")
    def action_start(self) -> None:
        self._left_address()
        if (options := self._planned) is None:
            self.notify("There is no plan to start yet. The Plan pane says why.")
        else:
            self.post_message(Start(lambda evaluator: evaluator.run_async(**options)))


def _facts(served: list[ModelInfo], *, roomy: bool) -> list[Content]:
    """Each model's size and quantisation, and with room its file's size, in columns."""
    columns = [
        [info.size or "" for info in served],
        [(info.quantisation or "") + (" QAT" if info.qat and roomy else "") for info in served],
        [f"{info.file_bytes / 1e9:.1f} GB" if info.file_bytes and roomy else "" for info in served],
    ]
    sizes = [widest(column, 12) + (3 if roomy else 1) for column in columns]
    return [
        Content().join(
            fitted(cell, size, MUTED, right=True) for cell, size in zip(row, sizes, strict=True)
        )
        for row in zip(*columns, strict=True)
    ]


def _run_name(run: Run) -> str:
    suites = ", ".join(suite.name for suite in run.setup.suites)
    return f"run {run.id}: {run.setup.label or suites}"


def _with_count(name: str, count: int) -> Content:
    return line(name) + " " + line(str(count), MUTED)
