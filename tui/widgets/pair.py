"""Two conversations side by side."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from tooljudge.analysis.failures import mistakes_of
from tooljudge.store.records import Conversation
from tooljudge.tui.text import model_name, outcome
from tooljudge.tui.widgets.lines import Reader
from tooljudge.tui.widgets.transcript import Highlight, transcript_blocks


class TranscriptPair(Horizontal):
    def __init__(self) -> None:
        super().__init__(id="pair")
        self.readers = (Reader(id="transcript-a"), Reader(id="transcript-b"))

    def compose(self) -> ComposeResult:
        yield from self.readers

    def show(self, pair: Sequence[Conversation], titles: Sequence[str]) -> None:
        """Both open where the failing side first went wrong. A lone one fills the width."""
        self.readers[1].display = len(pair) != 1
        room = self.app.size.width // len(pair)
        own = [_first_mistake(one) for one in pair]
        first = next(filter(None, own), None)
        for reader, one, spot, title in zip(self.readers, pair, own, titles, strict=False):
            if first and not spot:
                spot = Highlight(min(first.message, len(one.transcript.messages) - 1))
            reader.border_title = model_name(title, max(room - 7, 12)).rstrip()
            reader.border_subtitle = outcome(one.result) + f" · ID {one.result.id}"
            reader.show(transcript_blocks(one, spot, mistakes_of(one)), rewind=True)

    def clear(self) -> None:
        for reader in self.readers:
            reader.border_title = reader.border_subtitle = Content()
            reader.show([])


def _first_mistake(conversation: Conversation) -> Highlight | None:
    placed = (
        Highlight(one.message, one.quote, one.call)
        for one in mistakes_of(conversation)
        if one.message is not None
    )
    return min(placed, key=lambda spot: spot.message, default=None)
