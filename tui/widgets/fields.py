"""Form fields that take plain strings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList, Select
from textual.widgets.option_list import Option

from tooljudge.config.keys import OPTIONS
from tooljudge.tui.text import GOOD, MUTED, line
from tooljudge.tui.widgets.lines import Options


def text_field(placeholder: str = "", value: str = "", *, id: str) -> Input:
    """It refuses control characters, which a paste could bring."""
    return Input(value, placeholder, restrict=r"[^\x00-\x1f\x7f-\x9f]*", compact=True, id=id)


def labelled(label: str, *fields: Widget) -> Horizontal:
    return Horizontal(Label(label), *fields, classes="field")


class Choice(Select[str]):
    """A drop-down list of values, each with its label."""

    def __init__(self, labels: Mapping[str, str], value: str = "", *, id: str) -> None:
        self._labels = dict(labels)
        start = value if value in labels else next(iter(labels))
        super().__init__(self._prompts(), value=start, allow_blank=False, compact=True, id=id)

    @property
    def chosen(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def offer(self, labels: Mapping[str, str], value: str | None = None) -> None:
        """Keeps the present value if it is still on offer."""
        wanted = self.chosen if value is None else value
        with self.prevent(Select.Changed):
            if labels != self._labels:
                self._labels = dict(labels)
                self.set_options(self._prompts())
            self.value = wanted if wanted in labels else next(iter(labels))
            # An equal value would leave its old label standing.
            self.mutate_reactive(Select.value)  # type: ignore[misc]

    def drop_down(self) -> None:
        self.focus()
        self.action_show_overlay()

    def _prompts(self) -> list[tuple[Content, str]]:
        return [(line(label), value) for value, label in self._labels.items()]


def method_choice() -> Choice:
    return Choice(
        {name: name for name in get_args(OPTIONS["judge_method"].annotation)}, id="method"
    )


class ChecklistItem(NamedTuple):
    value: str
    label: Content
    group: str = ""


class Checklist(Options):
    """A multiple choice. A group's heading ticks the whole group. A tick shows without colour."""

    BINDINGS = [Binding("space", "select", "Tick", tooltip="Tick or clear this line")]

    @dataclass
    class Changed(Message):
        ticks: "Checklist"

        @property
        def control(self) -> "Checklist":
            return self.ticks

    def __init__(self, title: str, *, id: str) -> None:
        super().__init__(title, id=id)
        self._ticks: Sequence[ChecklistItem] = ()
        self._ticked: set[str] = set()
        self._covered: list[set[str]] = []

    @property
    def chosen(self) -> list[str]:
        return [tick.value for tick in self._ticks if tick.value in self._ticked]

    def offer(self, ticks: Sequence[ChecklistItem], also: Sequence[str] = ()) -> None:
        """`also` are ticked, beside those that were. A group's ticks stand together."""
        self._ticks = ticks
        self._ticked.update(also)
        cursor = self.highlighted or 0
        self.set_options([Option(prompt) for prompt in self._prompts()])
        self.highlighted = min(cursor, self.option_count - 1) if ticks else None

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        values = self._covered[event.option_index]
        self._ticked = self._ticked - values if values <= self._ticked else self._ticked | values
        for index, prompt in enumerate(self._prompts()):
            self.replace_option_prompt_at_index(index, prompt)
        self.post_message(self.Changed(self))

    def _prompts(self) -> list[Content]:
        rows: list[tuple[str, set[str], Content]] = []
        group = ""
        for tick in self._ticks:
            if tick.group and tick.group != group:
                members = {one.value for one in self._ticks if one.group == tick.group}
                rows.append(("", members, line(tick.group, "bold")))
            group = tick.group
            rows.append((" " if group else "", {tick.value}, tick.label))
        self._covered = [values for _, values, _ in rows]
        return [indent + self._box(values) + " " + label for indent, values, label in rows]

    def _box(self, values: set[str]) -> Content:
        if values <= self._ticked:
            return Content.styled("[✓]", f"bold {GOOD}")
        return Content.styled("[-]" if values & self._ticked else "[ ]", MUTED)
