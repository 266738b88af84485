"""The small windows: help, judging again, exporting and quitting."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.events import Mount
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Select, Static

from tooljudge.evaluator import Evaluator
from tooljudge.store.records import Run
from tooljudge.tui.jobs import read
from tooljudge.tui.text import ACCENT, BAD, MIDDLING, MUTED, explained, fitted, line, prose
from tooljudge.tui.widgets.fields import Choice, labelled, method_choice, text_field
from tooljudge.tui.widgets.lines import Block, Reader

T = TypeVar("T")
CONVERSATIONS = "jsonl"
_FORMATS = {
    CONVERSATIONS: "Conversations, as JSON Lines",
    "html": "Report with transcripts, as HTML",
    "md": "Report, as Markdown",
    "json": "Report, as JSON",
    "csv": "Report, as CSV",
    "junit": "Report, as JUnit XML",
}


class Dialog(ModalScreen[T | None]):
    """It is dismissed with None if it is cancelled."""

    BINDINGS = [Binding("escape", "dismiss", "Cancel")]

    def frame(self, title: str, verb: str, *body: Widget) -> Vertical:
        buttons = Horizontal(
            Button(verb, "primary", id="accept", compact=True),
            Button("Cancel", id="cancel", compact=True),
            classes="buttons",
        )
        frame = Vertical(*body, buttons, classes="dialog")
        frame.border_title = title
        return frame

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.dismiss(None)


class ConfirmDialog(Dialog[bool]):
    def __init__(self, title: str, verb: str, text: str) -> None:
        super().__init__()
        self._frame = self.frame(title, verb, Static(line(text)))

    def compose(self) -> ComposeResult:
        yield self._frame

    @on(Button.Pressed, "#accept")
    def _accept(self) -> None:
        self.dismiss(True)


class QuitDialog(ConfirmDialog):
    def __init__(self) -> None:
        text = (
            "A run is in progress. Quitting stops it and keeps every reply, so it can be resumed."
        )
        super().__init__("Quit", "Stop and quit", text)


class ExportDialog(Dialog[tuple[str, Path]]):
    AUTO_FOCUS = "#file"

    def __init__(self, run: int) -> None:
        super().__init__()
        self._run = run
        self._format = Choice(_FORMATS, id="format")
        self._file = text_field(value=f"run-{run}.{CONVERSATIONS}", id="file")
        self._note = Static(id="note")
        self._warned_of: Path | None = None

    def compose(self) -> ComposeResult:
        fields = labelled("Format", self._format), labelled("File", self._file)
        yield self.frame(f"Export run {self._run}", "Export", *fields, self._note)

    @on(Select.Changed)
    def _rename(self) -> None:
        stem, dot, _ = self._file.value.rpartition(".")
        if dot and stem:
            self._file.value = f"{stem}.{self._format.chosen.replace('junit', 'xml')}"
        self._file.focus()

    @on(Input.Submitted)
    @on(Button.Pressed, "#accept")
    def _accept(self) -> None:
        try:
            path = Path(self._file.value.strip()).expanduser()
            is_folder, exists = path.is_dir(), path.exists()
        except (OSError, RuntimeError) as error:
            self._note.update(prose(str(error), BAD))
            return
        if is_folder:
            self._note.update(line("Name a file to write.", BAD))
        elif exists and path != self._warned_of:
            self._warned_of = path
            self._note.update(line("That file exists. Press Enter again to replace it.", MIDDLING))
        else:
            self.dismiss((self._format.chosen, path))


class JudgeDialog(Dialog[dict[str, Any]]):
    """Gives the options of `Evaluator.judge`."""

    AUTO_FOCUS = "#judges"

    def __init__(self, evaluator: Evaluator, run: Run) -> None:
        super().__init__()
        self._evaluator, self._run = evaluator, run
        self._home = str(run.setup.config.get("base_url") or "")
        self._address = text_field("the default server", line(self._home).plain, id="address")
        own = ", ".join(judge.label for judge in run.setup.judges)
        self._judges = text_field(line(own).plain or "a model, or several for a panel", id="judges")
        self._method = method_choice()
        self._larger = text_field("a larger judge for unsure answers", id="larger")
        checks = {"": "check the judge first", "yes": "count its word without its check"}
        self._trust = Choice(checks, id="trust")
        self._offers = OptionList(id="offers", markup=False)
        self._note = Static(id="note")

    def compose(self) -> ComposeResult:
        fields = [
            labelled("Server", self._address),
            labelled("Method", self._method),
            labelled("Trust", self._trust),
            labelled("Escalate", self._larger),
            labelled("Judge", self._judges),
        ]
        yield self.frame(f"Judge run {self._run.id}", "Judge", *fields, self._offers, self._note)

    def _server(self) -> dict[str, Any]:
        """The run's key goes to the run's server alone."""
        url = self._address.value.strip()
        key = self._run.setup.config.get("api_key_env") if url == self._home else None
        return {"base_url": url or None, "api_key_env": key}

    @on(Mount)
    @on(Input.Submitted, "#address")
    @work(exclusive=True)
    async def _list_models(self) -> None:
        self._note.update(line("Asking the server…", MUTED))
        note = line("The targets are not called, and earlier verdicts are kept.", MUTED)
        try:
            found = await read(self._evaluator, partial(self._evaluator.models, **self._server()))
        except Exception as error:
            found, note = [], prose(explained(error), BAD)
        self._offers.set_options(map(line, sorted(info.name for info in found)))
        self._offers.highlighted = 0 if found else None
        self._note.update(note)

    @on(OptionList.OptionSelected)
    def _pick(self, event: OptionList.OptionSelected) -> None:
        self._judges.value = str(event.option.prompt)
        self._judges.focus()

    @on(Input.Submitted, "#judges, #larger")
    @on(Button.Pressed, "#accept")
    def _accept(self) -> None:
        judges = self._judges.value.replace(",", " ").split()
        if judges or self._run.setup.judges:
            larger = self._larger.value.strip() or None
            how = {"judge_method": self._method.chosen, "escalate_to": larger}
            trust = {"trust_judge": True} if self._trust.chosen else {}
            self.dismiss({"judges": judges, **how, **trust, **self._server()})
        else:
            self._note.update(line("Name a judge, or pick one from the list.", BAD))


class HelpDialog(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,f1,q", "dismiss", "Close")]

    def __init__(self, title: str, about: str, *groups: Sequence[tuple[str, str]]) -> None:
        """Each group holds keys and what they do."""
        super().__init__()
        self.reader = Reader(f"Help: {title}", id="help")
        self.reader.border_subtitle = "↑↓ scroll · Esc closes"
        blocks = [Block(line(about))]
        for group in groups:
            keys = [
                Block(line(does), fitted(key, 8, f"bold {ACCENT}"), hangs=True)
                for key, does in group
            ]
            blocks += [Block(), *keys]
        self.reader.show(blocks)

    def compose(self) -> ComposeResult:
        yield self.reader

    def on_click(self) -> None:
        self.dismiss()
