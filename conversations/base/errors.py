"""The error for anything that the user can put right."""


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

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        message = f"{place}: {self.problem}" if place else self.problem
        return f"{message.rstrip('.')}. {self.fix}" if self.fix else message


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the '{extra}' extra, which is not installed",
        f"In a clone, run: pip install '.[{extra}]'. "
        f"From a git URL: pip install 'tooljudge[{extra}] @ git+URL'",
    )
