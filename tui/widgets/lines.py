"""Scrolling widgets that draw only the lines in view, however many there are."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.widgets import OptionList

from tooljudge.tui.text import ACCENT, MUTED, fitted, line

T = TypeVar("T")
MARK = "bold reverse $text-warning"
"""The style of a highlighted quote. A `Reader` scrolls to the first line that has it."""
_LINES_ABOVE_MARK = 3


class Block(NamedTuple):
    """A paragraph, and what stands before each of its lines."""

    text: Content = Content()
    margin: Content = Content()
    hangs: bool = False
    """The margin is a label: blank after the first line."""

    def lines(self, width: int) -> list[Content]:
        indent = self.margin.cell_length
        first, *rest = self.text.wrap(max(width - indent, 2)) or [Content()]
        margin = Content(" " * indent) if self.hangs else self.margin
        return [self.margin + first, *(margin + text for text in rest)]


Paragraphs = Sequence[Content | Block]


def _strip(text: Content, width: int, style: Style) -> Strip:
    return Strip(fitted(text, width).render_segments(style), width)


class Reader(ScrollView, can_focus=True):
    """Wrapped paragraphs. They may be given as a function of the width."""

    ALLOW_MAXIMIZE = True

    def __init__(self, title: str = "", *, id: str) -> None:
        super().__init__(id=id, classes="pane")
        self.border_title = line(title)
        self.lines: list[Content] = []
        self._paragraphs: Paragraphs | Callable[[int], Paragraphs] = ()
        self._wrapped_at = 0
        self._follows = False

    def show(
        self,
        paragraphs: Paragraphs | Callable[[int], Paragraphs],
        *,
        rewind: bool = False,
        follow: bool = False,
    ) -> None:
        """With `follow` the end stays in view, unless the reader has scrolled away from it."""
        self._follows = follow and (rewind or self.scroll_offset.y >= self.max_scroll_y)
        self._paragraphs = paragraphs
        self._wrap(rewind)

    def hint(self, text: str) -> None:
        """Shows a hint until there is something to read."""
        self.show([line(text, MUTED)])

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._wrapped_at:
            self._wrap(rewind=False)
        elif self._follows:
            self.scroll_end(animate=False)

    def keep_in_view(self, y: int) -> None:
        self.call_after_refresh(self.scroll_to_region, Region(0, y, 1, 1), animate=False)

    def _wrap(self, rewind: bool) -> None:
        width = self._wrapped_at = self.scrollable_content_region.width
        if width <= 0:
            return
        given = self._paragraphs(width) if callable(self._paragraphs) else self._paragraphs
        blocks = (one if isinstance(one, Block) else Block(one) for one in given)
        self.lines = [text for block in blocks for text in block.lines(width)]
        self.virtual_size = Size(width, len(self.lines))
        marked = (y for y, text in enumerate(self.lines) if _is_marked(text))
        if (top := next(marked, None)) is not None:
            top -= min(_LINES_ABOVE_MARK, self.size.height // 3)
        elif self._follows or rewind:
            top = len(self.lines) if self._follows else 0
        if top is not None:
            self.scroll_to(y=top, animate=False, force=True, immediate=True)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        text = self.lines[y] if y < len(self.lines) else Content()
        return _strip(text, self.size.width, self.visual_style)


def _is_marked(text: Content) -> bool:
    return any(span.style == MARK and span.end > span.start for span in text.spans)


class Options(OptionList):
    """A pane of options that may take several lines each."""

    def __init__(self, title: str, *, id: str) -> None:
        super().__init__(id=id, classes="pane", markup=False)
        self.border_title = title

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Paging raises KeyError in a list that a cramped terminal has left without room.
        return not action.startswith("page_") or bool(self.scrollable_content_region)


class Rows(ScrollView, Generic[T], can_focus=True):
    """A list with a cursor. DataTable measures every row, which takes seconds at 50,000."""

    ALLOW_MAXIMIZE = True
    COMPONENT_CLASSES = {"rows--cursor"}
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "end(False)", show=False),
        Binding("end", "end(True)", show=False),
        Binding("enter", "choose", show=False),
    ]

    class Moved(Message):
        """The cursor is on another row."""

    class Chosen(Message):
        """Enter, or a click on the cursor's row."""

    def __init__(
        self,
        title: str,
        draw: Callable[[T, int], Content],
        header: Callable[[int], Content] | None = None,
        *,
        id: str,
    ) -> None:
        super().__init__(id=id, classes="pane")
        self.border_title = title
        self.rows: Sequence[T] = ()
        self.cursor = 0
        self.empty = ""
        """Shown in place of no rows."""
        self._draw, self._header = draw, header
        self._top = int(header is not None)

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: Sequence[T], cursor: int = 0, empty: str = "") -> None:
        self.rows, self.empty = rows, empty
        self.virtual_size = Size(0, max(len(rows), 1) + self._top)
        self.refresh(layout=True)
        if cursor != self.cursor or cursor >= len(rows):
            self._place(cursor)

    def go_to(self, cursor: int) -> None:
        before = self.cursor
        self._place(cursor)
        if self.cursor != before:
            self.post_message(self.Moved())

    def _place(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.rows) - 1))
        region = Region(0, self.cursor, 1, 1 + self._top)
        if self.size.height:
            self.scroll_to_region(region, animate=False, force=True, immediate=True)
        self.refresh()

    def on_resize(self) -> None:
        self._place(self.cursor)

    def action_move(self, step: int) -> None:
        self.go_to(self.cursor + step)

    def action_page(self, pages: int) -> None:
        self.go_to(self.cursor + pages * max(self.size.height - self._top, 1))

    def action_end(self, last: bool) -> None:
        self.go_to(len(self.rows) if last else 0)

    def action_choose(self) -> None:
        if self.rows:
            self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or offset.y < self._top:
            return
        if (row := offset.y - self._top + self.scroll_offset.y) == self.cursor:
            self.action_choose()
        elif row < len(self.rows):
            self.go_to(row)

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.visual_style
        row = y - self._top + self.scroll_offset.y
        if self._header and y == 0:
            text = " " + self._header(width - 1).stylize(f"bold {MUTED}")
        elif row >= len(self.rows):
            text = " " + line(self.empty if row == 0 else "", MUTED)
        elif row == self.cursor:
            text = line("▌", ACCENT) + self._draw(self.rows[row], width - 1)
            style = self.get_visual_style("rows--cursor")
        else:
            text = " " + self._draw(self.rows[row], width - 1)
        return _strip(text, width, style)
