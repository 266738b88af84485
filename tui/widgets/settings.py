"""The launch screen's fields: one for each option that declares a box."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args, get_origin

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.events import DescendantFocus
from textual.widgets import Input

from tooljudge.config.declaration import FormField, Option
from tooljudge.config.keys import OPTIONS, ModelEntry
from tooljudge.tui.text import line
from tooljudge.tui.widgets.fields import Choice, labelled, text_field

_BOXES = {
    key: box for box, key in sorted((one.box, key) for key, one in OPTIONS.items() if one.box)
}
_EXTRA_CHOICES = {"tester": {"none": "none"}, "think": {"on,off": "on and off"}}


class Settings(VerticalScroll, can_focus=False):
    def __init__(self) -> None:
        super().__init__(id="settings", classes="pane")
        self.border_title = "Settings"
        self.fields = {key: _field(OPTIONS[key], box) for key, box in _BOXES.items()}
        # No config file may switch this on, so it is not among the declared options.
        self.real_tools = Choice({"": "no", "yes": "execute"}, id="execute-tools")

    def compose(self) -> ComposeResult:
        yield from (labelled(_BOXES[key].label, field) for key, field in self.fields.items())
        yield labelled("Real tools", self.real_tools)

    @property
    def options(self) -> dict[str, Any]:
        return {key: _value(OPTIONS[key], field) or None for key, field in self.fields.items()}

    def offer_models(self, names: Sequence[str]) -> None:
        for key, field in self.fields.items():
            if isinstance(field, Choice) and ModelEntry in _parts(OPTIONS[key].annotation):
                field.offer(_choices(OPTIONS[key], _BOXES[key]) | {name: name for name in names})

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        """A label is short, so the flag says which option it is."""
        if event.widget.id in self.fields:
            self.border_subtitle = line(OPTIONS[event.widget.id].flag)
        elif event.widget is self.real_tools:
            self.border_subtitle = "--execute-tools"

    def on_descendant_blur(self) -> None:
        if not self.has_focus_within:
            self.border_subtitle = ""


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for inner in get_args(annotation):
        yield from _parts(inner)


def _choices(option: Option, box: FormField) -> dict[str, str]:
    """The first choice leaves the option as it is. An option that is typed has none."""
    if option.annotation is bool:
        return {"": "no", "yes": "yes"}
    parts = list(_parts(option.annotation))
    words = [word for part in parts if get_origin(part) is Literal for word in get_args(part)]
    if not words and ModelEntry not in parts:
        return {}
    others = {word: word for word in words if word != option.usual}
    return {"": box.hint or option.usual} | others | _EXTRA_CHOICES.get(option.key, {})


def _field(option: Option, box: FormField) -> Choice | Input:
    if choices := _choices(option, box):
        return Choice(choices, id=option.key)
    return text_field(box.hint or option.usual, id=option.key)


def _value(option: Option, field: Choice | Input) -> str | list[str]:
    if isinstance(field, Choice):
        return field.chosen
    if get_origin(option.annotation) is tuple:
        return [one.strip() for one in field.value.split(",") if one.strip()]
    return field.value.strip()
