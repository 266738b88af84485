"""Styled text. All of it is built from plain strings, so no name or reply is read as markup."""

import re
from datetime import datetime

from rich.cells import cell_len
from textual.content import Content

from tooljudge.analysis.statistics import TOP_SCORE, Estimate
from tooljudge.analysis.statistics.means import Means
from tooljudge.conversations.base.errors import InputError
from tooljudge.plaintext import one_line, printable
from tooljudge.report.sections import numbers
from tooljudge.runner.endpoints.base import EndpointError
from tooljudge.store.reader import Listed
from tooljudge.store.records import Result

MUTED = "$foreground 65%"
FAINT = "$foreground 30%"
GOOD, MIDDLING, BAD = "$text-success", "$text-warning", "$text-error"
ACCENT = "$text-primary"
STATUS = {
    "running": ("● running", ACCENT),
    "done": ("✓ done", GOOD),
    "incomplete": ("○ incomplete", MIDDLING),
}
VERDICT_STYLES = {"worse": BAD, "better": GOOD, "equivalent": ACCENT}
_FILLER = re.compile(r"[-_:](?:(?:it|instruct|chat|gguf)[-_:])+", re.IGNORECASE)
_SHORT_TITLES = {
    "adherence": "Adher",
    "selection": "Selct",
    "extraction": "Extr",
    "graceful_failure": "Grace",
    "parallel": "Paral",
    "composite": "Comp",
    "planning": "Plan",
    "output": "Outp",
}


def line(text: str, style: str = "") -> Content:
    return Content.styled(one_line(text), style)


def prose(text: str, style: str = "") -> Content:
    return Content.styled(printable(text).strip("\n").expandtabs(4), style)


def fitted(text: str | Content, width: int, style: str = "", *, right: bool = False) -> Content:
    """Exactly `width` cells."""
    content = line(text, style) if isinstance(text, str) else text
    content = content.truncate(max(width, 0), ellipsis=width > 0)
    room = max(width - content.cell_length, 0)
    return content.pad_left(room) if right else content.pad_right(room)


def model_name(name: str, width: int, style: str = "") -> Content:
    """Cut in the middle, after its filler and publisher, because builds differ at the end."""
    name = one_line(name)
    if cell_len(name) > width:
        name = _FILLER.sub("…", name)
    if cell_len(name) > width and "/" in name and "@" not in name:
        name = name.rpartition("/")[2]
    if cell_len(name) > width > 2 and name.replace("…", "").isascii():
        head = (width - 1) // 3
        name = re.sub("…+", "…", f"{name[:head]}…{name[head + 1 - width :]}")
    return fitted(name, width, style)


def widest(names: list[str], most: int) -> int:
    return min(most, max((cell_len(one_line(name)) for name in names), default=0))


def rubric_name(rubric: str, width: int) -> str:
    name = numbers.heading(rubric)
    for choice in (name, name.split(" ")[0], _SHORT_TITLES.get(rubric, name)):
        if len(choice) <= width:
            return choice
    return choice


def tone(score: float | None) -> str:
    return MUTED if score is None else GOOD if score >= 4 else MIDDLING if score >= 2.5 else BAD


def bar(share: float, width: int, style: str) -> Content:
    """The two halves differ in weight too, so it reads without colour."""
    full = width if share >= 1 else int(share * width)
    return Content.assemble(("━" * full, style), ("─" * (width - full), FAINT))


def is_partial(means: Means) -> bool:
    return means.overall is not None and None in means.rubrics.values()


def mean_of(means: Means, rubric: str = "") -> Estimate:
    """A mean without its interval. With no rubric, it is the overall score."""
    keys = means.rubrics.keys() & {rubric} if rubric else set(means.rubrics)
    return Estimate(
        mean=means.rubrics.get(rubric) if rubric else means.overall,
        left_out=len(keys),
        upper_bound=bool(keys & means.upper_bounds),
        distrusted=bool(keys & means.distrusted),
    )


def overall(means: Means | None) -> Content:
    if means is None:
        return line(numbers.UNSCORED, MUTED)
    mean = numbers.mean_text(mean_of(means), is_partial(means))
    return line(mean, MUTED if means.overall is None else f"bold {tone(means.overall)}")


def score_bar(score: float | None, width: int) -> Content:
    return bar((score or 0) / TOP_SCORE, width, tone(score))


def outcome(result: Result | Listed) -> Content:
    """A mark of one character, then a word."""
    if result.succeeded is None:
        is_open = result.played and not result.unscored
        return line("? open" if is_open else f"○ {numbers.UNSCORED}", MUTED)
    return line("✓ succeeded", GOOD) if result.succeeded else line("✗ failed", BAD)


def signed(result: Result, width: int) -> Content:
    """A conversation's model and number, for the border of a pane."""
    number = f" · ID {result.id}"
    return model_name(result.model, max(width - len(number) - 4, 12)).rstrip() + number


def local_time(created: str) -> str:
    try:
        return datetime.fromisoformat(created).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:
        return created


def explained(error: BaseException) -> str:
    if isinstance(error, InputError | EndpointError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"Unexpected {type(error).__name__}: {error}"
