"""The dark and the light theme."""

from textual.theme import Theme

DARK = Theme(
    name="tooljudge-dark",
    primary="#6ea8fe",
    secondary="#56c2c0",
    accent="#c69cf4",
    success="#5cc887",
    warning="#e8b552",
    error="#f2707a",
    foreground="#dde3ec",
    background="#12161d",
    surface="#1a202a",
    panel="#252d3a",
    variables={
        "text-primary": "#7fb3ff",
        "text-secondary": "#63cfcd",
        "text-accent": "#cfa9f7",
        "text-success": "#6bd495",
        "text-warning": "#edbe63",
        "text-error": "#ff8189",
        "footer-key-foreground": "#7fb3ff",
    },
)
LIGHT = Theme(
    name="tooljudge-light",
    dark=False,
    primary="#1f5fc4",
    secondary="#0b7a78",
    accent="#7a3fc0",
    success="#1a7f45",
    warning="#c98a06",
    error="#c42b3a",
    foreground="#161b24",
    background="#fcfcfa",
    surface="#f0f2f4",
    panel="#e0e5ec",
    variables={
        "text-primary": "#1a55b3",
        "text-secondary": "#086c6a",
        "text-accent": "#6f35b5",
        "text-success": "#14703b",
        "text-warning": "#8a5a00",
        "text-error": "#b81f2f",
        "footer-key-foreground": "#1a55b3",
    },
)
