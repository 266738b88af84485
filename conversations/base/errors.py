"""The error for anything that the user can put right."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

_PARTICULARS = re.compile(r"\Arecord \d+: |\d+|'[^']*'")


class InputError(Exception):
    """Bad input: shown without a traceback, with exit status 2."""

    def __init__(
        self, problem: str, fix: str = "", *, file: object = None, line: int | None = None
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix
        self.file = None if file is None else str(file)
        self.line = line

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line) if part is not None)

    def __str__(self) -> str:
        message = f"{self.place}: {self.problem}" if self.place else self.problem
        return f"{message.rstrip('.')}. {self.fix}" if self.fix else message


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the '{extra}' extra, which is not installed",
        f"In a clone, run: pip install '.[{extra}]'. "
        f"From a git URL: pip install 'tooljudge[{extra}] @ git+URL'",
    )


def grouped(errors: Iterable[InputError]) -> list[str]:
    """A line for each cause. Errors that differ only in numbers and quoted words share one."""
    groups: dict[str, list[InputError]] = defaultdict(list)
    for error in errors:
        groups[_PARTICULARS.sub("", error.problem)].append(error)
    return [
        f"{first} Like this one: {len(rest):,} more{_places(rest)}." if rest else str(first)
        for first, *rest in groups.values()
    ]


def _places(errors: list[InputError]) -> str:
    places = dict.fromkeys(error.place for error in errors if error.place)
    return (
        f", in {', '.join(islice(places, 3))}{' and others' if len(places) > 3 else ''}"
        if places
        else ""
    )


class ScriptError(Exception):
    """A tool's script that broke, at this line of this source."""

    def __init__(self, problem: str, source: str, line: int) -> None:
        super().__init__(problem)
        self.source, self.line = source, line


def suggest(word: str, known: Iterable[str]) -> str:
    """A fix for an unknown name: the nearest known one, or the list."""
    names = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(word.casefold(), names, n=1):
        return f"Did you mean '{names[near[0]]}'?"
    if not names:
        return "None is defined."
    listed = list(names.values())
    return f"Use one of: {', '.join(listed[:20])}{', …' if listed[20:] else '.'}"
