"""The line of keys at the foot of a screen."""

from textual.widgets import Footer


class KeyFooter(Footer):
    """Textual's own rebuilds every key at each move of the focus, even if none has changed."""

    _shown: object = None

    async def recompose(self) -> None:
        if not self.is_attached:
            return
        keys = [
            (one.binding, one.enabled, one.tooltip)
            for one in self.screen.active_bindings.values()
            if one.binding.show
        ]
        if keys != self._shown:
            self._shown = keys
            await super().recompose()
