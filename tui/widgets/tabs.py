"""The bar at the top of every screen."""

from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from tooljudge.store.records import Run
from tooljudge.tui.messages import Open
from tooljudge.tui.text import STATUS, line

TABS = {
    "runs": "Runs",
    "launch": "New",
    "live": "Live",
    "scoreboard": "Scores",
    "grid": "Grid",
    "review": "Review",
    "compare": "Compare",
}


class Tab(Static):
    def __init__(self, page: str, is_open: bool) -> None:
        # The underlined letter is the key.
        at = TABS[page].index("i") if page == "grid" else 0
        label = Content(TABS[page]).stylize("underline", at, at + int(page != "runs"))
        super().__init__(label, id=f"tab-{page}", classes="open" if is_open else "")
        self._page = page

    def on_click(self) -> None:
        self.post_message(Open(self._page))


class TabBar(Horizontal):
    def __init__(self, page: str) -> None:
        self._state = Static(id="state")
        tabs = (Tab(one, one == page) for one in TABS)
        super().__init__(Static("tooljudge", id="brand"), *tabs, self._state)

    def show(self, run: Run) -> None:
        parts = [line(f"run {run.id}", "bold"), line(*STATUS[run.status]), line(run.setup.label)]
        self._state.update(Content(" ").join(filter(None, parts)))
